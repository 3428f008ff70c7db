// Taking public expressions apart. A client sees only integers and conditions: a machine integer
// shows through its lift, and a coefficient as a factor.
#include "api/context.h"
#include "base/limits.h"
#include "expr/rewrite.h"

static bool is_multiple(Expr e) {
  return e->kind == EXPR_SUM && e->count == 1 && int_is(e->value, 0);
}

scev_kind scev_expr_kind(const scev_expr *expr) {
  static const scev_kind kinds[] = {
#define SAME(kind) [EXPR_##kind] = SCEV_EXPR_##kind
      SAME(SYMBOL),
      SAME(ITERATION),
      SAME(SUM),
      SAME(PRODUCT),
      SAME(FLOORDIV),
      SAME(MOD),
      SAME(TRUNCDIV),
      SAME(MIN),
      SAME(MAX),
      SAME(SELECT),
      SAME(BINOMIAL),
      SAME(POW),
      SAME(GCD),
      SAME(ISQRT),
      SAME(POPCOUNT),
      SAME(CTTZ),
      SAME(BITAND),
      SAME(BITOR),
      SAME(BITXOR),
      SAME(NONNEGATIVE),
      SAME(ZERO),
      SAME(NONZERO),
      SAME(ALL),
      SAME(ANY),
#undef SAME
      [EXPR_CONST] = SCEV_EXPR_CONSTANT,
      [EXPR_ZEXT] = SCEV_EXPR_UNSIGNED,
      [EXPR_SEXT] = SCEV_EXPR_SIGNED,
      [EXPR_ILOG] = SCEV_EXPR_LOG};
  Expr e = expr_from_public(expr);
  if (!e)
    return SCEV_EXPR_NONE;
  if (e->kind == EXPR_SEXT && !expr_is_lifted_symbol(e))
    return SCEV_EXPR_WRAP;
  return is_multiple(e) ? SCEV_EXPR_PRODUCT : kinds[e->kind];
}

bool scev_expr_is_condition(const scev_expr *expr) {
  return expr && expr_from_public(expr)->width;
}

static Expr sum_operand(ExprPool *pool, Expr e, size_t index) {
  if (is_multiple(e))
    return index > 1 ? NULL : index ? e->args[0] : expr_const(pool, e->coefficients[0]);
  if (!int_is(e->value, 0) && !index--)
    return expr_const(pool, e->value);
  return index < e->count ? expr_scale(pool, e->args[index], e->coefficients[index]) : NULL;
}

static Expr operand_of(ExprPool *pool, Expr e, size_t index) {
  if (expr_is_lifted_symbol(e))
    return NULL;
  if (e->kind == EXPR_SEXT)
    return index > 1 ? NULL : index ? expr_int(pool, e->args[0]->width) : e->args[0]->args[0];
  if (e->kind == EXPR_SUM)
    return sum_operand(pool, e, index);
  return index < e->count ? e->args[index] : NULL;
}

const scev_expr *scev_expr_operand(scev_context *context, const scev_expr *expr, size_t index) {
  if (!context || !expr)
    return NULL;
  API_GUARD(context, NULL);
  return expr_to_public(operand_of(context->pool, expr_from_public(expr), index));
}

// The leaf that `expr` is or lifts; or NULL.
static Expr leaf_of(const scev_expr *expr) {
  Expr e = expr_from_public(expr);
  return !e ? NULL : expr_is_lifted_symbol(e) ? e->args[0] : expr_is_leaf(e) ? e : NULL;
}

const char *scev_expr_name(scev_context *context, const scev_expr *expr) {
  return context && leaf_of(expr) ? context_leaf_name(context, leaf_of(expr)).at : NULL;
}

unsigned scev_expr_width(const scev_expr *expr) {
  return leaf_of(expr) ? leaf_of(expr)->width : 0;
}

const scev_expr *scev_expr_replace(scev_context *context, const scev_expr *expr,
                                   const scev_expr *symbol, const scev_expr *value) {
  if (!context || !expr || !symbol || !value)
    return NULL;
  API_GUARD(context, NULL);
  Expr leaf = leaf_of(symbol), by = expr_from_public(value);
  if (!leaf || by->width)
    context_refuse(context,
                   "only a symbol or an iteration can be replaced, and only by an integer");
  by = leaf->width ? expr_trunc(context->pool, by, leaf->width) : by;
  return expr_to_public(expr_replace(context->pool, expr_from_public(expr), leaf, by));
}

const scev_expr *scev_expr_from_words(scev_context *context, const uint64_t *words, size_t count) {
  if (!context || !words)
    return NULL;
  API_GUARD(context, NULL);
  if (count > MAX_NUMBER_BITS / 64)
    fail(&context->failure, FAILURE_LIMIT, NO_POSITION, "a constant may have at most %d bits",
         MAX_NUMBER_BITS);
  mpz_t number;
  mpz_init(number);
  mpz_import(number, count, -1, sizeof *words, 0, 0, words);
  Int bits = int_take(&context->scratch, number);
  return expr_to_public(
      expr_const(context->pool,
                 count ? int_wrap(&context->scratch, bits, 64 * (uint32_t)count, SIGNED) : bits));
}

static size_t write_words(Arena *arena, Int value, uint64_t *words, size_t count) {
  bool is_negative = int_is_negative(value);
  Int natural = is_negative ? int_sub(arena, int_of(-1), value) : value;
  size_t needed = int_bit_length(natural) / 64 + 1;
  uint64_t *all = arena_array(arena, uint64_t, needed);
  IntView view;
  mpz_export(all, NULL, -1, sizeof *all, 0, 0, int_view(&view, natural));
  for (size_t i = 0; words && i < count; i++)
    words[i] = (i < needed ? all[i] : 0) ^ (is_negative ? UINT64_MAX : 0);
  return needed;
}

size_t scev_expr_to_words(scev_context *context, const scev_expr *expr, uint64_t *words,
                          size_t count) {
  if (!context || scev_expr_kind(expr) != SCEV_EXPR_CONSTANT)
    return 0;
  API_GUARD(context, 0);
  return write_words(&context->scratch, expr_from_public(expr)->value, words, count);
}
