// What formulas mean, and what is said of those that are wrong.
#include "support/formulas.h"

Test(parse, spellings_of_one_meaning) {
  static const char *const pairs[][2] = {
      {"1 + 2 * 3 ^ 2", "19"},
      {"-2^2", "-4"},
      {"2^3^2", "512"},
      {"10 - 4 - 3", "3"},
      {"-7 / 2", "-3"},
      {"-7 % 2", "-1"},
      {"-7 floordiv 2", "-4"},
      {"-7 ceildiv 2", "-3"},
      {"-7 mod 2", "1"},
      {"-7 >> 1", "-4"},
      {"~5 & 0xF | 1", "11"},
      {"(1 < 2) + 1", "2"},
      {"floor(-7 / 2) * ceil(7 / 2)", "-16"},
      {"floordiv(n, 2)", "floor(n / 2)"},
      {"n % 4 == 0", "n mod 4 == 0"},
      {"!(n % 4)", "n mod 4 == 0"},
      {"n % 4 == 1", "n >= 0 && n mod 4 == 1"},
      {"x & 1 == 0", "(x & 1) == 0"},
      {"a && b || c", "(a != 0 && b != 0) || c != 0"},
      {"a ? 1 : b ? 2 : 3", "a ? 1 : (b ? 2 : 3)"},
      {"int8(200) + uint8(-1)", "199"},
      {"max(1, 5, 3)", "5"},
      {"s->len-1", "s->len - 1"},
      {"n %5", "n % 5"},
      {"n /u + 1", "trunc(n / u) + 1"},
      {"{a,+,b}<nuw><nsw><k>", "a + b*k"},
      {"{ 0 , + , 1 , + , 2 }", "k*k"},
      {"{0,+,1} < n", "k < n"},
      {"(-1 + (1 smax %5))<nsw>", "max(1, %5) - 1"},
      {"(%5 /u 2)", "floor(%5 / 2)"},
      {"(sext i8 (1 + a) to i64)", "int8(a + 1)"},
      {"t2 * t1 where t1 = a + 1, t2 = t1 + 1", "(a + 1) * (a + 2)"},
      {"\xEF\xBB\xBF\ta +\r\n b\r\n", "a + b"},
  };
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  for (size_t i = 0; i < countof(pairs); i++)
    cr_expect_eq(formula(pool, pairs[i][0]), formula(pool, pairs[i][1]), "%s", pairs[i][0]);
}

Test(parse, errors_have_a_position_and_a_cause) {
  static const struct {
    const char *text;
    size_t position;
    const char *cause;
  } cases[] = {
      {"", 0, "expected a number"},
      {"a +", 3, "expected a number"},
      {"(a", 2, "expected ')'"},
      {"a)", 1, "closes nothing"},
      {"a\u22121", 1, "expected an operator"},
      {"a b", 2, "expected an operator"},
      {"a = 1", 2, "=="},
      {"a + zz", 4, "unknown name 'zz'"},
      {"sin(a)", 0, "unknown function 'sin'"},
      {"0 < a < 9", 6, "do not chain"},
      {"1.5", 0, "not an integer"},
      {"max(a)", 5, "expected ','"},
      {"floor(a / 2 + 1)", 15, "one quotient"},
      {"unsigned(a)", 10, "has a width"},
      {"{0,*,2}", 3, "expected '+'"},
      {"{0,+,1}<zz>", 0, "loop"},
      {"%\"a b", 1, "closing \""},
      {"binomial(a, b)", 10, "a constant"},
      {"t1 where t1 = 1, t1 = 2", 17, "not defined yet"},
  };
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  for (volatile size_t i = 0; i < countof(cases); i++) {
    expect_failure(arena, formula(pool, cases[i].text));
    const Failure *failure = arena->failure;
    cr_expect(failure->position == cases[i].position && strstr(failure->message, cases[i].cause),
              "%s: at %zu: %s", cases[i].text, failure->position, failure->message);
  }
}

Test(parse, nesting_is_limited) {
  static const char *const openers[] = {"(", "-", "!", "2^", "abs(", "a?", "a?a:", "{", "zext i8 "};
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  for (volatile size_t i = 0; i < countof(openers); i++) {
    Text text = {.arena = arena};
    for (int n = 0; n < 50000; n++)
      text_put(&text, openers[i]);
    expect_failure(arena, formula(pool, text_str(&text).at));
    cr_expect(strstr(arena->failure->message, "nested"), "%s", openers[i]);
  }
}

Test(parse, repeated_squaring_is_refused) {
  static const char *const starts[] = {"3", "n", "n + m + 1"};
  TEST_ARENA(arena);
  for (volatile size_t i = 0; i < countof(starts); i++) {
    Text text = {.arena = arena};
    text_format(&text, "t60 where t0 = %s", starts[i]);
    for (int n = 0; n < 60; n++)
      text_format(&text, ", t%d = t%d * t%d", n + 1, n, n);
    expect_failure(arena, formula(expr_pool_new(arena), text_str(&text).at));
    cr_expect_eq(arena->failure->kind, FAILURE_LIMIT);
  }
}
