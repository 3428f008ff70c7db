// A counter that stops: at a limit, as in `n -= min(n, 64)`, or once a test of it fails, as in
// `if (i < last) i++`. And a flag that stays set.
#include "scev/kind.h"

// For a step g that never falls as its operand rises, min(g(min(x, b)), b) is min(g(x), b) when
// g(b) >= b. Likewise for a maximum.
static Expr recognize_limit(const Cycle *cycle, Term limit) {
  ExprPool *pool = cycle->pool;
  Expr rest = expr_without(pool, cycle->next, limit), bound = NULL;
  bool is_minimum = (limit.atom->kind == EXPR_MIN) == (int_sign(limit.coefficient) > 0);
  ExprKind kind = is_minimum ? EXPR_MIN : EXPR_MAX;
  Cycle unclamped = *cycle;
  unclamped.next = NULL;
  for (uint32_t i = 0; i < limit.atom->count; i++) {
    Expr option = expr_add_scaled(pool, rest, limit.coefficient, limit.atom->args[i]);
    if (is_invariant(option, cycle->k))
      bound = bound ? expr_extremum(pool, kind, bound, option) : option;
    else if (!unclamped.next)
      unclamped.next = option;
    else
      return NULL;
  }
  if (!unclamped.next || !bound)
    return NULL;
  Expr step = expr_sub(pool, unclamped.next, cycle->self), form = NULL;
  if (is_invariant(step, cycle->k))
    form = cycle_accumulated(cycle, cycle->start, step);
  else if (expr_replace(pool, unclamped.next, cycle->self, pool->one)->leaf ==
           0) // a constant ratio
    form = geometric_kind.recognize(&unclamped);
  Expr push = expr_replace(pool, step, cycle->self, bound);
  if (!form ||
      !facts_prove_at_least(cycle->facts, is_minimum ? push : expr_neg(pool, push), INT_ZERO))
    return NULL;
  return cycle_after_start(cycle, expr_extremum(pool, kind, form, bound));
}

// The first iteration in which `condition` holds, if that needs no assumption.
static bool solve_exactly(const Cycle *cycle, Expr condition, Solution *solution) {
  Solver solver = solver_new(cycle->facts, cycle->k);
  return is_closed(condition, cycle->k) && solve(&solver, condition, solution) &&
         solution->assumed == cycle->pool->always && solution->in_range == cycle->pool->always;
}

// A flag that keeps its start until it is set, and is then only ever set to the same.
static Expr recognize_flag(const Cycle *cycle) {
  ExprPool *pool = cycle->pool;
  Expr select = cycle->next;
  bool keeps_if_true = select->args[1] == cycle->self;
  Expr value = select->args[keeps_if_true ? 2 : 1];
  Expr sets = keeps_if_true ? expr_not(pool, select->args[0]) : select->args[0];
  Solution solution;
  if (select->args[keeps_if_true ? 1 : 2] != cycle->self || !is_invariant(value, cycle->k) ||
      !solve_exactly(cycle, sets, &solution))
    return NULL;
  return expr_select(pool, expr_and(pool, solution.fires, expr_lt(pool, solution.first, cycle->k)),
                     value, cycle->start);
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
  bool wraps = !is_invariant(step, cycle->k);
  if (wraps)
    step = expr_residue(pool, step, int_pow2(pool->arena, cycle->width));
  if (steps[!stalls_if_true] != pool->zero || !is_invariant(step, cycle->k) ||
      expr_mentions(pool, stalls, cycle->k))
    return NULL;
  Expr moving = cycle_accumulated(cycle, cycle->start, step);
  if (wraps)
    moving = expr_wrap(pool, moving, cycle->width, cycle->signedness);
  stalls = expr_replace(pool, stalls, cycle->self, moving);
  Solution solution;
  if (!solve_exactly(cycle, stalls, &solution))
    return NULL;
  Expr taken =
      expr_select(pool, solution.fires, expr_min(pool, cycle->k, solution.first), cycle->k);
  return expr_replace(pool, moving, cycle->k, taken);
}

static Expr recognize(const Cycle *cycle) {
  if (cycle->next->kind == EXPR_SELECT && is_closed(cycle->next->args[0], cycle->k))
    return recognize_flag(cycle);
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
