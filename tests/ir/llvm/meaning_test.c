// Constructs of LLVM IR that mean more than they seem to, each beside the plain one that it
// resembles.
#include "support/claims.h"
#include "support/support.h"

#include <fenv.h>

enum { UNKNOWN = -1, ENDLESS = -2 };

// The unconditional number of backedges of the first loop of the last function.
static int64_t backedges_of(Arena *arena, Text *text) {
  Analyzed analyzed = analyze_llvm(arena, text_str(text).at);
  const LoopAnswer *answer = analysis_answer(analyzed.analysis, analyzed.cfg->loops.at[0]);
  const Claim *claim = &answer->exact;
  if (answer->never_exits)
    return ENDLESS;
  return claim_is_unconditional(claim) && expr_is_const(claim->count)
             ? int_to_int64(claim->count->value)
             : UNKNOWN;
}

Test(llvm_meaning, only_a_synchronous_invoke_needs_a_throw_to_take_its_second_edge) {
  TEST_ARENA(arena);
  static const char *const invoke = "invoke void @step() to label %latch unwind label %out";
  static const char *const jump = "callbr void asm sideeffect \"\", \"!i\"() nounwind "
                                  "to label %latch [label %out]";
  static const char *const raises = "call void @raise()";
  const struct {
    const char *step, *personality, *call, *more;
    int64_t backedges;
  } cases[] = {
      {raises, "__gxx_personality_v0", invoke, "", 9},
      {"", "__CxxFrameHandler3", invoke, "", 9},
      {"", "__gxx_personality_v0", jump, "", UNKNOWN},
      {raises, "__C_specific_handler", invoke, "", UNKNOWN},
      {"store i32 0, ptr null", "_except_handler3", invoke, "", UNKNOWN},
      {raises, "__CxxFrameHandler3", invoke,
       "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"eh-asynch\", i32 1}", UNKNOWN},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Text text = {.arena = arena};
    text_format(&text,
                "declare i32 @%s(...)\ndeclare void @raise()\n"
                "define void @step() nounwind {\n %s\n ret void\n}\n"
                "define void @f() personality ptr @%s {\nentry:\n br label %%loop\n"
                "loop:\n %%i = phi i32 [0, %%entry], [%%next, %%latch]\n %s\n"
                "latch:\n %%next = add i32 %%i, 1\n %%c = icmp ult i32 %%i, 9\n"
                " br i1 %%c, label %%loop, label %%end\nout:\n ret void\nend:\n ret void\n}\n%s\n",
                cases[i].personality, cases[i].step, cases[i].personality, cases[i].call,
                cases[i].more);
    cr_expect_eq(backedges_of(arena, &text), cases[i].backedges, "%s", text.at);
  }
}

Test(llvm_meaning, a_slot_may_change_between_the_returns_of_setjmp) {
  TEST_ARENA(arena);
  static const char *const names[] = {"llvm.eh.sjlj.setjmp", "_setjmp", "__sigsetjmp", "getcontext",
                                      "ordinary"};
  for (size_t i = 0; i < countof(names); i++) {
    Text text = {.arena = arena};
    text_format(&text,
                "declare i32 @%s(ptr)\ndefine void @f(ptr %%buffer) {\nentry:\n"
                " %%n = alloca i32\n store i32 3, ptr %%n\n %%r = call i32 @%s(ptr %%buffer)\n"
                " %%limit = load i32, ptr %%n\n store i32 100, ptr %%n\n br label %%loop\n"
                "loop:\n %%i = phi i32 [0, %%entry], [%%next, %%loop]\n %%next = add i32 %%i, 1\n"
                " %%c = icmp ult i32 %%i, %%limit\n br i1 %%c, label %%loop, label %%end\n"
                "end:\n ret void\n}\n",
                names[i], names[i]);
    cr_expect_eq(backedges_of(arena, &text), i + 1 < countof(names) ? UNKNOWN : 3, "%s", names[i]);
  }
}

Test(llvm_meaning, some_symbols_may_be_null) {
  TEST_ARENA(arena);
  static const struct {
    const char *symbol;
    int64_t backedges;
  } cases[] = {
      {"@g = external global i8", ENDLESS},
      {"declare void @g()", ENDLESS},
      {"@g = extern_weak global i8", UNKNOWN},
      {"@g = external global i8, !absolute_symbol !0", UNKNOWN},
      {"@g = external global i8, align 1, !absolute_symbol !{i64 -1, i64 -1}", UNKNOWN},
      {"declare !absolute_symbol !0 void @g()", UNKNOWN},
      {"@g = alias i8, ptr inttoptr (i64 0 to ptr)", UNKNOWN},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Text text = {.arena = arena};
    text_format(&text,
                "%s\ndefine void @f() {\nentry:\n br label %%loop\nloop:\n"
                " %%c = icmp eq ptr @g, null\n br i1 %%c, label %%end, label %%loop\n"
                "end:\n ret void\n}\n!0 = !{i64 0, i64 256}\n",
                cases[i].symbol);
    cr_expect_eq(backedges_of(arena, &text), cases[i].backedges, "%s", cases[i].symbol);
  }
}

