#include "support/sample.h"

#include "expr/rewrite.h"
#include "expr/text/print.h"

static int64_t roll(Sampler *sampler, int64_t low, int64_t high) {
  return random_between(&sampler->random, low, high);
}

void sampler_start(Sampler *sampler, Arena *arena, uint64_t seed) {
  *sampler = (Sampler){.pool = expr_pool_new(arena), .random = {seed}};
  for (uint32_t i = 0; i < SAMPLE_LEAVES; i++) {
    sampler->leaves[i] = i == 4 ? expr_iteration(sampler->pool, i + 1)
                                : expr_symbol(sampler->pool, i + 1, i < 3 ? 4 : 0);
    for (int point = 0; point < SAMPLE_POINTS; point++)
      sampler->points[point][i] = roll(sampler, i == 3 ? -12 : 0, 15);
  }
}

static Sample constant(Sampler *sampler, int64_t value) {
  Sample sample = {.e = expr_int(sampler->pool, value)};
  for (int point = 0; point < SAMPLE_POINTS; point++)
    sample.values[point] = int_of(value);
  return sample;
}

static Sample leaf(Sampler *sampler) {
  int64_t which = roll(sampler, 0, SAMPLE_LEAVES - 1);
  Signedness signedness = (Signedness)roll(sampler, 0, 1);
  Sample sample = {.e = sampler->leaves[which]};
  bool is_machine = sample.e->width;
  if (is_machine)
    sample.e = expr_lift(sampler->pool, sample.e, signedness);
  for (int point = 0; point < SAMPLE_POINTS; point++) {
    int64_t bits = sampler->points[point][which];
    sample.values[point] =
        int_of(is_machine && signedness == SIGNED && bits > 7 ? bits - 16 : bits);
  }
  return sample;
}

static Sample wrapped(Sampler *sampler, Sample x) {
  uint32_t width = (uint32_t)roll(sampler, 1, 5);
  Signedness signedness = (Signedness)roll(sampler, 0, 1);
  x.e = expr_lift(sampler->pool, expr_trunc(sampler->pool, x.e, width), signedness);
  for (int point = 0; point < SAMPLE_POINTS; point++)
    x.values[point] = int_wrap(sampler->pool->arena, x.values[point], width, signedness);
  return x;
}

static Sample selected(Sampler *sampler, Sample condition, Sample x, Sample y) {
  x.e = expr_select(sampler->pool, condition.e, x.e, y.e);
  for (int point = 0; point < SAMPLE_POINTS; point++)
    if (int_is(condition.values[point], 0))
      x.values[point] = y.values[point];
  return x;
}

static Sample added(Sampler *sampler, Sample x, Sample y) {
  Arena *arena = sampler->pool->arena;
  Int factor = int_of(roll(sampler, 0, 2) ? 2 * roll(sampler, 0, 1) - 1 : roll(sampler, -4, 8));
  x.e = expr_add_scaled(sampler->pool, x.e, factor, y.e);
  for (int point = 0; point < SAMPLE_POINTS; point++)
    x.values[point] = int_add(arena, x.values[point], int_mul(arena, factor, y.values[point]));
  return x;
}

static Sample applied(Sampler *sampler, ExprKind kind, Sample x, Sample y) {
  bool is_unary = kind >= EXPR_ISQRT && kind <= EXPR_CTTZ;
  struct ExprNode shape = {.kind = kind, .count = is_unary ? 1 : 2};
  x.e = expr_rebuild(sampler->pool, &shape, (Expr[]){x.e, y.e});
  for (int point = 0; point < SAMPLE_POINTS; point++)
    require(
        expr_apply(sampler->pool->arena, kind, x.values[point], y.values[point], &x.values[point]),
        "a power is too large");
  return x;
}

Sample sample_integer(Sampler *sampler, int depth) {
  static const ExprKind kinds[] = {
      EXPR_PRODUCT, EXPR_PRODUCT, EXPR_FLOORDIV, EXPR_FLOORDIV, EXPR_FLOORDIV, EXPR_MOD,
      EXPR_MOD,     EXPR_MIN,     EXPR_MIN,      EXPR_MAX,      EXPR_MAX,      EXPR_TRUNCDIV,
      EXPR_ILOG,    EXPR_ISQRT,   EXPR_POPCOUNT, EXPR_CTTZ,     EXPR_BITAND,   EXPR_BITOR,
      EXPR_BITXOR,  EXPR_POW,     EXPR_BINOMIAL, EXPR_GCD};
  if (depth <= 0)
    return roll(sampler, 0, 3) ? leaf(sampler) : constant(sampler, roll(sampler, -4, 9));
  Sample x = sample_integer(sampler, depth - 1);
  Sample y = roll(sampler, 0, 2) ? sample_integer(sampler, (int)roll(sampler, 0, depth - 1))
                                 : constant(sampler, roll(sampler, -2, 8));
  int64_t choice = roll(sampler, 0, 11);
  if (choice < 4)
    return added(sampler, x, y);
  if (choice == 4)
    return wrapped(sampler, x);
  if (choice == 5)
    return selected(sampler, sample_condition(sampler, depth - 1), x, y);
  ExprKind kind = kinds[roll(sampler, 0, countof(kinds) - 1)];
  if (kind == EXPR_POW)
    return applied(sampler, kind, constant(sampler, roll(sampler, -1, 3)), wrapped(sampler, x));
  return applied(sampler, kind, x,
                 kind == EXPR_BINOMIAL ? constant(sampler, roll(sampler, 2, 3)) : y);
}

Sample sample_condition(Sampler *sampler, int depth) {
  ExprPool *pool = sampler->pool;
  int64_t choice = roll(sampler, 0, depth > 0 ? 9 : 6);
  bool connects = choice > 6;
  Sample x = connects ? sample_condition(sampler, depth - 1) : sample_integer(sampler, depth);
  Sample y = connects ? sample_condition(sampler, depth - 1) : sample_integer(sampler, 0);
  x.e = choice < 3    ? expr_le(pool, x.e, y.e)
        : choice < 5  ? expr_not(pool, expr_le(pool, x.e, y.e))
        : choice == 5 ? expr_eq(pool, x.e, y.e)
        : choice == 6 ? expr_ne(pool, x.e, y.e)
                      : expr_connect(pool, choice == 7 ? EXPR_ALL : EXPR_ANY, x.e, y.e);
  for (int point = 0; point < SAMPLE_POINTS; point++) {
    int order = int_compare(x.values[point], y.values[point]);
    bool a = int_is(x.values[point], 1), b = int_is(y.values[point], 1);
    x.values[point] = int_of(choice < 5    ? (order <= 0) == (choice < 3)
                             : choice < 7  ? (order == 0) == (choice == 5)
                             : choice == 7 ? a && b
                                           : a || b);
  }
  return x;
}

static bool lookup(void *point, Expr leaf, Int *value) {
  *value = int_of(((const int64_t *)point)[leaf->leaf - 1]);
  return true;
}

Int sampler_value(Sampler *sampler, Expr e, int point) {
  Int value;
  if (!expr_evaluate(sampler->pool->arena, e, lookup, sampler->points[point], &value))
    cr_assert_fail("%s has no value", expr_debug_text(sampler->pool, e));
  return value;
}

const char *expr_debug_text(ExprPool *pool, Expr e) {
  Text text = {.arena = pool->arena};
  expr_print(&text, pool, e, &(PrintStyle){0});
  return text_str(&text).at;
}
