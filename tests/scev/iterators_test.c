// Iterators as rustc leaves them without optimizing: in slots, and behind calls.
#include "scev/owed.h"

#define PRELUDE                                                                                    \
  "declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)\n"                                       \
  "declare void @panic()\n"                                                                        \
  "declare i32 @personality(...)\n"                                                                \
  "define void @move(ptr %to, ptr %from) {\n"                                                      \
  " call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 2, i1 false)\n ret void\n}\n"         \
  "define {i1, i8} @next(ptr %self) personality ptr @personality {\n"                              \
  "top: %last = getelementptr i8, ptr %self, i64 1\n"                                              \
  " %i = load i8, ptr %self\n %end = load i8, ptr %last\n %more = icmp ult i8 %i, %end\n"          \
  " br i1 %more, label %step, label %done\n"                                                       \
  "step: %j = add i8 %i, 1\n %wraps = icmp eq i8 %j, 0\n br i1 %wraps, label %fail, label %keep\n" \
  "fail: invoke void @panic() to label %never unwind label %pad\n"                                 \
  "never: unreachable\n"                                                                           \
  "pad: %e = landingpad i32 cleanup\n resume i32 %e\n"                                             \
  "keep: store i8 %j, ptr %self\n br label %done\n"                                                \
  "done: %item = phi i8 [undef, %top], [%i, %keep]\n"                                              \
  " %tag = insertvalue {i1, i8} poison, i1 %more, 0\n"                                             \
  " %option = insertvalue {i1, i8} %tag, i8 %item, 1\n ret {i1, i8} %option\n}\n"

Test(iterators, a_range_is_followed_through_a_move_and_a_bounds_check) {
  TEST_ARENA(arena);
  Analyzed analyzed = analyze_llvm(
      arena, PRELUDE
      "define void @f(i8 %n, i8 %length) {\n"
      "top: %range = alloca [2 x i8]\n %moved = alloca [2 x i8]\n %iter = alloca [2 x i8]\n"
      " %last = getelementptr i8, ptr %range, i64 1\n"
      " store i8 0, ptr %range\n store i8 %n, ptr %last\n"
      " call void @move(ptr %moved, ptr %range)\n"
      " call void @llvm.memcpy.p0.p0.i64(ptr %iter, ptr %moved, i64 2, i1 false)\n"
      " br label %loop\n"
      "loop: %option = call {i1, i8} @next(ptr %iter)\n"
      " %is_some = extractvalue {i1, i8} %option, 0\n %i = extractvalue {i1, i8} %option, 1\n"
      " br i1 %is_some, label %body, label %end\n"
      "body: %fits = icmp ult i8 %i, %length\n br i1 %fits, label %loop, label %end\n"
      "end: ret void\n}\n");
  const LoopAnswer *answer = analysis_answer(analyzed.analysis, analyzed.cfg->loops.at[0]);
  cr_expect_str_eq(analyzed_formula(&analyzed, answer->exact.count), "min(n, length)");
}