// Each gives the next value and the test of a float that starts at 1.
#define HALVES(flags) "%y = fmul " flags " float %x, 0.5\n %c = fcmp ogt float %y, 0.0"
#define TENTHS(flags)                                                                              \
  "%y = fadd " flags " float %x, 0x3FB99999A0000000\n %c = fcmp olt float %y, 2.0"
#define QUARTERS(flags) "%y = fadd " flags " float %x, 0.25\n %c = fcmp olt float %y, 2.0"
#define THIRDS(flags, more)                                                                        \
  "%y = fdiv " flags " float %x, 3.0" more "\n %c = fcmp ogt float %y, 0.125"
#define FUSED(flags, factor)                                                                       \
  "%y = fadd float %x, 1.0\n %p = fmul " flags " float %y, " factor "\n %n = fneg float %p\n"      \
  " %d = fadd " flags " float %n, 1.0\n %c = fcmp oge float %d, 0.0"
#define X86 "target triple = \"i686-unknown-linux-gnu\""
#define X86_64 "target triple = \"x86_64-unknown-linux-gnu\""

static const struct {
  const char *step, *attributes, *module;
  int64_t backedges;
} FLOAT_CASES[] = {
    {HALVES(""), "", "", 149},
    {HALVES("contract"), "\"denormal-fp-math\"=\"ieee,ieee\"", "", 149},
    {HALVES(""), "\"denormal-fp-math\"=\"preserve-sign,preserve-sign\"", "", UNKNOWN},
    {HALVES(""), "\"denormal-fp-math-f32\"=\"dynamic\"", "", UNKNOWN},
    {HALVES(""), "", "declare void @llvm.x86.sse.ldmxcsr(ptr)", UNKNOWN},
    {TENTHS("contract nsz nnan ninf"), "\"denormal-fp-math\"=\"dynamic\"", X86_64, 9},
    {TENTHS("fast"), "", "", UNKNOWN},
    {TENTHS(""), "strictfp", "", UNKNOWN},
    {TENTHS(""), "", "declare i32 @fesetround(i32)", UNKNOWN},
    {TENTHS(""), "", "declare void @llvm.set.rounding(i32)", UNKNOWN},
    {TENTHS(""), "", "define void @g() {\n call void asm \"FLDCW (%rax)\", \"\"()\n ret void\n}",
     UNKNOWN},
    {TENTHS(""), "\"target-features\"=\"+cx8,+x87\"", X86, UNKNOWN},
    {TENTHS(""), "\"target-features\"=\"+sse,+sse2,+x87\"", X86, 9},
    {TENTHS(""), "\"target-features\"=\"+sse,+x87,-sse2\"", X86_64, UNKNOWN},
    {QUARTERS(""), "strictfp", X86, 3},
    {QUARTERS("reassoc"), "", "", UNKNOWN},
    {THIRDS("contract", ""), "", "", 1},
    {THIRDS("arcp", ""), "", "", UNKNOWN},
    {THIRDS("", ", !fpmath !{float 2.5}"), "", "", UNKNOWN},
    {FUSED("", "0x3FB99999A0000000"), "", "", 9},
    {FUSED("contract", "0x3FB99999A0000000"), "", "", UNKNOWN},
    {FUSED("contract", "0.125"), "", "", 7},
    {"%y = fsub nsz float %x, %x\n %b = bitcast float %y to i32\n %c = icmp eq i32 %b, 0", "", "",
     UNKNOWN},
};

Test(llvm_meaning, floats_are_counted_only_where_the_arithmetic_is_fixed) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(FLOAT_CASES); i++) {
    Text text = {.arena = arena};
    text_format(&text,
                "%s\ndefine void @f() %s {\nentry:\n br label %%loop\n"
                "loop:\n %%x = phi float [1.0, %%entry], [%%y, %%loop]\n %s\n"
                " br i1 %%c, label %%loop, label %%end\nend:\n ret void\n}\n",
                FLOAT_CASES[i].module, FLOAT_CASES[i].attributes, FLOAT_CASES[i].step);
    cr_expect_eq(backedges_of(arena, &text), FLOAT_CASES[i].backedges, "%s", text.at);
  }
}

Test(llvm_meaning, the_rounding_mode_of_the_host_changes_nothing) {
  TEST_ARENA(arena);
  static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO, FE_TONEAREST};
  for (size_t i = 0; i < countof(modes); i++) {
    cr_assert_eq(fesetround(modes[i]), 0);
    Text text = {.arena = arena};
    text_put(&text, "define void @f() {\nentry:\n br label %loop\n"
                    "loop:\n %x = phi double [0.000000e+00, %entry], [%y, %loop]\n"
                    " %y = fadd double %x, 3.000000e-01\n %c = fcmp olt double %y, 3.000000e+00\n"
                    " br i1 %c, label %loop, label %end\nend:\n ret void\n}\n");
    cr_expect_eq(backedges_of(arena, &text), 10);
  }
}
