// A counter that stops: at a limit, as in `n -= min(n, 64)`, or once a test of it fails, as in
// `if (i < last) i++`.
#include "scev/recurrence.h"

// min(min(a + s, b) + s, b) is min(a + 2s, b) when s >= 0, and likewise for a maximum.
static Expr recognize_limit(const Cycle *cycle, Term limit) {
  ExprPool *pool = cycle->pool;
  Expr rest = expr_without(pool, cycle->next, limit);
  bool is_minimum = (limit.atom->kind == EXPR_MIN) == (int_sign(limit.coefficient) > 0);
  Expr step = NULL, bound = NULL;
  ExprKind kind = is_minimum ? EXPR_MIN : EXPR_MAX;
  for (uint32_t i = 0; i < limit.atom->count; i++) {
    Expr option = expr_add_scaled(pool, rest, limit.coefficient, limit.atom->args[i]);
    if (is_invariant(option, cycle->k))
      bound = bound ? expr_extremum(pool, kind, bound, option) : option;
    else if (!step)
      step = expr_sub(pool, option, cycle->self);
    else
      return NULL;
  }
  if (!step || !bound || !is_invariant(step, cycle->k) ||
      !facts_prove_at_least(cycle->facts, is_minimum ? step : expr_neg(pool, step), INT_ZERO))
    return NULL;
  Expr unclamped = cycle_accumulated(cycle, cycle->start, step);
  return cycle_after_start(cycle, expr_extremum(pool, kind, unclamped, bound));
}

// Once it stands still, the test sees the same value for ever.
static Expr recognize_stall(const Cycle *cycle, Expr select) {
  ExprPool *pool = cycle->pool;
  Expr steps[2];
  for (uint32_t i = 0; i < 2; i++)
    steps[i] =
        expr_sub(pool, expr_replace(pool, cycle->next, select, select->args[i + 1]), cycle->self);
  bool stalls_if_true = steps[0] == pool->zero;
  Expr step = steps[stalls_if_true];
  Expr stalls = stalls_if_true ? select->args[0] : expr_not(pool, select->args[0]);
  if (steps[!stalls_if_true] != pool->zero || !is_invariant(step, cycle->k) ||
      expr_mentions(pool, stalls, cycle->k))
    return NULL;
  stalls = expr_replace(pool, stalls, cycle->self, cycle_accumulated(cycle, cycle->start, step));
  Solver solver = solver_new(cycle->facts, cycle->k);
  Solution solution;
  if (!is_closed(stalls, cycle->k) || !solve(&solver, stalls, &solution) ||
      solution.assumed != pool->always || solution.in_range != pool->always)
    return NULL;
  Expr taken =
      expr_select(pool, solution.fires, expr_min(pool, cycle->k, solution.first), cycle->k);
  return expr_add(pool, cycle->start, expr_mul(pool, step, taken));
}

static Expr recognize(const Cycle *cycle) {
  for (uint32_t i = 0; i < expr_term_count(cycle->next); i++) {
    Term term = expr_term(cycle->next, i);
    if (is_invariant(term.atom, cycle->k))
      continue;
    if (expr_is_extremum(term.atom))
      return recognize_limit(cycle, term);
    if (term.atom->kind == EXPR_SELECT)
      return recognize_stall(cycle, term.atom);
  }
  return NULL;
}

const RecurrenceKind clamped_kind = {"clamped", .recognize = recognize};
