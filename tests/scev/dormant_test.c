// Exits that depend on data or on calls, and what it takes to count the loop all the same.
#include "scev/owed.h"

Test(dormant, an_exit_behind_a_fixed_test_is_ruled_out_by_a_condition) {
  expect_owed(4, 256,
              {"for (i = 0; i <u n; i += 1) if (m != 0) if (next(i) <s 0) break;",
               .is = CONDITIONAL, .trips = "n if m == 0"},
              {"[_ rotated] for (i = 0; i <u n; i += 1) if (m >s 2 && next(i) <s 0) break;",
               .is = CONDITIONAL},
              {"for (i = 0; i <u n; i += 1) if (next(i) <s 0) break;", .is = UNCOUNTED});
}

Test(dormant, a_call_with_effects_may_be_stable_as_a_status_or_a_limit) {
  expect_owed(4, 256,
              {"for (i = 0; i <u n; i += 1) if (next() [== != <s >=s] 0) break;", .is = STABLE},
              {"for (i = 0; i <s next(); i +nsw= 1);", .is = STABLE},
              {"for (i = 0; i <u n; i += 1) if (next() == 5) break;", .is = UNCOUNTED},
              {"while (next() != 0);", .is = UNCOUNTED});
}

static bool is_counted_around_invoke_of(const char *callee) {
  TEST_ARENA(arena);
  Text text = {.arena = arena};
  text_format(&text,
              "declare void @unknown()\n"
              "declare void @quiet() nounwind\n"
              "declare i32 @personality(...)\n"
              "define void @spins() {\n"
              "entry: br label %%again\n"
              "again: call void @quiet()\n br label %%again\n}\n"
              "define void @throws() {\n call void @quiet()\n call void @unknown()\n ret void\n}\n"
              "define void @callee() personality ptr @personality {\n%s\n}\n"
              "define void @f(i4 %%n) personality ptr @personality {\n"
              "entry: br label %%loop\n"
              "loop: %%i = phi i4 [0, %%entry], [%%j, %%on]\n"
              " invoke void @callee() to label %%on unwind label %%pad\n"
              "on: %%j = add i4 %%i, 1\n %%done = icmp eq i4 %%j, %%n\n"
              " br i1 %%done, label %%end, label %%loop\n"
              "pad: %%e = landingpad i32 cleanup\n resume i32 %%e\n"
              "end: ret void\n}\n",
              callee);
  Analyzed analyzed = analyze_llvm(arena, text_str(&text).at);
  return analysis_answer(analyzed.analysis, analyzed.cfg->loops.at[0])->exact.count != NULL;
}

Test(dormant, an_invoke_is_no_exit_if_nothing_below_it_can_throw) {
  cr_expect(is_counted_around_invoke_of("call void @quiet()\n call void @spins()\n ret void"));
  cr_expect(is_counted_around_invoke_of("invoke void @spins() to label %end unwind label %pad\n"
                                        "pad: %e = landingpad i32 cleanup\n resume i32 %e\n"
                                        "end: ret void"));
  cr_expect_not(is_counted_around_invoke_of("call void @throws()\n call void @spins()\n ret void"));
  cr_expect_not(is_counted_around_invoke_of("call void @spins()\n call void @throws()\n ret void"));
  cr_expect_not(
      is_counted_around_invoke_of("call void @callee()\n call void @throws()\n ret void"));
  cr_expect_not(is_counted_around_invoke_of("resume i32 0"));
}
