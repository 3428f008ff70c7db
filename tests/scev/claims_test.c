// The check that the other tests of the analysis rest on tells runs apart, and finds false claims.
#include "support/claims.h"

static Analyzed counting_up(Arena *arena, const char *attribute, const char *flag) {
  Text text = {.arena = arena};
  text_format(&text,
              "define void @f(i4 %%n) %s {\n"
              "entry:\n"
              "  br label %%loop\n"
              "loop:\n"
              "  %%i = phi i4 [0, %%entry], [%%next, %%loop]\n"
              "  %%next = add %s i4 %%i, 1\n"
              "  %%go = icmp ule i4 %%next, %%n\n"
              "  br i1 %%go, label %%loop, label %%done\n"
              "done:\n"
              "  ret void\n"
              "}\n",
              attribute, flag);
  return analyze_llvm(arena, text_str(&text).at);
}

Test(claims, endless_and_undefined_runs_are_told_apart) {
  TEST_ARENA(arena);
  Analyzed plain = counting_up(arena, "", ""), flagged = counting_up(arena, "", "nuw"),
           finite = counting_up(arena, "mustprogress", "");
  Tally tally = check_claims(&plain, 16);
  cr_expect(tally.ended == 15 && tally.counted == 15 && tally.endless == 1);
  tally = check_claims(&flagged, 16);
  cr_expect(tally.ended == 15 && tally.counted == 15 && tally.undefined == 1);
  tally = check_claims(&finite, 16);
  cr_expect(tally.ended == 15 && tally.counted == 15 && tally.undefined == 1);
}

Test(claims, each_false_claim_is_found) {
  TEST_ARENA(arena);
  Analyzed analyzed = counting_up(arena, "", "");
  ExprPool *pool = analysis_pool(analyzed.analysis);
  LoopAnswer *answer = (LoopAnswer *)analysis_answer(analyzed.analysis, analyzed.cfg->loops.at[0]);
  const LoopAnswer right = *answer;
  Expr n = right.predicated.count, less = expr_plus(pool, n, -1), more = expr_plus(pool, n, 2);
  Expr ends = right.predicated.condition;
#define expect_found(field, ...)                                                                   \
  answer->field = __VA_ARGS__;                                                                     \
  cr_expect(try_claims(&analyzed, 16).fault, #field);                                              \
  *answer = right
  expect_found(predicated.count, less);
  expect_found(predicated.count, more);
  expect_found(predicated.condition, pool->always);
  expect_found(symbolic_max.count, n);
  expect_found(max, int_of(15));
  expect_found(trips.count, n);
  expect_found(trips.condition, expr_and(pool, ends, expr_ne(pool, n, pool->one)));
  expect_found(max_trips.count, n);
  expect_found(min_trips.count, more);
  expect_found(constant_max_trips, int_of(14));
  expect_found(trip_multiple, int_of(2));
  expect_found(never_exits, true);
  expect_found(is_unreachable, true);
  cr_expect_null(try_claims(&analyzed, 16).fault);
  analysis_exits(analyzed.analysis, analyzed.cfg->loops.at[0]).at[0].taken.count = more;
  cr_expect(try_claims(&analyzed, 16).fault, "exits");
}
