// Expansions against the values of their expressions, and expressions against their parts.
#include "api/code.h"
#include "api/context.h"
#include "expr/rewrite.h"
#include "support/formulas.h"

// A context in which the leaves of support/formulas.h have names.
static scev_context *new_context(void) {
  scev_context *context = scev_context_new();
  for (char name[] = "A"; *name < 'A' + FORMULA_LEAVES; ++*name)
    scev_expr_symbol(context, name);
  return context;
}

static Int symbol_bits(void *point, const scev_instruction *in, Int address) {
  (void)address;
  require(in->kind == SCEV_EMIT_SYMBOL, "kind %d without a function", in->kind);
  return ((const Point *)point)->of[expr_from_public(in->symbol)->leaf];
}

// Unbounded leaves get any value of a register, and often one at its ends.
static Point point_for(Random *random, Arena *arena, const ExprVec *leaves, unsigned width) {
  Point point = {0};
  vec_each (leaf, leaves) {
    uint32_t bits = (*leaf)->width ? (*leaf)->width : width;
    Int value = random_between(random, 0, 2) ? random_bits(random, arena, bits)
                                             : int_of(random_between(random, -5, 9));
    bool has_sign = (*leaf)->kind == EXPR_SYMBOL && !(*leaf)->width;
    point.of[(*leaf)->leaf] = int_wrap(arena, value, bits, has_sign);
  }
  return point;
}

// The number of instructions; 0 if it was refused for its size.
static uint32_t check_expansion(scev_context *context, Arena *arena, Random *random, Expr e,
                                unsigned registers, unsigned width) {
  Arena mark = *arena;
  Code code = {arena, .width = registers};
  scev_emitter emitter = code_emitter(&code);
  if (!scev_expr_expand(context, expr_to_public(e), width, &emitter)) {
    require(scev_context_error(context)->kind == SCEV_ERROR_LIMIT && !code.lines.count, "%s",
            scev_context_error(context)->message);
    return 0;
  }
  ExprVec leaves = {0};
  expr_collect_leaves(context->pool, e, &leaves);
  for (uint32_t run = 0; run < 4 + 3000 / (code.lines.count + 30); run++) {
    Point point = point_for(random, arena, &leaves, registers);
    Int expected, found = code_run(&code, arena, symbol_bits, &point);
    if (value_at(arena, e, &point, &expected))
      require(int_equal(found, int_wrap(arena, expected, width, UNSIGNED)),
              "%s in %u bits, with registers of %u, is %s and not %s",
              formula_text(context->pool, e, NOTATION_PLAIN), width, registers,
              int_text(arena, expected), int_text(arena, found));
  }
  arena_rewind(arena, &mark);
  return code.lines.count;
}

static const unsigned REGISTERS[] = {8, 16, 32, 64}, RESULTS[] = {1, 7, 32, 64, 65, 130};

Test(api_expand, every_kind_is_exact_at_every_width) {
  static const char *const formulas[] = {"a + 3*b - 2^70*c - 5",
                                         "a*b*p",
                                         "2*a - 2^7*b + 2^63*c",
                                         "floor(a / b)",
                                         "floor(a / 8)",
                                         "floor((a*b + c) / 7)",
                                         "floor(a*b / 2^70)",
                                         "ceil((b - a) / c)",
                                         "floor(a*b / (c*d))",
                                         "a mod b",
                                         "a*b mod 1000",
                                         "a / b",
                                         "(a - c) % b",
                                         "min(a, b, u)",
                                         "max(0, b - a)",
                                         "max(a*b, c, d - a)",
                                         "a < b ? c : u",
                                         "a + 1 <= b",
                                         "a - b + 1 == c",
                                         "a*b != c || p > 3 && a > 0",
                                         "binomial(a, 2)",
                                         "binomial(a + b, 3)",
                                         "binomial(k, 9)",
                                         "2^a",
                                         "3^k mod 2^64",
                                         "a^(w & 7)",
                                         "floor(a / 2^b)",
                                         "floor(u / 2^k)",
                                         "floor(a / 10^k)",
                                         "floor(a*b / 2^c)",
                                         "log2(a)",
                                         "log2(a*b)",
                                         "log(a, 10)",
                                         "log(a, b)",
                                         "isqrt(a)",
                                         "isqrt(a*b)",
                                         "popcount(a - b)",
                                         "cttz(a + b)",
                                         "gcd(a, b)",
                                         "gcd(a, 12)",
                                         "a & b | xor(c, u)",
                                         "int5(a)",
                                         "int32(a + b)",
                                         "int67(a*b)",
                                         "signed(f) + unsigned(p) - signed(u)",
                                         "-2^63",
                                         "{a,+,b,+,c}<k>"};
  TEST_ARENA(arena);
  Random random = {1};
  scev_context *context = new_context();
  for (size_t f = 0; f < countof(formulas); f++)
    for (size_t r = 0; r < countof(REGISTERS); r++)
      for (size_t w = (f + r) % 2; w < countof(RESULTS); w += 2)
        require(check_expansion(context, arena, &random, formula(context->pool, formulas[f]),
                                REGISTERS[r], RESULTS[w]),
                "%s: %s", formulas[f], scev_context_error(context)->message);
  scev_context_free(context);
}

