#include "cost/iterations.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "expr/rewrite.h"
#include "sums/sum.h"

static ExprPool *pool_of(const Iterations *range) {
  return facts_pool(range->bare);
}

// ---- The greatest term ----

static bool lacks_iteration(void *context, Expr e) {
  const Iterations *range = context;
  return !expr_mentions(pool_of(range), e, range->k);
}

static Expr at_an_end(void *context, Expr e) {
  const Iterations *range = context;
  ExprPool *pool = pool_of(range);
  bool rises = int_sign(expr_coefficient(e, range->k)) > 0;
  return expr_replace(pool, e, range->k, rises ? expr_plus(pool, range->passes, -1) : pool->zero);
}

static Int most_known(void *context, Expr e) {
  return facts_upper_bound(((const Iterations *)context)->known, e);
}

static Expr greatest(const Iterations *range, Expr term) {
  ExprPool *pool = pool_of(range);
  Expr most =
      estimate(&(Estimator){pool, (void *)range, lacks_iteration, at_an_end, most_known}, term);
  if (!most)
    return NULL;
  // It is multiplied by the passes or by a sum over them, so there may be taken to be one.
  Expr simple =
      facts_simplify_assuming(range->bare, expr_lt(pool, pool->zero, range->passes), most);
  return positive_part(pool, simple ? simple : pool->zero);
}

static Expr by_greatest(const Iterations *range, Expr term) {
  Expr most = greatest(range, term);
  return most ? expr_mul(pool_of(range), range->passes, most) : NULL;
}

// ---- Harmonic and geometric series ----

static bool is_shrinking(void *context, Expr e) {
  return (e->kind == EXPR_FLOORDIV || e->kind == EXPR_TRUNCDIV) &&
         !lacks_iteration(context, e->args[1]);
}

static bool is_rising_power(void *context, Expr e) {
  const Iterations *range = context;
  return e->kind == EXPR_POW && facts_prove_at_least(range->known, e->args[0], int_of(2)) &&
         facts_prove_gap(range->known, range->k, e->args[1], INT_ZERO);
}

// The sum of 1/2^k is below 2, and that of 1/(k + 1) over n terms at most log2(n) + 1.
static Expr sum_of_reciprocals(const Iterations *range, Expr divisor) {
  ExprPool *pool = pool_of(range);
  Expr power = expr_find(pool, divisor, 1, is_rising_power, (void *)range), two = expr_int(pool, 2);
  if (power && facts_prove_gap(range->known, power, divisor, INT_ZERO))
    return two;
  if (facts_prove_gap(range->known, range->k, divisor, INT_ONE))
    return expr_plus(pool, expr_binary(pool, EXPR_ILOG, range->passes, two), 1);
  return NULL;
}

static Expr by_series(const Iterations *range, Expr term);

// A negated floor is a ceiling, which adds less than one to the quotient.
static Expr series_of_atom(const Iterations *range, int sign, Expr atom) {
  ExprPool *pool = pool_of(range);
  if (is_shrinking((void *)range, atom)) {
    Expr shares = sum_of_reciprocals(range, atom->args[1]);
    Expr whole = shares ? greatest(range, expr_scale(pool, atom->args[0], int_of(sign))) : NULL;
    return whole ? expr_add(pool, expr_mul(pool, whole, shares),
                            sign > 0 ? pool->zero : range->passes)
                 : NULL;
  }
  if (atom->kind != EXPR_SELECT && !expr_is_extremum(atom))
    return NULL;
  Expr sum = pool->zero;
  for (uint32_t i = atom->kind == EXPR_SELECT; sum && i < atom->count; i++) {
    Expr arm = by_series(range, expr_scale(pool, atom->args[i], int_of(sign)));
    sum = arm ? expr_add(pool, sum, arm) : NULL;
  }
  return sum;
}

static Expr by_series(const Iterations *range, Expr term) {
  ExprPool *pool = pool_of(range);
  Expr rest = term, sum = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(term); i++) {
    Term part = expr_term(term, i);
    Expr series = expr_find(pool, part.atom, 1, is_shrinking, (void *)range)
                      ? series_of_atom(range, int_sign(part.coefficient), part.atom)
                      : NULL;
    if (!series)
      continue;
    sum = expr_add_scaled(pool, sum, int_abs(pool->arena, part.coefficient), series);
    rest = expr_without(pool, rest, part);
  }
  rest = by_greatest(range, rest);
  return rest ? expr_add(pool, sum, rest) : NULL;
}

// ---- Closed forms ----

// An iteration that is skipped adds its term all the same, so that must not be negative, whatever
// is known where it is not skipped.
static Expr by_closed_form(const Iterations *range, Expr term) {
  ExprPool *pool = pool_of(range);
  if (term->size > MAX_EXACT_TERM_SIZE)
    return NULL;
  term = facts_simplify_assuming(range->bare, expr_lt(pool, range->k, range->passes),
                                 positive_part(pool, term));
  Expr sum = term ? sum_over(range->bare, term, range->k, range->passes) : pool->zero;
  return sum && sum->size <= 2 * MAX_EXACT_TERM_SIZE ? sum : NULL;
}

Expr bound_sum(const Iterations *range, Expr term) {
  ExprPool *pool = pool_of(range);
  if (lacks_iteration((void *)range, term))
    return expr_mul(pool, range->passes, facts_simplify(range->bare, positive_part(pool, term)));
  if (expr_find(pool, term, 1, is_shrinking, (void *)range))
    return lower_order(by_greatest(range, term), by_series(range, term));
  return lower_order(by_closed_form(range, term), by_greatest(range, term));
}
