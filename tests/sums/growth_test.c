// Orders against the values of their formulas, as the names grow at different rates.
#include "sums/growth.h"

#include "expr/rewrite.h"
#include "expr/text/parse.h"
#include "support/check.h"

static const char NAMES[] = " nmb";
enum { NAME_COUNT = 3 };

static Expr symbol_named(void *pool, Str name, size_t position, Reading *reading) {
  (void)position;
  *reading = READING_UNKNOWN;
  return expr_symbol(pool, strchr(NAMES, name.at[0]) - NAMES, 0);
}

static LeafName name_of(void *context, Expr leaf) {
  (void)context;
  return (LeafName){.name = {NAMES + leaf->leaf, 1}};
}

static const PrintStyle STYLE = {.name = name_of};

static const char *text_of(Arena *arena, Order order) {
  Text text = {.arena = arena};
  order_print(&text, order);
  return text_str(&text).at;
}

static Order order(Arena *arena, const char *text) {
  return growth_parse(arena, str_from(text));
}

Test(growth, formulas_have_these_orders) {
  TEST_ARENA(arena);
  static const char *const cases[][2] = {
      {"7", "1"},
      {"min(n, 8) * m", "m"},
      {"min(n, 2^32 - 1)", "n"},
      {"(n - 1) mod 2^32", "n"},
      {"max(0, -n)", "n"},
      {"max(0, 10 - n) * m", "m"},
      {"max(0, m - n)", "m"},
      {"n*n + n*m + m + 3", "n^2 + n*m"},
      {"n mod 8 + log2(m*m)", "log(m)"},
      {"n*log2(n)*log2(n) + n", "n*log(n)^2"},
      {"n*isqrt(n) + isqrt(m^3)", "n*sqrt(n) + m*sqrt(m)"},
      {"2^n + n^3", "2^n"},
      {"2^(2*n + m - b)", "4^n*2^m"},
      {"4^log2(n)", "n^2"},
      {"n^m", "(n^m)"},
      {"ceil(n / b)", "n/b + 1"},
      {"n*ceil(m / n)", "m + n"},
      {"b*ceil(n / b)", "n + b"},
      {"n*ceil(n / max(1, b - c))", "n^2"},
      {"n*ceil(n / (b mod c + 1))", "n^2"},
      {"mode == 1 ? n*n : n", "n^2"},
      {"binomial(n, 2) - binomial(max(0, n - 8), 2)", "n"},
      {"strlen(s)^2 + 2*strlen(s) + v.size()*n' + length(p->next)",
       "strlen(s)^2 + v.size()*n' + length(p->next)"},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    const char *text = text_of(arena, order(arena, cases[i][0]));
    cr_expect_str_eq(text, cases[i][1], "%s is O(%s)", cases[i][0], text);
  }
}

Test(growth, comparisons_know_minima_and_means) {
  TEST_ARENA(arena);
  static const char *const smaller[][2] = {
      {"1", "log(n)"},
      {"log(n)^9", "sqrt(n)"},
      {"n^9", "2^n"},
      {"n", "n*m"},
      {"n/b", "n"},
      {"min(n, m)", "n"},
      {"min(n, m)^2", "n*m"},
      {"n*m", "n^2 + m^2"},
      {"min(n, m)", "min(n^2, m)"},
  };
  for (size_t i = 0; i < countof(smaller); i++) {
    Order a = order(arena, smaller[i][0]), b = order(arena, smaller[i][1]);
    cr_expect(order_at_most(arena, a, b) && !order_at_most(arena, b, a), "%s", smaller[i][0]);
  }
  cr_expect_not(order_at_most(arena, order(arena, "n"), order(arena, "m^2")));
}

Test(growth, the_ranking_is_total) {
  TEST_ARENA(arena);
  static const char *const rising[] = {"1",   "log(n)",  "sqrt(n)", "n/b", "n",   "n*log(n)",
                                       "n^2", "n^2 + m", "n*m*b",   "2^n", "3^m", "n^m"};
  for (int i = 0; i < (int)countof(rising); i++)
    for (int j = 0; j < (int)countof(rising); j++)
      cr_expect_eq(order_compare(order(arena, rising[i]), order(arena, rising[j])),
                   (i > j) - (i < j), "%s and %s", rising[i], rising[j]);
  cr_expect_eq(order_compare(order(arena, "n + m*b"), order(arena, "b*m + n")), 0);
}