Test(api_expand, random_expressions_are_exact) {
  TEST_ARENA(arena);
  uint64_t rounds = test_rounds(600), expanded = 0;
  for (uint64_t seed = 0; seed < rounds; seed++) {
    Random random = {seed};
    scev_context *context = new_context();
    Expr e =
        (seed % 5 ? random_formula : random_condition)(&random, context->pool, 1 + (int)(seed % 3));
    expanded += check_expansion(context, arena, &random, e, REGISTERS[seed / 3 % 4],
                                RESULTS[random_between(&random, 0, countof(RESULTS) - 1)]) != 0;
    scev_context_free(context);
  }
  cr_expect_gt(expanded, rounds * 9 / 10);
}

Test(api_expand, common_counts_are_short) {
  static const struct {
    const char *text;
    uint32_t most;
  } cases[] = {{"max(0, b - a)", 6},
               {"max(0, ceil((b - a) / 3))", 18},
               {"a < b", 4},
               {"floor((b - a) / 8)", 15}};
  TEST_ARENA(arena);
  scev_context *context = new_context();
  for (size_t i = 0; i < countof(cases); i++) {
    uint32_t count = check_expansion(context, arena, &(Random){i},
                                     formula(context->pool, cases[i].text), 64, 64);
    cr_expect(count && count <= cases[i].most, "%s takes %u", cases[i].text, count);
  }
  scev_context_free(context);
}

static void *give_up(void *user, const scev_instruction *instruction) {
  (void)instruction;
  ++*(int *)user;
  return NULL;
}

Test(api_expand, what_cannot_be_expanded_is_refused) {
  scev_context *context = scev_context_new();
  int calls = 0;
  scev_emitter emitter = {give_up, &calls, 64};
  const scev_expr *sum = scev_expr_parse(context, "a + b");
  cr_expect(!scev_expr_expand(context, scev_expr_parse(context, "floor(3^n / 7)"), 64, &emitter));
  cr_expect_eq(scev_context_error(context)->kind, SCEV_ERROR_LIMIT);
  cr_expect(!scev_expr_expand(context, sum, 0, &emitter));
  cr_expect(!scev_expr_expand(context, sum, 64, &(scev_emitter){give_up, &calls, 24}));
  cr_expect_eq(calls, 0);
  cr_expect(!scev_expr_expand(context, sum, 64, &emitter) && calls == 1);
  cr_expect(strstr(scev_context_error(context)->message, "gave up"));
  scev_context_free(context);
}

// ---- Taking expressions apart ----

typedef struct {
  scev_context *context;
  Arena *arena;
  const Point *point;
} Walk;

static Int constant_of(const Walk *walk, const scev_expr *e) {
  size_t count = scev_expr_to_words(walk->context, e, NULL, 0);
  uint64_t *words = arena_array(walk->arena, uint64_t, count);
  scev_expr_to_words(walk->context, e, words, count);
  require(scev_expr_is_condition(e) || scev_expr_from_words(walk->context, words, count) == e,
          "words differ");
  Int value = int_of((int64_t)words[count - 1]);
  while (--count)
    value = int_add(walk->arena, int_mul(walk->arena, value, int_pow2(walk->arena, 64)),
                    int_of_unsigned(words[count - 1]));
  return value;
}

