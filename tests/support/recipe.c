#include "support/recipe.h"

#include "expr/rewrite.h"
#include "expr/text/print.h"

static int64_t roll(Kitchen *kitchen, int64_t low, int64_t high) {
  return random_between(&kitchen->random, low, high);
}

void kitchen_start(Kitchen *kitchen, Arena *arena, uint64_t seed) {
  *kitchen = (Kitchen){.pool = expr_pool_new(arena), .random = {seed}};
  for (uint32_t i = 0; i < RECIPE_LEAVES; i++) {
    kitchen->leaves[i] = i == 4 ? expr_iteration(kitchen->pool, i + 1)
                                : expr_symbol(kitchen->pool, i + 1, i < 3 ? 4 : 0);
    for (int point = 0; point < RECIPE_POINTS; point++)
      kitchen->points[point][i] = roll(kitchen, i == 3 ? -12 : 0, 15);
  }
}

static Recipe constant(Kitchen *kitchen, int64_t value) {
  Recipe recipe = {.e = expr_int(kitchen->pool, value)};
  for (int point = 0; point < RECIPE_POINTS; point++)
    recipe.values[point] = int_of(value);
  return recipe;
}

static Recipe leaf(Kitchen *kitchen) {
  int64_t which = roll(kitchen, 0, RECIPE_LEAVES - 1);
  Signedness signedness = (Signedness)roll(kitchen, 0, 1);
  Recipe recipe = {.e = kitchen->leaves[which]};
  bool is_machine = recipe.e->width;
  if (is_machine)
    recipe.e = expr_lift(kitchen->pool, recipe.e, signedness);
  for (int point = 0; point < RECIPE_POINTS; point++) {
    int64_t bits = kitchen->points[point][which];
    recipe.values[point] =
        int_of(is_machine && signedness == SIGNED && bits > 7 ? bits - 16 : bits);
  }
  return recipe;
}

static Recipe wrapped(Kitchen *kitchen, Recipe x) {
  uint32_t width = (uint32_t)roll(kitchen, 1, 5);
  Signedness signedness = (Signedness)roll(kitchen, 0, 1);
  x.e = expr_lift(kitchen->pool, expr_trunc(kitchen->pool, x.e, width), signedness);
  for (int point = 0; point < RECIPE_POINTS; point++)
    x.values[point] = int_wrap(kitchen->pool->arena, x.values[point], width, signedness);
  return x;
}

static Recipe selected(Kitchen *kitchen, Recipe condition, Recipe x, Recipe y) {
  x.e = expr_select(kitchen->pool, condition.e, x.e, y.e);
  for (int point = 0; point < RECIPE_POINTS; point++)
    if (int_is(condition.values[point], 0))
      x.values[point] = y.values[point];
  return x;
}

static Recipe added(Kitchen *kitchen, Recipe x, Recipe y) {
  Arena *arena = kitchen->pool->arena;
  Int factor = int_of(roll(kitchen, 0, 2) ? 2 * roll(kitchen, 0, 1) - 1 : roll(kitchen, -4, 8));
  x.e = expr_add_scaled(kitchen->pool, x.e, factor, y.e);
  for (int point = 0; point < RECIPE_POINTS; point++)
    x.values[point] = int_add(arena, x.values[point], int_mul(arena, factor, y.values[point]));
  return x;
}

static Recipe applied(Kitchen *kitchen, ExprKind kind, Recipe x, Recipe y) {
  bool is_unary = kind >= EXPR_ISQRT && kind <= EXPR_CTTZ;
  struct ExprNode shape = {.kind = kind, .count = is_unary ? 1 : 2};
  x.e = expr_rebuild(kitchen->pool, &shape, (Expr[]){x.e, y.e});
  for (int point = 0; point < RECIPE_POINTS; point++)
    require(
        expr_apply(kitchen->pool->arena, kind, x.values[point], y.values[point], &x.values[point]),
        "a power is too large");
  return x;
}

Recipe recipe_integer(Kitchen *kitchen, int depth) {
  static const ExprKind kinds[] = {
      EXPR_PRODUCT, EXPR_PRODUCT, EXPR_FLOORDIV, EXPR_FLOORDIV, EXPR_FLOORDIV, EXPR_MOD,
      EXPR_MOD,     EXPR_MIN,     EXPR_MIN,      EXPR_MAX,      EXPR_MAX,      EXPR_TRUNCDIV,
      EXPR_ILOG,    EXPR_ISQRT,   EXPR_POPCOUNT, EXPR_CTTZ,     EXPR_BITAND,   EXPR_BITOR,
      EXPR_BITXOR,  EXPR_POW,     EXPR_BINOMIAL};
  if (depth <= 0)
    return roll(kitchen, 0, 3) ? leaf(kitchen) : constant(kitchen, roll(kitchen, -4, 9));
  Recipe x = recipe_integer(kitchen, depth - 1);
  Recipe y = roll(kitchen, 0, 2) ? recipe_integer(kitchen, (int)roll(kitchen, 0, depth - 1))
                                 : constant(kitchen, roll(kitchen, -2, 8));
  int64_t choice = roll(kitchen, 0, 11);
  if (choice < 4)
    return added(kitchen, x, y);
  if (choice == 4)
    return wrapped(kitchen, x);
  if (choice == 5)
    return selected(kitchen, recipe_condition(kitchen, depth - 1), x, y);
  ExprKind kind = kinds[roll(kitchen, 0, countof(kinds) - 1)];
  if (kind == EXPR_POW)
    return applied(kitchen, kind, constant(kitchen, roll(kitchen, -1, 3)), wrapped(kitchen, x));
  return applied(kitchen, kind, x,
                 kind == EXPR_BINOMIAL ? constant(kitchen, roll(kitchen, 2, 3)) : y);
}

Recipe recipe_condition(Kitchen *kitchen, int depth) {
  ExprPool *pool = kitchen->pool;
  int64_t choice = roll(kitchen, 0, depth > 0 ? 9 : 6);
  bool connects = choice > 6;
  Recipe x = connects ? recipe_condition(kitchen, depth - 1) : recipe_integer(kitchen, depth);
  Recipe y = connects ? recipe_condition(kitchen, depth - 1) : recipe_integer(kitchen, 0);
  x.e = choice < 3    ? expr_le(pool, x.e, y.e)
        : choice < 5  ? expr_not(pool, expr_le(pool, x.e, y.e))
        : choice == 5 ? expr_eq(pool, x.e, y.e)
        : choice == 6 ? expr_ne(pool, x.e, y.e)
                      : expr_connect(pool, choice == 7 ? EXPR_ALL : EXPR_ANY, x.e, y.e);
  for (int point = 0; point < RECIPE_POINTS; point++) {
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

Int kitchen_value(Kitchen *kitchen, Expr e, int point) {
  Int value;
  if (!expr_evaluate(kitchen->pool->arena, e, lookup, kitchen->points[point], &value))
    cr_assert_fail("%s has no value", expr_debug_text(kitchen->pool, e));
  return value;
}

const char *expr_debug_text(ExprPool *pool, Expr e) {
  Text text = {.arena = pool->arena};
  expr_print(&text, pool, e, &(PrintStyle){0});
  return text_str(&text).at;
}
