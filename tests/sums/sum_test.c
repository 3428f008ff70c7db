// Closed forms against adding up the terms.
#include "sums/sum.h"

#include "expr/rewrite.h"
#include "expr/text/parse.h"
#include "sums/growth.h"
#include "support/check.h"

// Leaves are numbered by their place here. The last three are iterations, the outermost first.
static const char NAMES[] = " nmaijk";
enum { FIRST_ITERATION = 4, LEAF_COUNT = 7 };

static Expr leaf_numbered(ExprPool *pool, uint32_t number) {
  return number < FIRST_ITERATION ? expr_symbol(pool, number, 0) : expr_iteration(pool, number);
}

static Expr leaf_named(void *pool, Str name, size_t position, Reading *reading) {
  (void)position;
  *reading = READING_SIGNED;
  return leaf_numbered(pool, strchr(NAMES, name.at[0]) - NAMES);
}

static LeafName name_of(void *context, Expr leaf) {
  (void)context;
  return (LeafName){.name = {NAMES + leaf->leaf, 1}};
}

static Expr parsed(ExprPool *pool, const char *text) {
  return expr_parse(pool, str_from(text), &(ParseScope){pool, .value = leaf_named});
}

typedef void Printer(Text *out, ExprPool *pool, Expr e, const PrintStyle *style);

static const char *printed(Printer *print, ExprPool *pool, Expr e) {
  Text text = {.arena = pool->arena};
  print(&text, pool, e, &(PrintStyle){.name = name_of});
  return text_str(&text).at;
}

// Loops over i, j and k, as many as have a count, around a body that adds `term`.
typedef struct {
  Expr counts[3];
  uint32_t depth;
  Expr term;
} Nest;

static Expr closed_form(Facts *facts, const Nest *nest, uint32_t level) {
  if (level == nest->depth)
    return nest->term;
  ExprPool *pool = facts_pool(facts);
  Expr k = leaf_numbered(pool, FIRST_ITERATION + level);
  Expr count = facts_simplify(facts, nest->counts[level]);
  uint32_t mark = facts_mark(facts);
  facts_assume(facts, expr_and(pool, expr_le(pool, pool->zero, k), expr_lt(pool, k, count)));
  Expr inner = closed_form(facts, nest, level + 1);
  facts_release(facts, mark);
  return inner ? sum_over(facts, inner, k, count) : NULL;
}

static bool look_up(void *values, Expr leaf, Int *value) {
  *value = int_of(((const int64_t *)values)[leaf->leaf]);
  return true;
}

static Int value_of(Arena *arena, Expr e, int64_t *values) {
  Int value;
  check(expr_evaluate(arena, e, look_up, values, &value));
  return value;
}

static Int added_up(Arena *arena, const Nest *nest, uint32_t level, int64_t *values) {
  if (level == nest->depth)
    return value_of(arena, nest->term, values);
  Int sum = INT_ZERO;
  int64_t count = int_to_int64(value_of(arena, nest->counts[level], values));
  for (int64_t k = 0; k < count; k++) {
    values[FIRST_ITERATION + level] = k;
    sum = int_add(arena, sum, added_up(arena, nest, level + 1, values));
  }
  return sum;
}

// `a` is known to be positive. The closed form, if there is one, is checked on random values.
static Expr checked_sum(ExprPool *pool, const Nest *nest, Random *random, int runs) {
  Facts *facts = facts_new(pool, (LeafOracle){0});
  facts_assume(facts, parsed(pool, "a >= 1"));
  Expr sum = closed_form(facts, nest, 0);
  for (int run = 0; sum && run < runs; run++) {
    int64_t values[LEAF_COUNT] = {0, random_between(random, -2, 9), random_between(random, -3, 12),
                                  random_between(random, 1, 5)};
    Int claimed = value_of(pool->arena, sum, values);
    if (!int_equal(claimed, added_up(pool->arena, nest, 0, values)))
      cr_assert_fail("%s, summed %s times within %s, is not %s for n, m, a = %d, %d, %d",
                     printed(expr_print, pool, nest->term),
                     printed(expr_print, pool, nest->counts[nest->depth - 1]),
                     printed(expr_print, pool, nest->counts[0]), printed(expr_print, pool, sum),
                     (int)values[1], (int)values[2], (int)values[3]);
  }
  return sum;
}

