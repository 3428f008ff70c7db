// Of the equal forms of a sum, picks the one that is shortest to write.
#include "sums/sum.h"

#include "base/invariant.h"
#include "base/limits.h"
#include "expr/rewrite.h"
#include "sums/pieces.h"
#include "sums/series.h"

enum { MAX_CASE_DEPTH = 3 }; // a formula with more cases is not shorter

// As `size`, but a binomial is written as a product.
static uint64_t written_size(Expr e) {
  if (!expr_has_kind(e, EXPR_BINOMIAL) || e->size > MAX_TREE_SIZE)
    return e->size;
  if (e->kind == EXPR_BINOMIAL)
    return (uint64_t)int_to_int64(e->args[1]->value) * (written_size(e->args[0]) + 2);
  uint64_t size = 1;
  for (uint32_t i = 0; i < e->count; i++)
    size += written_size(e->args[i]);
  return size;
}

static Expr shorter(Expr a, Expr b) {
  return written_size(b) < written_size(a) ? b : a;
}

static bool is_innermost_extremum(void *context, Expr e) {
  (void)context;
  for (uint32_t i = 0; i < e->count; i++)
    if (expr_has_kind(e->args[i], EXPR_MIN) || expr_has_kind(e->args[i], EXPR_MAX))
      return false;
  return expr_is_extremum(e) && e->count == 2;
}

static Expr by_cases(Facts *facts, Expr e, int depth);

static Expr case_of(Facts *facts, Expr e, Expr condition, int depth) {
  uint32_t mark = facts_mark(facts);
  facts_assume(facts, condition);
  e = by_cases(facts, facts_simplify(facts, e), depth);
  facts_release(facts, mark);
  return e;
}

// A polynomial in minima and maxima often collapses once it is known which operands they take.
static Expr by_cases(Facts *facts, Expr e, int depth) {
  ExprPool *pool = facts_pool(facts);
  e = shorter(e, series_collected(pool, e));
  if (depth == MAX_CASE_DEPTH || e->size > MAX_TREE_SIZE)
    return e;
  if (e->kind == EXPR_SELECT)
    return expr_select(pool, e->args[0], case_of(facts, e->args[1], e->args[0], depth + 1),
                       case_of(facts, e->args[2], expr_not(pool, e->args[0]), depth + 1));
  bool is_linear = !expr_has_kind(e, EXPR_PRODUCT) && !expr_has_kind(e, EXPR_BINOMIAL);
  Expr choice = is_linear ? NULL : expr_find(pool, e, 1, is_innermost_extremum, NULL);
  if (!choice)
    return e;
  Expr test = expr_lt(pool, choice->args[0], choice->args[1]);
  bool is_max = choice->kind == EXPR_MAX;
  Expr then = expr_replace(pool, e, choice, choice->args[is_max]);
  Expr otherwise = expr_replace(pool, e, choice, choice->args[!is_max]);
  return shorter(e, expr_select(pool, test, case_of(facts, then, test, depth + 1),
                                case_of(facts, otherwise, expr_not(pool, test), depth + 1)));
}

static bool proves_under(Facts *facts, Expr assumption, Expr condition) {
  uint32_t mark = facts_mark(facts);
  facts_assume(facts, assumption);
  bool holds = facts_prove(facts, condition);
  facts_release(facts, mark);
  return holds;
}

// A count that is `count` where `condition` holds, and else 0.
typedef struct {
  Expr condition, count;
} Guarded;

static bool as_guarded(ExprPool *pool, Expr e, Guarded *guarded) {
  if (e->kind == EXPR_MAX && e->count == 2 && e->args[0] == pool->zero)
    *guarded = (Guarded){expr_lt(pool, pool->zero, e->args[1]), e->args[1]};
  else if (e->kind == EXPR_SELECT && e->args[2] == pool->zero)
    *guarded = (Guarded){e->args[0], e->args[1]};
  else if (e->kind == EXPR_SELECT && e->args[1] == pool->zero)
    *guarded = (Guarded){expr_not(pool, e->args[0]), e->args[2]};
  else
    return false;
  return true;
}

// Sums under the assumption that the loop is entered, and tests that once, around the result.
static Expr sum_if_entered(Facts *facts, Expr f, Expr iteration, Guarded loop) {
  ExprPool *pool = facts_pool(facts);
  Expr is_entered = facts_simplify(facts, without_quotient(facts, loop.condition));
  uint32_t mark = facts_mark(facts);
  facts_assume(facts, expr_and(pool, loop.condition, is_entered));
  Expr sum = sum_over(facts, f, iteration, loop.count);
  facts_release(facts, mark);
  if (!sum)
    return NULL;
  if (!expr_has_kind(sum, EXPR_PRODUCT) && !expr_has_kind(sum, EXPR_SELECT) &&
      proves_under(facts, expr_not(pool, is_entered), expr_le(pool, sum, pool->zero)) &&
      proves_under(facts, is_entered, expr_le(pool, pool->zero, sum)))
    return facts_simplify(facts, expr_max(pool, pool->zero, sum));
  Guarded inner;
  if (sum->kind == EXPR_SELECT && as_guarded(pool, sum, &inner))
    return expr_select(pool, expr_and(pool, is_entered, inner.condition), inner.count, pool->zero);
  return expr_select(pool, is_entered, sum, pool->zero);
}

Expr sum_over(Facts *facts, Expr f, Expr iteration, Expr count) {
  ExprPool *pool = facts_pool(facts);
  INVARIANT(iteration->kind == EXPR_ITERATION && !expr_mentions(pool, count, iteration));
  Guarded loop;
  if (!expr_mentions(pool, f, iteration))
    return expr_mul(pool, f, count);
  if (as_guarded(pool, count, &loop))
    return sum_if_entered(facts, f, iteration, loop);
  Expr sum = sum_in_pieces(facts, f, iteration, count);
  return sum ? by_cases(facts, sum, 0) : NULL;
}

Expr sum_anyhow(Facts *facts, Expr f, Expr iteration, Expr count) {
  ExprPool *pool = facts_pool(facts);
  count = facts_simplify(facts, count);
  Expr closed = sum_over(facts, f, iteration, count);
  if (closed || !expr_is_const(count) || !int_fits_int64(count->value) ||
      budget_exceeds(&pool->budget, int_to_int64(count->value), MAX_ADDED_TERMS))
    return closed;
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  for (int64_t k = 0; k < int_to_int64(count->value); k++)
    sum_add(&sum, INT_ONE, expr_replace(pool, f, iteration, expr_int(pool, k)));
  return sum_finish(&sum);
}
