// A variable whose first step differs from the others, as an iterator's does that skips some items.
// From iteration 1 on it is an add-recurrence.
#include "expr/rewrite.h"
#include "scev/kind.h"

static Expr recognize(const Cycle *cycle) {
  ExprPool *pool = cycle->pool;
  Expr is_first = expr_eq(pool, cycle->k, pool->zero);
  if (!expr_has_kind(cycle->next, EXPR_SELECT) || !expr_mentions(pool, cycle->next, cycle->k))
    return NULL;
  uint32_t mark = facts_mark(cycle->facts);
  facts_assume(cycle->facts, expr_not(pool, is_first));
  Expr step = expr_sub(pool, facts_simplify(cycle->facts, cycle->next), cycle->self);
  facts_release(cycle->facts, mark);
  Expr second = expr_replace(pool, expr_replace(pool, cycle->next, cycle->self, cycle->start),
                             cycle->k, pool->zero);
  if (!is_invariant(step, cycle->k) || !is_invariant(second, cycle->k))
    return NULL;
  Expr later = expr_add(pool, facts_simplify(cycle->facts, second),
                        expr_mul(pool, step, expr_plus(pool, cycle->k, -1)));
  return cycle_after_start(cycle, later);
}

const RecurrenceKind peeled_kind = {"peeled", .recognize = recognize};
