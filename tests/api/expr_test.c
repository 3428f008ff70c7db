// Expressions and the calculator through the public interface.
#include <criterion/criterion.h>
#include <scev/scev.h>
#include <stdio.h>

static scev_context *context;

static void open_context(void) {
  context = scev_context_new();
}

static void close_context(void) {
  scev_context_free(context);
}

TestSuite(api_expr, .init = open_context, .fini = close_context);

static void expect_result(const char *input, const char *expected) {
  const char *result = scev_calculate(context, input);
  cr_assert(result, "%s: %s", input, scev_context_error(context)->message);
  cr_expect_str_eq(result, expected, "%s gave %s", input, result);
}

static void expect_error(const char *input, unsigned line, unsigned column, const char *cause) {
  cr_assert_null(scev_calculate(context, input));
  const scev_error *error = scev_context_error(context);
  cr_expect(error->line == line && error->column == column && strstr(error->message, cause),
            "%s: %u:%u: %s", input, error->line, error->column, error->message);
}

Test(api_expr, built_and_parsed_expressions_are_the_same) {
  const scev_expr *n = scev_expr_symbol(context, "n"), *four = scev_expr_int(context, 4);
  const scev_expr *tiles = scev_expr_binary(context, SCEV_CEILDIV, n, four);
  cr_expect_eq(tiles, scev_expr_parse(context, "floor((n + 3) / 4)"));
  cr_expect_str_eq(scev_expr_text(context, tiles), "ceil(n / 4)");
  int64_t value = 0;
  cr_expect_not(scev_expr_to_int64(tiles, &value));
  cr_assert(scev_expr_to_int64(scev_expr_substitute(context, tiles, "n", scev_expr_int(context, 9)),
                               &value));
  cr_expect_eq(value, 3);
}

Test(api_expr, a_value_may_be_called_where) {
  expect_result("where mod 4 + t1 where t1 = where", "where + (where mod 4)");
}

Test(api_expr, a_failure_passes_along_a_chain_of_calls) {
  const scev_expr *n = scev_expr_symbol(context, "n");
  const scev_expr *wrong = scev_expr_binary(context, SCEV_AND, n, n);
  cr_expect_null(scev_expr_text(context, scev_expr_simplify(context, wrong)));
  cr_expect(strstr(scev_context_error(context)->message, "two conditions"));
  cr_expect_null(scev_expr_binary(context, (scev_operator)99, n, n));
}

Test(api_expr, the_calculator_answers_in_the_notation_of_its_input) {
  expect_result("x - 8 * floor(x / 8)", "x mod 8");
  expect_result("x / 96 * 96 + x % 96", "x");
  expect_result("{0,+,1}<%l> * {1,+,1}<%l>", "{0,+,2,+,2}<%l>");
  expect_result("max(0, {0,+,2})", "{0,+,2}<loop>");
  expect_result(" affine_map<(i) -> ((i floordiv 4) floordiv 8)>\n",
                "affine_map<(d0) -> (d0 floordiv 32)>");
  expect_result("affine_set<(i) : (i * 2 == 1)>", "affine_set<(d0) : (1 == 0)>");
}

Test(api_expr, assumptions_and_bindings_go_by_name) {
  scev_assume(context, scev_expr_parse(context, "n > 0 && n % 4 == 0 && 0 <= j && j < tile"));
  scev_bind(context, "tile", scev_expr_int(context, 8));
  scev_bind(context, "%l", scev_expr_int(context, 10));
  expect_result("max(0, 4 * ceil(n / 4))", "n");
  expect_result("{0,+,1,+,1}<%l>", "55");
  expect_result("affine_map<(i, j)[tile] -> ((i * tile + j) floordiv 32)>",
                "affine_map<(d0, d1)[s0] -> (d0 floordiv 4)>");
  scev_bind(context, "n", scev_expr_int(context, 6));
  expect_error("n", 0, 0, "contradict");
}

Test(api_expr, errors_have_lines_and_columns) {
  expect_error("1 +\n * 2", 2, 2, "expected a number");
  expect_error("affine_map<(i) -> (i * i)>", 1, 22, "not affine");
  expect_error("affine_map<(i) -> (i)> + 1", 1, 24, "nothing after");
}

Test(api_expr, an_answer_is_made_once) {
  const char *map = "affine_map<(i, j) -> ((i * 8 + j) floordiv 32)>";
  const scev_expr *e = scev_expr_parse(context, "max(0, n) + x mod 4");
  cr_expect_eq(scev_calculate(context, map), scev_calculate(context, map));
  cr_expect_eq(scev_expr_text(context, e), scev_expr_text(context, e));
  cr_expect_eq(scev_expr_dot(context, e), scev_expr_dot(context, e));
  cr_expect_eq(scev_expr_smt(context, e), scev_expr_smt(context, e));
  cr_expect_eq(scev_expr_simplify(context, e), e);
}

