// Formulas read as a person would write them, and mean what the expression does.
#include "support/formulas.h"

typedef struct {
  const char *input, *printed; // NULL if it is printed as the input is
} Case;

static void expect_printed(const Case *cases, size_t count, Notation notation) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  for (const Case *c = cases; c < cases + count; c++) {
    const char *text = formula_text(pool, formula(pool, c->input), notation);
    cr_expect_str_eq(text, c->printed ? c->printed : c->input, "%s gave %s", c->input, text);
  }
}

Test(print, sums_start_with_what_is_positive) {
  static const Case cases[] = {
      {"-1 + n", "n - 1"},
      {"1 - a + b", "b - a + 1"},
      {"10 - i", NULL},
      {"-i - 1", NULL},
      {"-2*i", NULL},
      {"max(n, 0)", "max(0, n)"},
      {"min(8, n)", "min(n, 8)"},
      {"2*max(0, n) + 1", NULL},
      {"max(-x, x)", "abs(x)"},
      {"a < b ? b - a : a - b", "abs(a - b)"},
      {"s->len - %5", NULL},
  };
  expect_printed(cases, countof(cases), NOTATION_PLAIN);
}

Test(print, quotients_round_whichever_way_is_shorter) {
  static const Case cases[] = {
      {"floor((b - a + 2) / 3)", "ceil((b - a) / 3)"},
      {"floor((n - 1) / 4) + 1", "ceil(n / 4)"},
      {"floor((n - 2) / 4)", NULL},
      {"floor((b - a) / 3) + 1", NULL},
      {"ceil((n - k*k + 1) / k)", "ceil((n - k^2 + 1) / k)"},
      {"-floor(-n / s)", "ceil(n / s)"},
      {"ceil((b - a) / s)", NULL},
      {"floor((n - 1) / s) + 1", NULL},
      {"max(0, ceil((b - a) / 3))", NULL},
      {"n - 4*floor(n / 4)", NULL},
      {"n / (2*s)", "trunc(n / (2*s))"},
      {"n mod 4 + 1", "(n mod 4) + 1"},
      {"(-n) mod 4", NULL},
      {"(n + 1) % 4", NULL},
      {"a - 2*(n % s)", NULL},
      {"n % 4 == m", NULL},
  };
  expect_printed(cases, countof(cases), NOTATION_PLAIN);
}

Test(print, polynomials_are_factored_where_that_is_shorter) {
  static const Case cases[] = {
      {"binomial(n, 2)", "n*(n-1)/2"},
      {"binomial(n, 2) + n", "n*(n+1)/2"},
      {"binomial(n, 3)", "n*(n-1)*(n-2)/6"},
      {"2*binomial(n, 3) + 3*binomial(n, 2) + n", "n*(n+1)*(2*n+1)/6"},
      {"binomial(b - a, 2) + b - a", "(b-a)*(b-a+1)/2"},
      {"m*binomial(n, 2) + x + 1", "m*n*(n-1)/2 + x + 1"},
      {"(m - 10) * (n - 20)", "(m-10)*(n-20)"},
      {"k * k", "k^2"},
      {"x - 2*binomial(n, 2) - n + 1", "x - n^2 + 1"},
      {"x - 2*binomial(n - 2, 2) - 5*n + 7", "x - n^2 + 1"},
      {"n*(n-1)/2 + n", "n*(n+1)/2"},
      {"n*n/2", "trunc(n^2 / 2)"},
      {"n*n + 1", "n^2 + 1"},
      {"m*n*n", "m*n^2"},
      {"x - binomial(k, 2)", "x - k*(k-1)/2"},
      {"binomial(n, 20)", NULL},
  };
  expect_printed(cases, countof(cases), NOTATION_PLAIN);
}

Test(print, conditions) {
  static const Case cases[] = {
      {"n - i - 1 >= 0", "i < n"},
      {"n >= 1", "n > 0"},
      {"n >= 4", NULL},
      {"n <= 9", "n < 10"},
      {"n < 0", NULL},
      {"i + 4 <= n", NULL},
      {"i <= n + 4", NULL},
      {"u != 4294967295", NULL},
      {"n mod 4 == 0", "n % 4 == 0"},
      {"n mod 4 == 1", NULL},
      {"b == a + 1", NULL},
      {"a > 0 && b > 0", NULL},
      {"(x & 5) != 0", NULL},
      {"a == 0 ? x : n + 1", NULL},
      {"!f", NULL},
      {"f ? a : b", "!f ? b : a"},
      {"1 < 2", "true"},
  };
  expect_printed(cases, countof(cases), NOTATION_PLAIN);
}