static Int applied(Arena *arena, scev_kind kind, Int x, Int y) {
  static const ExprKind kinds[] = {
      [SCEV_EXPR_PRODUCT] = EXPR_PRODUCT,   [SCEV_EXPR_FLOORDIV] = EXPR_FLOORDIV,
      [SCEV_EXPR_TRUNCDIV] = EXPR_TRUNCDIV, [SCEV_EXPR_MOD] = EXPR_MOD,
      [SCEV_EXPR_MIN] = EXPR_MIN,           [SCEV_EXPR_MAX] = EXPR_MAX,
      [SCEV_EXPR_BINOMIAL] = EXPR_BINOMIAL, [SCEV_EXPR_POW] = EXPR_POW,
      [SCEV_EXPR_LOG] = EXPR_ILOG,          [SCEV_EXPR_GCD] = EXPR_GCD,
      [SCEV_EXPR_ISQRT] = EXPR_ISQRT,       [SCEV_EXPR_POPCOUNT] = EXPR_POPCOUNT,
      [SCEV_EXPR_CTTZ] = EXPR_CTTZ,         [SCEV_EXPR_BITAND] = EXPR_BITAND,
      [SCEV_EXPR_BITOR] = EXPR_BITOR,       [SCEV_EXPR_BITXOR] = EXPR_BITXOR,
      [SCEV_EXPR_ALL] = EXPR_MIN,           [SCEV_EXPR_ANY] = EXPR_MAX};
  switch (kind) {
  case SCEV_EXPR_SUM:
    return int_add(arena, x, y);
  case SCEV_EXPR_WRAP:
    return int_wrap(arena, x, (uint32_t)y.low, SIGNED);
  case SCEV_EXPR_NONNEGATIVE:
    return int_of(int_sign(x) >= 0);
  case SCEV_EXPR_ZERO:
  case SCEV_EXPR_NONZERO:
    return int_of(int_is(x, 0) == (kind == SCEV_EXPR_ZERO));
  default:
    return expr_apply(arena, kinds[kind], x, y, &x) ? x : POISON;
  }
}

// From kinds and operands alone. POISON if a power is too large.
static Int walked_value(const Walk *walk, const scev_expr *e) {
  scev_kind kind = scev_expr_kind(e);
  const scev_expr *operand = scev_expr_operand(walk->context, e, 0);
  if (kind == SCEV_EXPR_CONSTANT)
    return constant_of(walk, e);
  if (!operand) {
    Int bits = walk->point->of[*scev_expr_name(walk->context, e) - 'A' + 1];
    return kind == SCEV_EXPR_SIGNED ? int_wrap(walk->arena, bits, scev_expr_width(e), SIGNED)
                                    : bits;
  }
  Int x = walked_value(walk, operand);
  if (kind == SCEV_EXPR_SELECT && !is_poison(x))
    return walked_value(walk, scev_expr_operand(walk->context, e, int_is(x, 1) ? 1 : 2));
  size_t i = 1;
  for (; !is_poison(x) && (operand = scev_expr_operand(walk->context, e, i)); i++) {
    Int y = walked_value(walk, operand);
    x = is_poison(y) ? y : applied(walk->arena, kind, x, y);
  }
  return i > 1 || is_poison(x) ? x : applied(walk->arena, kind, x, INT_ZERO);
}

Test(api_expand, an_expression_is_what_its_kind_and_operands_say) {
  TEST_ARENA(arena);
  for (uint64_t seed = 0; seed < test_rounds(1000); seed++) {
    Random random = {seed};
    scev_context *context = new_context();
    Expr e = (seed % 5 ? random_formula : random_condition)(&random, context->pool, 3);
    Point point = random_point(&random, arena);
    Int expected, found = walked_value(&(Walk){context, arena, &point}, expr_to_public(e));
    if (!is_poison(found) && value_at(arena, e, &point, &expected))
      require(int_equal(found, expected), "%s", formula_text(context->pool, e, NOTATION_PLAIN));
    scev_context_free(context);
  }
}

static Expr without_width(Rewriter *rewriter, Expr e) {
  if (e->kind == EXPR_ITERATION)
    return context_iteration(rewriter->context, e->leaf % 2 ? STR("k") : STR("l"));
  return expr_is_lifted_symbol(e) ? expr_symbol(rewriter->pool, e->leaf, 0) : NULL;
}

Test(api_expand, text_reads_back_as_the_same_expression) {
  for (uint64_t seed = 0; seed < test_rounds(1500); seed++) {
    Random random = {seed};
    scev_context *context = new_context();
    Expr e =
        (seed % 5 ? random_formula : random_condition)(&random, context->pool, 1 + (int)(seed % 3));
    e = rewrite(&(Rewriter){context->pool, without_width, .context = context}, e);
    const char *text = scev_expr_text(context, expr_to_public(e));
    cr_expect(scev_expr_parse(context, text) == expr_to_public(e), "%s", text);
    scev_context_free(context);
  }
}