Test(api_expr, an_answer_follows_what_is_assumed_and_bound_later) {
  const scev_expr *e = scev_expr_parse(context, "max(0, n)");
  expect_result("max(0, n)", "max(0, n)");
  cr_expect_eq(scev_expr_simplify(context, e), e);
  scev_assume(context, scev_expr_parse(context, "n > 0"));
  expect_result("max(0, n)", "n");
  for (int n = 1; n < 4; n++) {
    scev_bind(context, "n", scev_expr_int(context, n));
    cr_expect_eq(scev_expr_simplify(context, e), scev_expr_int(context, n));
  }
}

Test(api_expr, a_formula_that_multiplies_out_without_end_is_refused) {
  char text[4096] = "1";
  for (int k = 0; k < 60; k++)
    sprintf(text + strlen(text), " + binomial({a%d,+,1}<p> + {0,+,1}<q>, 20)^2", k);
  cr_assert_null(scev_calculate(context, text));
  cr_expect_eq(scev_context_error(context)->kind, SCEV_ERROR_LIMIT);
  expect_result("x + x", "2*x");
}

Test(api_expr, python_operators_and_common_divisors) {
  expect_result("(2**3 + 1) // 2", "4");
  expect_result("-7 // 2 + -2**2 + 2**3**2", "504");
  expect_result("n // 4 * 4 + n mod 4", "n");
  expect_result("gcd(12, -18, 40)", "2");
  expect_result("gcd(n, n + 1) + gcd(2*n + 1, 4*n)", "2");
  expect_result("gcd(6*n, -4)", "2*gcd(n, 2)");
  expect_result("gcd(n, 0)", "abs(n)");
  expect_result("n mod gcd(n, m)", "0");
  scev_assume(context, scev_expr_parse(context, "n % 8 == 0 && m > 0"));
  expect_result("gcd(n, 4)", "4");
  expect_result("gcd(n, m) <= m", "true");
}

static int64_t value_with(const scev_expr *e, int64_t a, int64_t b) {
  int64_t value;
  e = scev_expr_substitute(context, e, "a", scev_expr_int(context, a));
  cr_assert(
      scev_expr_to_int64(scev_expr_substitute(context, e, "b", scev_expr_int(context, b)), &value));
  return value;
}

Test(api_expr, a_sum_is_what_its_terms_add_up_to) {
  static const char *const terms[] = {"i^2",    "a*i - b",           "min(i, 3)",
                                      "abs(i)", "i mod 3",           "i // 2",
                                      "2^i",    "sum(i*j, j, 1, i)", "sum(i, i, 0, i)"};
  for (size_t t = 0; t < sizeof terms / sizeof *terms; t++) {
    char text[80];
    sprintf(text, "sum(%s, i, a, b)", terms[t]);
    const scev_expr *term = scev_expr_parse(context, terms[t]);
    const scev_expr *sum = scev_expr_parse(context, scev_calculate(context, text));
    cr_assert(sum, "%s: %s", text, scev_context_error(context)->message);
    for (int a = -4; a <= 4; a++)
      for (int64_t b = -6, total = 0; b <= 6; b++, total = 0) {
        for (int i = a; i <= b; i++)
          total +=
              value_with(scev_expr_substitute(context, term, "i", scev_expr_int(context, i)), a, b);
        cr_assert_eq(value_with(sum, a, b), total, "%s from %d to %d", text, a, (int)b);
      }
  }
}

Test(api_expr, a_sum_binds_its_own_name_and_uses_what_is_known_of_others) {
  expect_error("1 + sum(n // i, i, 1, n)", 1, 5, "no closed form");
  expect_error("sum(i)", 1, 6, "two bounds");
  expect_error("sum(i, 2, 1, n)", 1, 8, "the name");
  scev_assume(context, scev_expr_parse(context, "n >= 0 && i == 9"));
  expect_result("sum(i^2, i, 1, n) + i", "n*(n+1)*(2*n+1)/6 + 9");
  scev_bind(context, "n", scev_expr_int(context, 1000));
  expect_result("sum(n // i, i, 1, n)", "7069");
}

Test(api_expr, a_name_may_stand_for_an_expression) {
  scev_define(context, "%l", scev_expr_parse(context, "m"));
  expect_result("{0,+,1,+,1}<%l>", "m*(m+1)/2");
  scev_define(context, "n", scev_expr_parse(context, "n + c"));
  scev_define(context, "c", scev_expr_int(context, 1));
  expect_result("n + sum(n, i, 1, 2)", "3*n + 3");
  expect_result("affine_map<(i)[n] -> (i + n - 1)>", "affine_map<(d0)[s0] -> (d0 + s0)>");
  scev_define(context, "n", scev_expr_parse(context, "i"));
  expect_error("affine_map<(i)[n] -> (i * n)>", 0, 0, "not affine");
  expect_error("affine_map<()[n] -> (n)>", 0, 0, "does not fit");
}