// The counts of a nest, which are clamped at 0, and a short way to say how often its body runs.
static const struct {
  const char *counts[4];
  const char *total, *growth;
} NESTS[] = {
    {{"n", "m"}, "max(0, n)*max(0, m)", "O(n*m)"},
    {{"n", "i"}, "n > 0 ? n*(n-1)/2 : 0", "O(n^2)"},
    {{"n", "i + 1"}, "n > 0 ? n*(n+1)/2 : 0", "O(n^2)"},
    {{"n", "n - i - 1"}, "n > 0 ? n*(n-1)/2 : 0", "O(n^2)"},
    {{"n - 1", "n - i - 1"}, "n >= 2 ? n*(n-1)/2 : 0", "O(n^2)"},
    {{"n", "i", "j"}, "n > 0 ? n*(n-1)*(n-2)/6 : 0", "O(n^3)"},
    {{"n", "n - i - 1", "n - i - j - 2"}, "n > 0 ? n*(n-1)*(n-2)/6 : 0", "O(n^3)"},
    {{"n", "n - i - 1", "n - i - 1"}, "n > 0 ? n*(n-1)*(2*n-1)/6 : 0", "O(n^3)"},
    {{"n", "i", "j", "k"}, "n > 0 ? n*(n-1)*(n-2)*(n-3)/24 : 0", "O(n^4)"},
    {{"n", "i*i"}, "n > 0 ? n*(n-1)*(2*n-1)/6 : 0", "O(n^3)"},
    {{"n", "m - i"}, "n > 0 && m > 0 ? min(n, m)*(2*m - min(n, m) + 1)/2 : 0", "O(m*min(m, n))"},
    {{"n", "min(i, m)"},
     "n > 0 && m > 0 ? n*m + min(n, m)*(min(n, m)-1)/2 - m*min(n, m) : 0",
     "O(n*m)"},
    {{"n", "i > 0 ? i - 1 : 0"}, "n > 0 ? (n-1)*(n-2)/2 : 0", "O(n^2)"},
    {{"n", "i == m ? 0 : a"}, "max(0, n*a + (m >= 0 && m < n ? -a : 0))", "O(n*a)"},
    {{"n", "min(n, i + 3) - max(0, i - 2)"}, "n > 0 ? (n >= 3 ? 5*n - 6 : n^2) : 0", "O(n)"},
    {{"ceil(n / 16)", "min(16, n - 16*i)"}, "max(0, n)", "O(n)"},
    {{"ceil(n / 4)", "min(4*i + 4, n) - 4*i"}, "max(0, n)", "O(n)"},
    {{"m", "min(4, n - 4*i)"}, "max(0, min(n, 4*m))", "O(min(m, n))"},
    {{"ceil(n / a)", "min(a, n - a*i)"}, "max(0, n)", "O(n)"},
    {{"ceil(n / 4)", "ceil(m / 4)", "min(4*i + 4, n) - 4*i", "min(4*j + 4, m) - 4*j"},
     "max(0, m > 0 ? n*m : 0)",
     "O(n*m)"},
    {{"n", "ceil(i / 2)"}, "n > 0 ? ceil(n / 2)*(n - ceil(n / 2)) : 0", "O(n^2)"},
    {{"n", "ceil((n - i) / 3)"}, "n > 0 ? ceil(n / 3)*(2*n - 3*ceil(n / 3) + 3)/2 : 0", "O(n^2)"},
    {{"n", "ceil((n - i) / a)"},
     "n > 0 ? -floor(-n / a)*(2*n + a + a*floor(-n / a))/2 : 0",
     "O(n^2/a + n + a)"},
    {{"n", "floor(i / a)"},
     "n > 0 ? floor(n / a)*(2*n - a - a*floor(n / a))/2 : 0",
     "O(n^2/a + n)"},
    {{"n", "floor(2*i / 3)"},
     "n > 0 ? floor(n / 3)^2 + floor((n + 1) / 3)^2 + ceil(n / 3)^2 - ceil(n / 3) - floor((n + 1) "
     "/ 3) : 0",
     "O(n^2)"},
    {{"n", "i mod 4"}, "n > 0 ? 6*floor(n / 4) + (n mod 4)*((n mod 4)-1)/2 : 0", "O(n)"},
    {{"n", "i mod 3 == 0 ? a : 0"}, "max(0, ceil(n / 3)*a)", "O(n*a)"},
    {{"n", "ceil(i / 2)", "j"},
     "n > 0 ? ceil(n / 2)*(ceil(n / 2) - 1)*(3*n - 4*ceil(n / 2) - 1)/6 : 0",
     "O(n^3)"},
    {{"n", "2^i"}, "2^n - 1", "O(2^n)"},
    {{"n", "2^(n - i)"}, "2*2^n - 2", "O(2^n)"},
    {{"n", "i", "3^j"}, "n > 0 ? floor((3^n - 2*n - 1) / 4) : 0", "O(3^n)"},
    {{"n", "2^i", "j"}, "n > 0 ? floor((4^n - 3*2^n + 2) / 6) : 0", "O(4^n)"},
    {{"n", "m - 2^i"},
     "n > 0 ? m*min(n, log2(2*m)) - 2^min(n, log2(2*m)) + 1 : 0",
     "O(m*min(n, log(m)))"},
    {{"n", "min(m, 3*2^i)"},
     "n > 0 ? max(0, m)*(n - min(n, log2(2*floor(m / 3)))) + 3*2^min(n, log2(2*floor(m / 3))) - 3 "
     ": 0",
     "O(n*m)"},
    {{"n > 1 ? log2(n - 1) + 1 : 0", "2^i"}, "n >= 2 ? 2*2^log2(n - 1) - 1 : 0", "O(n)"},
    {{"n > 1 ? log2(n - 1) + 1 : 0", "n"},
     "max(0, n)*(n >= 2 ? log2(n - 1) + 1 : 0)",
     "O(n*log(n))"},
    {{"n > 0 ? log2(n) + 1 : 0", "floor(n / 2^i)"}, "n > 0 ? 2*n - popcount(n) : 0", "O(n)"},
    {{"n", "i > 0 ? log2(i) + 1 : 0"},
     "n > 0 ? n*(log2(n)+1) - 2*2^log2(n) + 1 : 0",
     "O(n*log(n))"},
    {{"n", "log2(n - i)"}, "n > 0 ? (n+1)*log2(n + 1) - 2*2^log2(n + 1) + 2 : 0", "O(n*log(n))"},
    {{"n < 0 ? 0 : n == 0 ? 0 : log2(n) + 1", "floor(n / 2^i)"},
     "n > 0 ? 2*n - popcount(n) : 0",
     "O(n)"},
    {{"n", "isqrt(i)"},
     "n > 0 ? isqrt(n)*(6*n - 3*isqrt(n) - 2*isqrt(n)^2 - 1)/6 : 0",
     "O(n*sqrt(n))"},
};

