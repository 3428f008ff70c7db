// Loops that invite a wrong answer.
#include "scev/owed.h"

Test(soundness, a_loop_that_can_only_leave_at_once_still_has_that_trip) {
  expect_owed(5, 4096, {"i = sext7(a); do i +nsw= -30; while (i != sext7(b));", .is = CONDITIONAL});
}

Test(soundness, an_inner_loop_may_hang_before_the_outer_one_overflows) {
  expect_owed(
      4, 256,
      {"i = 2; do { for (j = 2; j == a; j = i); i -nsw= 1; } while (i != a);", .is = CONDITIONAL});
}

Test(soundness, an_exit_that_is_never_taken_adds_no_trip_to_the_least) {
  expect_owed(
      4, 256,
      {"for (i = a; i <s -3; i +nsw= next() <s 0 ? 1 : 2) if (1 <s 0) break;", .is = BOUNDED});
}

Test(soundness, a_call_may_end_the_run_before_the_first_test_sees_poison) {
  expect_owed(5, 1024,
              {"i = -15; do { exit_if(i <s a); i = smin(i +nsw 1, 15); } "
               "while (i != b & (i |disjoint b) >s 8);",
               .is = EXACT});
}

Test(soundness, a_total_is_not_put_in_terms_of_a_read_that_is_never_made) {
  expect_owed(5, 512,
              {"for (i = 0; i <s n; i +nsw= 1) if (i >s *p) for (j = 0; j <=u *p; j +nuw= 1);",
               .total = ""},
              {"for (i = 0; i <s n; i +nsw= 1) if (i >s *q) for (j = 0; j <=u *p; j +nuw= 1);",
               .is = EXACT, .total = ""});
}

#define LEFT_FROM_INNER_LOOP(targets)                                                              \
  "define void @f(i4 %a, i4 %b) {\n"                                                               \
  "entry:\n  br label %outer\n"                                                                    \
  "outer:\n  %i = phi i4 [0, %entry], [%next, %latch]\n  br label %inner\n"                        \
  "inner:\n  %j = phi i4 [%a, %outer], [%step, %more]\n  %c = icmp eq i4 %j, 3\n"                  \
  "  br i1 %c, " targets "\n"                                                                      \
  "more:\n  %step = add i4 %j, 1\n  %d = icmp eq i4 %step, %b\n"                                   \
  "  br i1 %d, label %done, label %inner\n"                                                        \
  "latch:\n  %next = add i4 %i, 1\n  %e = icmp eq i4 %next, 5\n"                                   \
  "  br i1 %e, label %done, label %outer\n"                                                        \
  "done:\n  ret void\n}\n"

Test(soundness, a_loop_that_is_run_on_constants_may_be_left_from_an_inner_one) {
  const char *const texts[] = {LEFT_FROM_INNER_LOOP("label %latch, label %more"),
                               LEFT_FROM_INNER_LOOP("label %more, label %latch")};
  for (volatile size_t i = 0; i < countof(texts); i++) {
    TEST_ARENA(arena);
    Analyzed analyzed = analyze_llvm(arena, texts[i]);
    cr_expect(check_claims(&analyzed, 256).ended);
    cr_expect_null(analysis_answer(analyzed.analysis, analyzed.cfg->loops.at[0])->exact.count);
  }
}
