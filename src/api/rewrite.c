// The rewriters by their public names.
#include "api/function.h"

#include "scev/rewriters.h"

static const scev_expr *rewritten(scev_loop *loop, const scev_expr *expr, LoopRewriter *rewriter) {
  if (!loop || !expr)
    return NULL;
  scev_function *function = loop->function;
  FUNCTION_GUARD(function, NULL);
  return function_publish(
      function, rewriter(&function->evolution, loop->loop, function_import(function, expr)));
}

const scev_expr *scev_rewrite_on_entry(scev_loop *loop, const scev_expr *expr) {
  return rewritten(loop, expr, rewrite_on_entry);
}

const scev_expr *scev_rewrite_post_increment(scev_loop *loop, const scev_expr *expr) {
  return rewritten(loop, expr, rewrite_post_increment);
}

const scev_expr *scev_rewrite_on_backedge(scev_loop *loop, const scev_expr *expr) {
  return rewritten(loop, expr, rewrite_on_backedge);
}

const scev_expr *scev_rewrite_under_guards(scev_loop *loop, const scev_expr *expr) {
  return rewritten(loop, expr, rewrite_under_guards);
}

const scev_expr *scev_rewrite_shifted(scev_loop *loop, const scev_expr *expr,
                                      const scev_expr *distance) {
  if (!loop || !expr || !distance)
    return NULL;
  scev_function *function = loop->function;
  FUNCTION_GUARD(function, NULL);
  Expr e = function_import(function, expr), by = function_import_integer(function, distance);
  return function_publish(function, rewrite_shifted(&function->evolution, loop->loop, e, by));
}

const scev_expr *scev_rewrite_at_scope(scev_block *block, const scev_expr *expr) {
  if (!block || !expr || !scev_function_analyze(block->function))
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  Expr e = function_import(function, expr);
  return function_publish(function,
                          rewrite_at_scope(&function->evolution, reachable_block(block), e));
}

const scev_expr *scev_rewrite_as_recurrence(scev_loop *loop, const scev_expr *expr,
                                            const scev_expr **condition) {
  if (condition)
    *condition = NULL;
  if (!loop || !expr || !condition)
    return NULL;
  scev_function *function = loop->function;
  FUNCTION_GUARD(function, NULL);
  Expr needed, e = function_import_integer(function, expr);
  e = rewrite_as_recurrence(&function->evolution, loop->loop, e, &needed);
  if (e)
    *condition = function_publish(function, needed);
  return function_publish(function, e);
}
