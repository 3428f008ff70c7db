// z3 reads the scripts, and must find the values that evaluation does.
#include "expr/rewrite.h"
#include "expr/text/smt.h"
#include "support/command.h"
#include "support/formulas.h"

// Names that SMT-LIB has taken, or cannot spell, and one that several leaves share.
static LeafName awkward_name(void *context, Expr leaf) {
  static const char *const names[] = {"div", "result", "a|b\\", "x", "x", "scev.max", "(", "\n"};
  (void)context;
  return (LeafName){str_from(names[leaf->leaf % countof(names)]), (Reading)(leaf->leaf % 3)};
}

static void put_number(Text *out, Int value) {
  text_put(out, int_sign(value) < 0 ? "(- " : "(+ 0 ");
  int_print(out, int_abs(out->arena, value));
  text_char(out, ')');
}

static void assert_value(SmtScript *script, const char *name, Expr e, Int value, bool is_denied) {
  Text *out = script->out;
  smt_define(script, str_from(name), e);
  text_format(out, "(assert (%s %s ", is_denied ? "distinct" : "=", name);
  if (e->width == 1)
    text_put(out, int_sign(value) ? "true" : "false");
  else
    put_number(out, value);
  text_put(out, "))\n");
}

// With its leaves fixed, the script must be satisfiable, but not with another result.
static bool add_question(Text *out, ExprPool *pool, Expr e, const Point *point) {
  Int expected;
  if (!value_at(pool->arena, e, point, &expected) || int_bit_length(expected) > 200)
    return false;
  SmtScript script = {pool, awkward_name, .out = out};
  ExprVec leaves = {0};
  expr_collect_leaves(pool, e, &leaves);
  text_put(out, "(push)\n");
  vec_each (leaf, &leaves) {
    Expr number = (*leaf)->width ? expr_lift(pool, *leaf, UNSIGNED) : *leaf;
    Text name = {.arena = pool->arena};
    text_format(&name, "leaf%u", (*leaf)->leaf);
    Int value;
    cr_assert(value_at(pool->arena, number, point, &value));
    assert_value(&script, text_str(&name).at, number, value, false);
  }
  text_put(out, "(check-sat)\n");
  assert_value(&script, "answer", e, expected, true);
  text_put(out, "(check-sat-using (then simplify solve-eqs simplify smt))\n(pop)\n");
  return true;
}

static void expect_agreement(Arena *arena, Text *questions, uint32_t count) {
  Text script = {.arena = arena}, expected = {.arena = arena};
  smt_prelude(&script, UINT32_MAX);
  text_add(&script, text_str(questions));
  for (uint32_t i = 0; i < count; i++)
    text_put(&expected, "sat\nunsat\n");
  CommandResult z3 = run_command(arena, "z3 -T:60 -in", text_str(&script).at);
  if (z3.status == 127)
    cr_skip_test("z3 is not installed");
  cr_expect(count > 0);
  cr_expect_str_eq(z3.out, text_str(&expected).at);
}

Test(smt, each_operation_means_what_it_does_here) {
  static const char *const formulas[] = {"floor(a / b)",
                                         "a mod b",
                                         "trunc(a / b)",
                                         "min(a, b, 1)",
                                         "max(a, b, -1)",
                                         "a*b*(a - 3)",
                                         "a^b",
                                         "log(a, b)",
                                         "isqrt(5*a)",
                                         "popcount(a)",
                                         "cttz(4*a)",
                                         "a & b",
                                         "a | b",
                                         "xor(a, b)",
                                         "binomial(a, 3)",
                                         "a < b ? a : 2",
                                         "a == 0 || a != b && b > 1"};
  static const int64_t pairs[][2] = {{7, 2}, {-7, 2}, {7, -2}, {-7, -3}, {5, 0}, {0, 3}};
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Text questions = {.arena = arena};
  uint32_t count = 0;
  for (size_t i = 0; i < countof(formulas); i++)
    for (size_t j = 0; j < countof(pairs); j++) {
      Point point = {{INT_ZERO, int_of(pairs[j][0]), int_of(pairs[j][1])}};
      count += add_question(&questions, pool, formula(pool, formulas[i]), &point);
    }
  expect_agreement(arena, &questions, count);
}

Test(smt, random_formulas_keep_their_values) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Random random = {1};
  Text questions = {.arena = arena};
  uint32_t count = 0;
  while (count < 60) {
    Expr e = (count % 4 ? random_formula : random_condition)(&random, pool, 3);
    Point point = random_point(&random, arena);
    count += !expr_has_kind(e, EXPR_POW) && add_question(&questions, pool, e, &point);
  }
  expect_agreement(arena, &questions, count);
}
