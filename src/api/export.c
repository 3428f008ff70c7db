// Public expressions in the languages of other tools.
#include "api/context.h"

#include "expr/text/dot.h"
#include "expr/text/smt.h"

static LeafName name_in_context(void *context, Expr leaf) {
  Str name = context_leaf_name(context, leaf);
  return (LeafName){.name = name.length ? name : STR("k")};
}

const char *scev_expr_dot(scev_context *context, const scev_expr *expr) {
  if (!context || !expr)
    return NULL;
  API_GUARD(context, NULL);
  const void **answer =
      context_answer(context, (Question){ASK_DOT, .operands = {expr_from_public(expr)}});
  if (*answer)
    return *answer;
  Text out = {.arena = &context->arena};
  expr_write_dot(&out, expr_from_public(expr), name_in_context, context);
  return *answer = text_str(&out).at;
}

const char *scev_expr_smt(scev_context *context, const scev_expr *expr) {
  if (!context || !expr)
    return NULL;
  API_GUARD(context, NULL);
  const void **answer =
      context_answer(context, (Question){ASK_SMT, .operands = {expr_from_public(expr)}});
  if (*answer)
    return *answer;
  Text out = {.arena = &context->arena};
  SmtScript script = {
      .pool = context->pool, .name = name_in_context, .context = context, .out = &out};
  smt_prelude(&out, expr_from_public(expr)->kinds);
  smt_define(&script, STR("result"), expr_from_public(expr));
  return *answer = text_str(&out).at;
}