static Expr random_formula(Random *random, ExprPool *pool, int depth) {
  Expr small = expr_int(pool, random_between(random, -2, 4));
  if (!depth)
    return random_between(random, 0, 4)
               ? expr_symbol(pool, random_between(random, 1, NAME_COUNT), 0)
               : small;
  static Expr (*const operations[])(ExprPool *, Expr, Expr) = {
      expr_add,     expr_sub,      expr_mul, expr_mul, expr_floordiv,
      expr_ceildiv, expr_truncdiv, expr_mod, expr_min, expr_max};
  Expr x = random_formula(random, pool, depth - 1);
  Expr y = random_formula(random, pool, (int)random_between(random, 0, depth - 1));
  uint64_t choice = random_between(random, 0, countof(operations) + 6);
  if (choice < countof(operations))
    return operations[choice](pool, x, y);
  Expr two = expr_int(pool, 2), name = random_formula(random, pool, 0);
  switch (choice - countof(operations)) {
  case 0:
    return expr_select(pool, (random_next(random) % 2 ? expr_le : expr_eq)(pool, name, small), x,
                       y);
  case 1:
    return expr_binary(pool, EXPR_ILOG, x, two);
  case 2:
    return expr_unary(pool, random_between(random, EXPR_ISQRT, EXPR_CTTZ), x);
  case 3:
    return expr_binary(pool, random_between(random, EXPR_BITAND, EXPR_BITXOR), x, y);
  case 4:
    return expr_binomial(pool, x, random_between(random, 2, 3));
  case 5:
    return expr_binary(pool, EXPR_POW, expr_int(pool, random_between(random, 2, 3)),
                       expr_binary(pool, EXPR_ILOG, x, two));
  default:
    return expr_binary(pool, EXPR_POW, two, expr_min(pool, name, y));
  }
}

static bool look_up(void *values, Expr leaf, Int *value) {
  *value = ((const Int *)values)[leaf->leaf];
  return true;
}

// A logarithm in an order is at least 1.
static Expr with_positive_logs(Rewriter *rewriter, Expr e) {
  Expr made = rewrite_operands(rewriter, e);
  return e->kind == EXPR_ILOG ? expr_plus(rewriter->pool, made, 1) : made;
}

// What a reader makes of the text of an order.
static Expr as_read(ExprPool *pool, Order order) {
  Expr e = expr_parse(pool, str_from(text_of(pool->arena, order)),
                      &(ParseScope){pool, .value = symbol_named});
  return rewrite(&(Rewriter){pool, with_positive_logs, .first_leaf = 1}, e);
}

// Each name is small, or near a power of `2^scale`. Small formulas have no constant factor near the
// slack, and a wrong power of a name is far above it.
static void check_bound(ExprPool *pool, Random *random, Expr e, Order bound) {
  enum { SLACK_BITS = 40, SCALE_BITS = 128, POINTS = 12 };
  Arena *arena = pool->arena;
  Expr above = as_read(pool, bound);
  for (int point = 0; point < POINTS; point++) {
    Int values[NAME_COUNT + 1] = {0}, value, most;
    bool has_power = expr_has_kind(above, EXPR_POW) && point % 2;
    for (int i = 1; i <= NAME_COUNT; i++)
      values[i] = int_plus(arena,
                           has_power ? int_of(100 * random_between(random, 0, 3) + 1)
                                     : int_pow2(arena, SCALE_BITS * random_between(random, 0, 3)),
                           random_between(random, 0, 3));
    if (!expr_evaluate(arena, e, look_up, values, &value) ||
        !expr_evaluate(arena, above, look_up, values, &most) ||
        int_at_most(value, int_mul(arena, int_max(most, INT_ONE), int_pow2(arena, SLACK_BITS))))
      continue;
    Text text = {.arena = arena};
    expr_print(&text, pool, e, &STYLE);
    cr_assert_fail("%s is not O(%s)", text_str(&text).at, text_of(arena, bound));
  }
}

Test(growth, an_order_bounds_its_formula_however_the_names_grow) {
  TEST_ARENA(arena);
  for (uint64_t seed = 0; seed < test_rounds(6000); seed++) {
    arena_reset(arena);
    Random random = {seed};
    ExprPool *pool = expr_pool_new(arena);
    Expr e = random_formula(&random, pool, 1 + (int)(seed % 4));
    Order bound = growth_of(arena, pool, e, &STYLE);
    check_bound(pool, &random, e, bound);
    Order other = growth_of(arena, pool, random_formula(&random, pool, 2), &STYLE);
    if (order_at_most(arena, bound, other))
      check_bound(pool, &random, as_read(pool, bound), other);
    const char *text = text_of(arena, bound);
    Order again = order(arena, text);
    check(order_compare(bound, other) == -order_compare(other, bound));
    // Reading may regroup nested minima, and reorder what an opaque power holds.
    const char *minimum = strstr(text, "min(");
    if (!strstr(text, "(2^") && !(minimum && strstr(minimum + 1, "min(")) &&
        !(order_at_most(arena, bound, again) && order_at_most(arena, again, bound)))
      cr_assert_fail("%s is read as %s", text, text_of(arena, again));
  }
}