Test(print, machine_integers_are_bare_in_their_natural_reading) {
  static const Case cases[] = {
      {"p + u", NULL},
      {"unsigned(p)", NULL},
      {"signed(u)", NULL},
      {"unsigned(w)", "w"},
      {"signed(w)", "w"},
      {"signed(w) - unsigned(w)", "w - unsigned(w)"},
      {"uint32(p - 1)", "(p - 1) mod 2^32"},
      {"int32(p + 1)", NULL},
      {"unsigned(p) != 0", "p != 0"},
      {"signed(u) == -1", "u == 4294967295"},
      {"signed(v) != signed(u)", "u != v"},
  };
  expect_printed(cases, countof(cases), NOTATION_PLAIN);
}

Test(print, powers_and_logarithms) {
  static const Case cases[] = {
      {"18446744073709551616", "2^64"},
      {"0xffffffffffffffff", "2^64 - 1"},
      {"65536", NULL},
      {"n < 2147483648", "n < 2^31"},
      {"1 << k", "2^k"},
      {"log(n, 2) + 1", "log2(n) + 1"},
      {"log(n, 10)", NULL},
      {"isqrt(n)", NULL},
  };
  expect_printed(cases, countof(cases), NOTATION_PLAIN);
}

Test(print, recurrences) {
  static const Case cases[] = {
      {"a + b*k", "{a,+,b}<k>"},
      {"k*k", "{0,+,1,+,2}<k>"},
      {"n*k + l", "{{0,+,n}<k>,+,1}<l>"},
      {"k*k*floor(k / 2)", "{0,+,1}<k>^2*floor({0,+,1}<k> / 2)"},
      {"max(0, n - k)", "max(0, {n,+,-1}<k>)"},
  };
  expect_printed(cases, countof(cases), NOTATION_RECURRENCES);
}

Test(print, notation_of_llvm) {
  static const Case cases[] = {
      {"max(0, %5)", "(0 smax %5)"},
      {"max(1, u) - 1", "(-1 + (1 umax u))"},
      {"floor(u / 4)", "(u /u 4)"},
      {"floor(p / 4)", "(p floordiv 4)"},
      {"b - a + 4*k", "{((-1 * a) + b),+,4}<k>"},
      {"uint32(p - 1)", "(zext i32 (-1 + p) to i64)"},
  };
  expect_printed(cases, countof(cases), NOTATION_LLVM);
}

Test(print, the_text_grows_as_the_dag_does) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr n = formula(pool, "n"), e = formula(pool, "a");
  for (int i = 0; i < 120; i++)
    e = expr_add(pool, expr_floordiv(pool, expr_plus(pool, e, i), n), expr_max(pool, e, n));
  const char *text = formula_text(pool, e, NOTATION_PLAIN);
  cr_assert(strstr(text, " where t1 = "));
  cr_assert_lt(strlen(text), 120 * 100);
  cr_assert_eq(formula(pool, text), e);
}

Test(print, the_deepest_expression_is_read_back) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr n = formula(pool, "n"), e = n;
  while (e->depth + 2 <= MAX_EXPR_DEPTH)
    e = expr_floordiv(pool, expr_plus(pool, e, 1), n);
  cr_assert_eq(formula(pool, formula_text(pool, e, NOTATION_PLAIN)), e);
}

Test(print, what_is_read_back_has_the_same_value) {
  TEST_ARENA(arena);
  Random random = {1};
  for (int round = 0; round < 6000; round++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    Expr e = (round % 4 ? random_formula : random_condition)(&random, pool, 2 + round % 7 / 2);
    const char *text = formula_text(pool, e, round % 5 < 3 ? NOTATION_PLAIN : round % 5 - 2);
    Expr read = formula(pool, text);
    for (int i = 0; read != e && i < 12; i++) {
      Point point = random_point(&random, arena);
      Int before, after;
      if (value_at(arena, e, &point, &before) && value_at(arena, read, &point, &after) &&
          !int_equal(before, after))
        cr_assert_fail("round %d: %s", round, text);
    }
  }
}
