#include "expr/addrec.h"
#include "expr/rewrite.h"
#include "support/sample.h"

Test(expr, the_normal_form_keeps_every_value) {
  TEST_ARENA(arena);
  for (uint64_t seed = 0; seed < test_rounds(6000); seed++) {
    arena_reset(arena);
    Sampler sampler;
    sampler_start(&sampler, arena, seed);
    Sample sample =
        (seed % 2 ? sample_integer : sample_condition)(&sampler, 1 + (int)(seed / 2 % 4));
    for (int point = 0; point < SAMPLE_POINTS; point++)
      require(int_equal(sampler_value(&sampler, sample.e, point), sample.values[point]),
              "seed %lu: %s", seed, expr_debug_text(sampler.pool, sample.e));
  }
}

Test(expr, substituting_every_leaf_gives_the_value) {
  TEST_ARENA(arena);
  for (uint64_t seed = 0; seed < test_rounds(1500); seed++) {
    arena_reset(arena);
    Sampler sampler;
    sampler_start(&sampler, arena, seed);
    Sample sample = sample_integer(&sampler, 4);
    Expr e = sample.e;
    for (int i = 0; i < SAMPLE_LEAVES; i++) {
      Expr leaf = sampler.leaves[i], value = expr_int(sampler.pool, sampler.points[0][i]);
      e = expr_replace(sampler.pool, e, leaf,
                       leaf->width ? expr_trunc(sampler.pool, value, leaf->width) : value);
    }
    require(e == expr_const(sampler.pool, sample.values[0]), "seed %lu", seed);
  }
}

static bool has_value_in_context(void *context, Expr leaf, Int *value) {
  (void)leaf;
  *value = *(const Int *)context;
  return true;
}

// After k steps of x = a*x + c from x0, x is (a^k * ((a - 1)*x0 + c) - c) / (a - 1).
Test(expr, a_power_too_large_to_compute_has_a_value_once_it_is_wrapped) {
  enum { STEPS = 300001, START = 5, ADDEND = -7 };
  static const int64_t factors[] = {-6, -3, 2, 3, 6, 69069}, moduli[] = {7, -7, 360, 1 << 16};
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr k = expr_symbol(pool, 1, 0), y = expr_symbol(pool, 2, 0);
  Int steps = int_of(STEPS), value;
  for (size_t i = 0; i < countof(factors) * countof(moduli); i++) {
    int64_t a = factors[i / countof(moduli)], m = moduli[i % countof(moduli)], x = START, p = 1;
    for (int step = 0; step < STEPS; step++) {
      x = ((a * x + ADDEND) % m + m) % m;
      p = a * p % m;
    }
    Expr power = expr_binary(pool, EXPR_POW, expr_int(pool, a), k), modulus = expr_int(pool, m);
    Expr sum = expr_floordiv(
        pool, expr_linear(pool, int_of((a - 1) * START + ADDEND), power, int_of(-ADDEND)),
        expr_int(pool, a - 1));
    Expr e = m == 1 << 16 ? expr_trunc(pool, sum, 16) : expr_mod(pool, sum, modulus);
    cr_expect(!expr_evaluate(arena, power, has_value_in_context, &steps, &value));
    cr_expect(expr_evaluate(arena, e, has_value_in_context, &steps, &value) && int_is(value, x));
    cr_expect(expr_is(expr_replace(pool, e, k, expr_int(pool, STEPS)), x), "case %zu", i);

    Expr product = expr_mod(pool, expr_mul(pool, power, y), modulus);
    cr_expect_eq(expr_replace(pool, product, k, expr_int(pool, STEPS)),
                 expr_mod(pool, expr_scale(pool, y, int_of(p)), modulus), "case %zu", i);
  }
}

Test(expr, the_form_does_not_depend_on_what_was_built_before) {
  TEST_ARENA(arena);
  for (uint64_t seed = 0; seed < 300; seed++) {
    arena_reset(arena);
    Sampler fresh, used;
    sampler_start(&fresh, arena, seed);
    sampler_start(&used, arena, seed);
    used.random.state++;
    sample_integer(&used, 4);
    used.random = fresh.random;
    require(sample_integer(&fresh, 4).e->hash == sample_integer(&used, 4).e->hash, "seed %lu",
            seed);
  }
}

Test(expr, equal_polynomials_are_one_node) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr a = expr_symbol(pool, 1, 0), b = expr_symbol(pool, 2, 0);
  cr_assert_eq(expr_mul(pool, expr_add(pool, a, b), expr_sub(pool, a, b)),
               expr_sub(pool, expr_mul(pool, a, a), expr_mul(pool, b, b)));
}

Test(expr, machine_arithmetic_cancels_across_casts) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr x = expr_symbol(pool, 1, 8);
  Expr up = expr_wrap(pool, expr_plus(pool, expr_lift(pool, x, SIGNED), 200), 8, UNSIGNED);
  cr_assert_eq(expr_trunc(pool, expr_plus(pool, up, 56), 8), x);
}

static Expr nested_roots(ExprPool *pool, uint32_t depth) {
  return depth == 1 ? expr_symbol(pool, 1, 0)
                    : expr_unary(pool, EXPR_ISQRT, nested_roots(pool, depth - 1));
}

Test(expr, too_deep_a_node_is_refused) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr deepest = nested_roots(pool, MAX_EXPR_DEPTH);
  expect_failure(arena, expr_unary(pool, EXPR_ISQRT, deepest));
  cr_assert_eq(arena->failure->kind, FAILURE_LIMIT);
}

static Expr recurrence(ExprPool *pool, Expr k, const int64_t *numbers, uint32_t count) {
  Expr operands[8];
  for (uint32_t i = 0; i < count; i++)
    operands[i] = expr_int(pool, numbers[i]);
  return addrec_new(pool, k, operands, count);
}

Test(addrec, sums_and_products_are_recurrences) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr k = expr_iteration(pool, 1), i = recurrence(pool, k, (int64_t[]){1, 1}, 2);
  Expr cube = expr_mul(pool, i, expr_mul(pool, i, i));
  cr_assert_eq(cube, recurrence(pool, k, (int64_t[]){1, 7, 12, 6}, 4));
  cr_assert_eq(expr_add(pool, cube, i), recurrence(pool, k, (int64_t[]){2, 8, 12, 6}, 4));
  cr_assert_eq(addrec_shifted(pool, cube, k, 1), recurrence(pool, k, (int64_t[]){8, 19, 18, 6}, 4));
  cr_assert(expr_is(expr_replace(pool, cube, k, expr_int(pool, 9)), 1000));
  cr_assert(expr_is(addrec_initial(pool, cube, k), 1));
}

Test(addrec, operands_come_back_as_they_went_in) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr k = expr_iteration(pool, 9), given[6];
  for (uint32_t i = 0; i < countof(given); i++)
    given[i] = expr_plus(pool, expr_symbol(pool, i + 1, 0), i);
  ExprVec found = {0};
  cr_assert(addrec_operands(pool, addrec_new(pool, k, given, countof(given)), k, &found));
  cr_assert_eq(found.count, countof(given));
  cr_assert_arr_eq(found.at, given, sizeof given);
  cr_assert_not(addrec_operands(pool, expr_floordiv(pool, k, expr_int(pool, 2)), k, &found));
}
