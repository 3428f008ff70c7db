#include "facts/facts.h"
#include "support/sample.h"

#define TEXT(e) expr_debug_text(sampler->pool, e)

static void check_conclusions(Sampler *sampler, Facts *facts, const Sample *given, uint64_t seed,
                              bool is_thorough) {
  Arena *arena = sampler->pool->arena;
  Sample x = sample_integer(sampler, (int)(seed % 4)), goal = sample_condition(sampler, 2);
  Interval range = facts_range(facts, x.e);
  Interval bounds = {facts_lower_bound(facts, x.e), facts_upper_bound(facts, x.e)};
  Int divisor = facts_divisor(facts, x.e);
  Expr (*simplify)(Facts *, Expr) = is_thorough ? facts_simplify_thoroughly : facts_simplify;
  Expr simple = simplify(facts, x.e), simple_goal = simplify(facts, goal.e);
  bool is_proved = (is_thorough ? facts_prove_thoroughly : facts_prove)(facts, goal.e);
  for (int point = 0; point < SAMPLE_POINTS; point++) {
    if (int_is(given->values[point], 0))
      continue;
    Int value = x.values[point];
    const char *fault = facts_are_contradictory(facts)               ? "contradiction"
                        : !interval_contains(range, value)           ? "range"
                        : !interval_contains(bounds, value)          ? "bounds"
                        : !int_divides(arena, divisor, value)        ? "divisor"
                        : is_proved && int_is(goal.values[point], 0) ? "proof"
                                                                     : NULL;
    require(!fault, "seed %lu: wrong %s of %s, or of %s, given %s", seed, fault, TEXT(x.e),
            TEXT(goal.e), TEXT(given->e));
    require(int_equal(sampler_value(sampler, simple, point), value),
            "seed %lu: %s is not %s given %s", seed, TEXT(x.e), TEXT(simple), TEXT(given->e));
    require(int_equal(sampler_value(sampler, simple_goal, point), goal.values[point]),
            "seed %lu: %s is not %s given %s", seed, TEXT(goal.e), TEXT(simple_goal),
            TEXT(given->e));
  }
}

Test(facts, conclusions_hold_wherever_the_assumptions_do) {
  TEST_ARENA(arena);
  for (uint64_t seed = 0; seed < test_rounds(1500); seed++) {
    arena_reset(arena);
    Sampler sampler;
    sampler_start(&sampler, arena, seed);
    Facts *facts = facts_new(sampler.pool, (LeafOracle){0});
    Sample given = sample_condition(&sampler, 0);
    facts_assume(facts, given.e);
    for (int round = 0; round < 4; round++) {
      Sample more = sample_condition(&sampler, round % 3);
      uint32_t mark = facts_mark(facts);
      (round % 2 ? facts_learn : facts_assume)(facts, more.e);
      more.e = expr_and(sampler.pool, given.e, more.e);
      for (int point = 0; point < SAMPLE_POINTS; point++)
        more.values[point] = int_min(more.values[point], given.values[point]);
      check_conclusions(&sampler, facts, &more, seed, seed % 5 == 0);
      if (round == 1)
        facts_release(facts, mark);
      else
        given = more;
    }
  }
}

typedef struct {
  ExprPool *pool;
  Facts *facts;
  Expr a, b, c, n, signed_n;
} Setting;

static Setting setting(Arena *arena) {
  ExprPool *pool = expr_pool_new(arena);
  Expr n = expr_symbol(pool, 4, 32);
  return (Setting){pool,
                   facts_new(pool, (LeafOracle){0}),
                   expr_symbol(pool, 1, 0),
                   expr_symbol(pool, 2, 0),
                   expr_symbol(pool, 3, 0),
                   expr_lift(pool, n, UNSIGNED),
                   expr_lift(pool, n, SIGNED)};
}

Test(facts, inequalities_chain_until_they_are_released) {
  TEST_ARENA(arena);
  Setting s = setting(arena);
  facts_assume(s.facts, expr_lt(s.pool, s.a, s.c));
  uint32_t mark = facts_mark(s.facts);
  facts_assume(s.facts, expr_lt(s.pool, s.c, s.b));
  cr_assert(facts_prove(s.facts, expr_le(s.pool, expr_plus(s.pool, s.a, 2), s.b)));
  cr_assert_not(facts_prove(s.facts, expr_le(s.pool, expr_plus(s.pool, s.a, 3), s.b)));
  cr_assert_eq(facts_simplify(s.facts, expr_max(s.pool, s.a, s.b)), s.b);
  facts_release(s.facts, mark);
  cr_assert_not(facts_prove(s.facts, expr_le(s.pool, s.a, s.b)));
}

static bool has_range(Facts *facts, Expr e, int64_t low, int64_t high) {
  Interval range = facts_range(facts, e);
  return int_is(range.low, low) && int_is(range.high, high);
}

Test(facts, a_remembered_range_follows_the_facts_that_reach_it) {
  TEST_ARENA(arena);
  Setting s = setting(arena);
  Expr next = expr_plus(s.pool, s.n, 1), digit = expr_mod(s.pool, s.n, expr_int(s.pool, 10));
  Expr next_digit = expr_plus(s.pool, digit, 1);
  facts_assume(s.facts, expr_lt(s.pool, s.n, expr_int(s.pool, 100)));
  uint32_t mark = facts_mark(s.facts);
  cr_assert(has_range(s.facts, next, 1, 100) && has_range(s.facts, next_digit, 1, 10));
  facts_assume(s.facts, expr_lt(s.pool, digit, expr_int(s.pool, 7)));
  cr_assert(has_range(s.facts, next, 1, 100) && has_range(s.facts, next_digit, 1, 7));
  facts_assume(s.facts, expr_lt(s.pool, s.signed_n, expr_int(s.pool, 5)));
  cr_assert(has_range(s.facts, next, 1, 5) && has_range(s.facts, next_digit, 1, 5));
  facts_release(s.facts, mark);
  cr_assert(has_range(s.facts, next, 1, 100) && has_range(s.facts, next_digit, 1, 10));
}

Test(facts, a_signed_guard_removes_an_unsigned_wrap) {
  TEST_ARENA(arena);
  Setting s = setting(arena);
  Expr less = expr_plus(s.pool, s.n, -1), wrapped = expr_wrap(s.pool, less, 32, UNSIGNED);
  cr_assert_eq(facts_simplify(s.facts, wrapped), wrapped);
  facts_assume(s.facts, expr_lt(s.pool, s.pool->zero, s.signed_n));
  cr_assert_eq(facts_simplify(s.facts, wrapped), less);
  cr_assert(int_is(facts_upper_bound(s.facts, wrapped), INT32_MAX - 1));
}

Test(facts, divisibility_survives_minimum_and_tightens_bounds) {
  TEST_ARENA(arena);
  Setting s = setting(arena);
  Expr four = expr_int(s.pool, 4);
  facts_assume(s.facts, expr_eq(s.pool, expr_mod(s.pool, s.n, four), s.pool->zero));
  facts_assume(s.facts, expr_ne(s.pool, s.n, s.pool->zero));
  cr_assert(int_is(facts_lower_bound(s.facts, s.n), 4));
  cr_assert(int_is(facts_divisor(s.facts, expr_min(s.pool, s.n, expr_int(s.pool, 24))), 4));
  Expr rounded_up = expr_mul(s.pool, four, expr_ceildiv(s.pool, s.n, four));
  cr_assert_eq(facts_simplify(s.facts, rounded_up), s.n);
}