static Expr clamped(ExprPool *pool, const char *count) {
  return expr_max(pool, pool->zero, parsed(pool, count));
}

Test(sum, everyday_nests_have_short_totals) {
  TEST_ARENA(arena);
  enum { SLACK = 8 }; // characters, for other spellings
  Random random = {1};
  for (size_t i = 0; i < countof(NESTS); i++) {
    ExprPool *pool = expr_pool_new(arena);
    Nest nest = {0};
    for (; nest.depth < 3 && NESTS[i].counts[nest.depth + 1]; nest.depth++)
      nest.counts[nest.depth] = clamped(pool, NESTS[i].counts[nest.depth]);
    nest.term = clamped(pool, NESTS[i].counts[nest.depth]);
    Expr sum = checked_sum(pool, &nest, &random, 40);
    cr_assert(sum, "no total like %s", NESTS[i].total);
    const char *text = printed(expr_print, pool, sum);
    cr_expect(strlen(text) <= strlen(NESTS[i].total) + SLACK, "%s for %s", text, NESTS[i].total);
    cr_expect_str_eq(printed(growth_print, pool, sum), NESTS[i].growth, "%s for %s",
                     printed(growth_print, pool, sum), text);
  }
}

// Over the symbols and the first `depth` iterations.
static Expr random_line(ExprPool *pool, Random *random, uint32_t depth) {
  Expr line = expr_int(pool, random_between(random, -3, 3));
  if (random_between(random, 0, 1))
    line = expr_add(pool, line, leaf_numbered(pool, random_between(random, 1, 3)));
  for (uint32_t level = 0; level < depth; level++)
    line = expr_add_scaled(pool, line, int_of(random_between(random, -2, 2)),
                           leaf_numbered(pool, FIRST_ITERATION + level));
  return line;
}

