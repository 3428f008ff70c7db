// Thorough proofs: what they must find, what they must not, and both against evaluation.
#include "facts/facts.h"
#include "support/formulas.h"

#define IN_ROWS "0 <= i && i < m && 0 <= j && j < n"

static Facts *assuming(ExprPool *pool, Expr condition) {
  Facts *facts = facts_new(pool, (LeafOracle){0});
  facts_assume(facts, condition);
  return facts;
}

// Returns at how many small points the assumption holds. Both expressions must be equal there.
static int check_equal(ExprPool *pool, Random *random, Expr assumption, Expr e, Expr simple,
                       int points) {
  int reached = 0;
  for (int round = 0; round < points; round++) {
    Point point;
    for (int leaf = 0; leaf <= FORMULA_LEAVES; leaf++)
      point.of[leaf] = int_of(random_between(random, round % 2 ? -4 : 0, 5));
    Int holds, before, after;
    if (!value_at(pool->arena, assumption, &point, &holds) || int_is(holds, 0))
      continue;
    reached++;
    if (value_at(pool->arena, e, &point, &before) &&
        value_at(pool->arena, simple, &point, &after) && !int_equal(before, after))
      cr_assert_fail("%s is not %s given %s", formula_text(pool, e, NOTATION_PLAIN),
                     formula_text(pool, simple, NOTATION_PLAIN),
                     formula_text(pool, assumption, NOTATION_PLAIN));
  }
  return reached;
}

Test(thorough, simplifies_just_what_is_so) {
  static const struct {
    const char *input, *simple, *assumption; // `simple` is NULL if the input must stay
  } cases[] = {
      {"i*n + j < m*n", "true", IN_ROWS},
      {"i*n + j < m*n - 1", NULL, IN_ROWS},
      {"i*n + j < m*n", NULL, "i < m && j < n"},
      {"(i*n + j)*s + x < m*n*s", "true", IN_ROWS " && 0 <= x && x < s"},
      {"i*s + j < m*s", "true", IN_ROWS " && n <= s"},
      {"(i*n + j) mod (m*n)", "i*n + j", IN_ROWS},
      {"floor((n*s - 1) / s)", "n - 1", "s >= 1"},
      {"ceil((n - (n mod 4)) / 4)", "floor(n / 4)", "n != 1"},
      {"floor((n*s + 2) / s)", "n", "s >= 3"},
      {"floor((n*s - 2) / s) == n - 1", NULL, "s >= 1"},
      {"i*s + j < n", "true", "0 <= i && i < floor(n / s) && 0 <= j && j < s"},
      {"i*s + j < n", "true", "0 <= i && i < n / s && 0 <= j && j < s && n >= 0"},
      {"i*s + j < n", NULL, "0 <= i && i < ceil(n / s) && 0 <= j && j < s"},
      {"i*n + j != a*n + b", "true", "0 <= j && j < n && 0 <= b && b < n && i != a"},
      {"i*n + j != a*n + b", NULL, "0 <= j && j <= n && 0 <= b && b < n && i != a"},
      {"i == a", "true", "0 <= j && j < n && 0 <= b && b < n && i*n + j == a*n + b"},
      {"i < m", "true", "i*n < m*n && n > 0"},
      {"i < m", NULL, "i*n < m*n"},
      {"min(4, n - 4*i)", "4", "n % 4 == 0 && 4*i < n"},
      {"min(4, n - 4*i)", NULL, "n % 2 == 0 && 4*i < n"},
      {"min(s, n - s*i)", "s", "n % s == 0 && s*i < n && s > 0"},
      {"min(s, n - i)", "s", "n % s == 0 && i % s == 0 && i < n && s > 0"},
      {"min(s, n - i)", NULL, "n % s == 0 && i < n && s > 0"},
      {"n*(n + 1) % 2", "0", "true"},
      {"(n^5 - n + 7) mod 30", "7", "true"},
      {"a*b*(a + b) % 2 == 0", "true", "true"},
      {"n*(n + 1) mod 4", NULL, "true"},
      {"min(a, b) + max(a, b)", "a + b", "true"},
      {"min(a, b) + max(a, c)", NULL, "true"},
      {"abs(a)^2", "a^2", "true"},
      {"abs(a)*abs(b) == abs(a*b)", "true", "true"},
      {"abs(a + b) <= abs(a) + abs(b)", "true", "true"},
      {"abs(a + b) < abs(a) + abs(b)", NULL, "true"},
      {"c*min(a, b) == min(c*a, c*b)", "true", "c >= 0"},
      {"c*min(a, b) == min(c*a, c*b)", NULL, "true"},
  };
  TEST_ARENA(arena);
  Random random = {1};
  for (size_t i = 0; i < countof(cases); i++) {
    ExprPool *pool = expr_pool_new(arena);
    Expr assumption = formula(pool, cases[i].assumption), e = formula(pool, cases[i].input);
    Expr simple = facts_simplify_thoroughly(assuming(pool, assumption), e);
    cr_expect_eq(simple, cases[i].simple ? formula(pool, cases[i].simple) : e, "%s given %s is %s",
                 cases[i].input, cases[i].assumption, formula_text(pool, simple, NOTATION_PLAIN));
    cr_expect_gt(check_equal(pool, &random, assumption, e, simple, 1000), 0, "%s", cases[i].input);
  }
}

static Expr random_polynomial(Random *random, ExprPool *pool, int depth) {
  static Expr (*const operations[])(ExprPool *, Expr, Expr) = {
      expr_add, expr_add, expr_sub, expr_sub, expr_mul,      expr_mul,     expr_mul,
      expr_mul, expr_min, expr_max, expr_mod, expr_floordiv, expr_truncdiv};
  if (!depth)
    return random_between(random, 0, 4) ? expr_symbol(pool, random_between(random, 1, 4), 0)
                                        : expr_int(pool, random_between(random, -1, 3));
  Expr x = random_polynomial(random, pool, depth - 1);
  Expr y = random_polynomial(random, pool, (int)random_between(random, 0, depth - 1));
  return operations[random_next(random) % countof(operations)](pool, x, y);
}

static Expr random_comparison(Random *random, ExprPool *pool, int depth) {
  static Expr (*const comparisons[])(ExprPool *, Expr, Expr) = {expr_lt, expr_lt, expr_le,
                                                                expr_le, expr_eq, expr_ne};
  Expr x = random_polynomial(random, pool, depth);
  Expr y = random_polynomial(random, pool, (int)random_between(random, 0, depth));
  return comparisons[random_next(random) % countof(comparisons)](pool, x, y);
}

Test(thorough, random_polynomial_claims_hold_where_their_assumptions_do) {
  TEST_ARENA(arena);
  uint64_t rounds = test_rounds(1500);
  volatile uint64_t gained = 0;
  for (uint64_t seed = 0; seed < rounds; seed++) {
    arena_reset(arena);
    Random random = {seed};
    ExprPool *pool = expr_pool_new(arena);
    Expr assumption = expr_le(pool, pool->zero, random_polynomial(&random, pool, 0));
    for (int i = 0; i < 3; i++)
      assumption = expr_and(pool, assumption, random_comparison(&random, pool, i / 2));
    Expr e = (seed % 4 ? random_comparison : random_polynomial)(&random, pool, 2);
    Facts *facts = assuming(pool, assumption);
    Expr simple = facts_simplify_thoroughly(facts, e);
    gained += check_equal(pool, &random, assumption, e, simple, simple == e ? 0 : 200) &&
              simple != facts_simplify(facts, e);
  }
  cr_expect_gt(gained, rounds / 200, "%lu", gained);
}
