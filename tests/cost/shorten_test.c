// A shorter bound is nowhere below the one that it replaces.
#include "cost/shorten.h"
#include "support/formulas.h"

// The points at which both could be computed.
static uint32_t check_above(ExprPool *pool, Random *random, Expr e) {
  Expr bound = as_polynomial(pool, e);
  uint32_t compared = 0;
  for (int i = 0; i < 24; i++) {
    Point point = random_point(random, pool->arena);
    Int value, most;
    if (!value_at(pool->arena, e, &point, &value) || !value_at(pool->arena, bound, &point, &most))
      continue;
    require(int_at_most(int_max(value, INT_ZERO), most), "%s is %s, but %s is %s",
            formula_text(pool, e, NOTATION_PLAIN), int_text(pool->arena, value),
            formula_text(pool, bound, NOTATION_PLAIN), int_text(pool->arena, most));
    compared++;
  }
  return compared;
}

Test(shorten, a_ceiling_keeps_its_factors) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  cr_expect(check_above(pool, &(Random){1}, formula(pool, "ceil(u / v) * (log2(u) + 1)")));
  cr_expect(check_above(pool, &(Random){1}, formula(pool, "floor(ceil(u / v) / 2) * u")));
}

Test(shorten, random_formulas_are_bounded) {
  TEST_ARENA(arena);
  Random random = {1};
  uint64_t rounds = test_rounds(6000), compared = 0;
  for (uint64_t i = 0; i < rounds; i++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    Expr e = random_formula(&random, pool, 1 + (int)(i % 3));
    compared += check_above(pool, &random, expr_mul(pool, e, random_formula(&random, pool, 1)));
  }
  cr_assert_gt(compared, rounds);
}