static Expr random_term(ExprPool *pool, Random *random, uint32_t depth, int height) {
  Expr line = random_line(pool, random, depth);
  if (!height)
    return line;
  Expr x = random_term(pool, random, depth, height - 1);
  Expr y = random_term(pool, random, depth, (int)random_between(random, 0, height - 1));
  Expr small = expr_int(pool, random_between(random, 2, 4));
  switch (random_between(random, 0, 12)) {
  case 0:
    return expr_add(pool, x, y);
  case 1:
    return expr_mul(pool, x, y);
  case 2:
    return expr_min(pool, x, y);
  case 3:
    return expr_max(pool, x, y);
  case 4:
    return expr_select(pool, expr_le(pool, pool->zero, line), x, y);
  case 5:
    return expr_select(pool, expr_eq(pool, pool->zero, line), x, y);
  case 6:
    return expr_select(pool, expr_eq(pool, pool->one, expr_mod(pool, line, small)), x, y);
  case 7:
    return expr_floordiv(pool, x, random_between(random, 0, 3) ? small : leaf_numbered(pool, 3));
  case 8:
    return expr_mod(pool, x, small);
  case 9:
    return expr_truncdiv(pool, x, small);
  case 10:
    return expr_mul(pool, y, expr_binary(pool, EXPR_POW, small, line));
  case 11:
    return expr_binary(pool, EXPR_ILOG, x, small);
  default:
    return expr_unary(pool, EXPR_ISQRT, x);
  }
}

// Returns the percentage of the nests that have a closed form.
static int check_random_nests(uint32_t depth, int height, uint64_t count) {
  TEST_ARENA(arena);
  Random random = {depth * 10 + height};
  volatile uint64_t solved = 0;
  for (uint64_t trial = 0; trial < count; trial++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    Nest nest = {.depth = depth, .term = random_term(pool, &random, depth, height)};
    nest.counts[0] = clamped(pool, "n");
    for (uint32_t level = 1; level < depth; level++)
      nest.counts[level] = expr_max(pool, pool->zero, random_line(pool, &random, level));
    solved += checked_sum(pool, &nest, &random, 8) != NULL;
  }
  return (int)(100 * solved / count);
}

Test(sum, random_terms_of_one_loop) {
  cr_assert_gt(check_random_nests(1, 1, test_rounds(1000)), 85);
  cr_assert_gt(check_random_nests(1, 2, test_rounds(500)), 70);
}

Test(sum, random_nests) {
  cr_assert_gt(check_random_nests(2, 1, test_rounds(300)), 70);
  cr_assert_gt(check_random_nests(3, 0, test_rounds(50)), 80);
}
