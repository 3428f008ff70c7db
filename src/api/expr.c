// Building, reading and writing public expressions.
#include "api/context.h"
#include "expr/rewrite.h"
#include "expr/text/exact.h"
#include "expr/text/parse.h"
#include "sums/sum.h"

const scev_expr *scev_expr_int(scev_context *context, int64_t value) {
  if (!context)
    return NULL;
  API_GUARD(context, NULL);
  return expr_to_public(expr_int(context->pool, value));
}

const scev_expr *scev_expr_symbol(scev_context *context, const char *name) {
  if (!context || !name)
    return NULL;
  API_GUARD(context, NULL);
  if (!*name)
    context_refuse(context, "a symbol needs a name");
  return expr_to_public(context_symbol(context, str_from(name), 0));
}

const scev_expr *scev_expr_binary(scev_context *context, scev_operator op, const scev_expr *left,
                                  const scev_expr *right) {
  static Expr (*const operations[])(ExprPool *, Expr, Expr) = {
      [SCEV_ADD] = expr_add,         [SCEV_SUB] = expr_sub,
      [SCEV_MUL] = expr_mul,         [SCEV_FLOORDIV] = expr_floordiv,
      [SCEV_CEILDIV] = expr_ceildiv, [SCEV_MOD] = expr_mod,
      [SCEV_MIN] = expr_min,         [SCEV_MAX] = expr_max,
      [SCEV_EQ] = expr_eq,           [SCEV_NE] = expr_ne,
      [SCEV_LT] = expr_lt,           [SCEV_LE] = expr_le,
      [SCEV_AND] = expr_and,         [SCEV_OR] = expr_or,
  };
  if (!context || !left || !right)
    return NULL;
  API_GUARD(context, NULL);
  if ((size_t)op >= countof(operations) || !operations[op])
    context_refuse(context, "there is no operator %d", (int)op);
  Expr x = expr_from_public(left), y = expr_from_public(right);
  uint32_t width = op == SCEV_AND || op == SCEV_OR;
  if (x->width != width || y->width != width)
    context_refuse(context, "this operator takes two %s", width ? "conditions" : "integers");
  return expr_to_public(operations[op](context->pool, x, y));
}

// ---- Reading and writing ----

typedef struct {
  scev_context *context;
  ExprPool *pool;
  bool uses_given;
} Reader;

static Expr named_symbol(void *context, Str name, size_t position, Reading *reading) {
  const Reader *reader = context;
  (void)position;
  *reading = READING_UNKNOWN;
  return expr_symbol(reader->pool, context_symbol(reader->context, name, 0)->leaf, 0);
}

static Expr named_loop(void *context, Str name, size_t position) {
  const Reader *reader = context;
  (void)position;
  return expr_iteration(reader->pool,
                        context_iteration(reader->context, name.length ? name : STR("loop"))->leaf);
}

static Expr summed(void *context, Expr f, Expr iteration, Expr count) {
  const Reader *reader = context;
  return reader->uses_given
             ? context_sum(reader->context, reader->pool, f, iteration, count)
             : sum_anyhow(facts_new(reader->pool, (LeafOracle){0}), f, iteration, count);
}

Expr context_parse(scev_context *context, ExprPool *pool, Str text, bool uses_given) {
  context->source = (Source){.name = STR("<expression>"), .text = text};
  Reader reader = {context, pool, uses_given};
  return expr_parse(pool, text, &(ParseScope){&reader, named_symbol, named_loop, summed});
}

const scev_expr *scev_expr_parse(scev_context *context, const char *text) {
  if (!context || !text)
    return NULL;
  API_GUARD(context, NULL);
  const void **answer = context_answer(context, (Question){ASK_PARSE, .text = str_from(text)});
  if (!*answer)
    *answer = context_parse(context, context->pool, str_from(text), false);
  return *answer;
}

static LeafName leaf_name(void *context, Expr leaf) {
  return (LeafName){context_leaf_name(context, leaf), READING_UNKNOWN};
}

Str context_print(scev_context *context, ExprPool *pool, Expr e) {
  Text text = {.arena = pool->arena};
  expr_print(&text, pool, e, &(PrintStyle){leaf_name, context, NOTATION_RECURRENCES});
  return text_str(&text);
}

static bool is_machine_symbol(void *context, Expr e) {
  (void)context;
  return e->kind == EXPR_SYMBOL && e->width;
}

// No text reads back as a function's symbol, so such a formula stays as a person writes it.
static Str text_of(scev_context *context, Expr e) {
  if (expr_find(context->pool, e, 1, is_machine_symbol, NULL))
    return context_print(context, context->pool, e);
  Text text = {.arena = &context->arena};
  expr_print_exact(&text, context->pool, e,
                   &(PrintStyle){leaf_name, context, NOTATION_RECURRENCES});
  return text_str(&text);
}

const char *scev_expr_text(scev_context *context, const scev_expr *expr) {
  if (!context || !expr)
    return NULL;
  API_GUARD(context, NULL);
  Expr e = expr_from_public(expr);
  const void **answer = context_answer(context, (Question){ASK_TEXT, .operands = {e}});
  if (!*answer)
    *answer = text_of(context, e).at;
  return *answer;
}

bool scev_expr_to_int64(const scev_expr *expr, int64_t *value) {
  Expr e = expr_from_public(expr);
  if (!e || !value || !expr_is_const(e) || !int_fits_int64(e->value))
    return false;
  *value = int_to_int64(e->value);
  return true;
}
