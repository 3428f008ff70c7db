// A variable that is multiplied or divided by a constant, perhaps with an addend. Its formula is a
// line in r^k, or a quotient by r^k, and comparisons of it are solved by a logarithm.
#include "scev/bounds.h"
#include "scev/place.h"
#include "scev/recurrence.h"

static Expr power_of(const Cycle *cycle, Expr ratio) {
  return expr_binary(cycle->pool, EXPR_POW, ratio, cycle->k);
}

static bool is_ratio(Expr e) {
  return expr_is_const(e) && int_less(INT_ONE, e->value);
}

// x' = r*x + c makes (r - 1)*x + c grow by the factor r.
Expr cycle_multiplied(const Cycle *cycle, Expr next, Expr self) {
  ExprPool *pool = cycle->pool;
  Line line;
  if (!expr_as_line(pool, next, self, &line) || !is_ratio(line.step) ||
      !is_invariant(line.start, cycle->k))
    return NULL;
  Expr gap = expr_plus(pool, line.step, -1);
  Expr initial = expr_add(pool, expr_mul(pool, gap, cycle->start), line.start);
  return expr_floordiv(
      pool, expr_sub(pool, expr_mul(pool, initial, power_of(cycle, line.step)), line.start), gap);
}

// x' = floor((x + c) / r) divides x - f by r, where f = c / (r - 1) is its fixed point.
static Expr divided(const Cycle *cycle) {
  ExprPool *pool = cycle->pool;
  Arena *arena = pool->arena;
  Expr quotient = expr_without_constant(pool, cycle->next);
  bool is_division = quotient->kind == EXPR_FLOORDIV || quotient->kind == EXPR_TRUNCDIV;
  if (!is_division || !is_ratio(quotient->args[1]))
    return NULL;
  Expr ratio = quotient->args[1], addend = expr_sub(pool, quotient->args[0], cycle->self);
  if (!expr_is_const(addend))
    return NULL;
  if (quotient->kind == EXPR_TRUNCDIV)
    return addend == pool->zero && quotient == cycle->next
               ? expr_truncdiv(pool, cycle->start, power_of(cycle, ratio))
               : NULL;
  Int c = int_add(arena, addend->value, int_mul(arena, cycle->next->value, ratio->value));
  Int gap = int_plus(arena, ratio->value, -1);
  if (!int_divides(arena, gap, c))
    return NULL;
  Expr fixed = expr_const(pool, int_truncdiv(arena, c, gap));
  return expr_add(pool, fixed,
                  expr_floordiv(pool, expr_sub(pool, cycle->start, fixed), power_of(cycle, ratio)));
}

static Expr recognize(const Cycle *cycle) {
  Expr form = cycle_multiplied(cycle, cycle->next, cycle->self);
  return form ? form : divided(cycle);
}

static bool is_power_of_constant(void *context, Expr e) {
  (void)context;
  return e->kind == EXPR_POW && is_ratio(e->args[0]);
}

Expr find_varying_power(const Solver *solver, Expr e) {
  return expr_has_kind(e, EXPR_POW)
             ? expr_find(solver->pool, e, solver->k->leaf, is_power_of_constant, NULL)
             : NULL;
}

// Rewrites r^(a + s*k) as r^a * (r^s)^k.
static bool solve_with_plain_exponent(Solver *solver, Expr comparison, Expr power,
                                      Solution *solution) {
  enum { MAX_STEP = 128 };
  ExprPool *pool = solver->pool;
  Line line;
  if (!expr_as_line(pool, power->args[1], solver->k, &line) || !expr_is_const(line.step) ||
      !interval_contains((Interval){INT_ONE, int_of(MAX_STEP)}, line.step->value) ||
      !facts_prove_at_least(solver->facts, line.start, INT_ZERO))
    return false;
  Expr ratio = expr_binary(pool, EXPR_POW, power->args[0], line.step);
  Expr plain = expr_mul(pool, expr_binary(pool, EXPR_POW, power->args[0], line.start),
                        expr_binary(pool, EXPR_POW, ratio, solver->k));
  return solve(solver, expr_replace(pool, comparison, power, plain), solution);
}

// The comparison is of step * r^k + start.
static Solution solve_line(const Solver *solver, Expr comparison, Line line, Expr ratio) {
  ExprPool *pool = solver->pool;
  if (comparison->kind == EXPR_NONZERO)
    return solution_within_two(solver, comparison);
  if (comparison->kind == EXPR_ZERO) {
    Expr target = expr_floordiv(pool, expr_neg(pool, line.start), line.step);
    Expr first = expr_binary(pool, EXPR_ILOG, target, ratio);
    return solution_of(solver, comparison, first, solver_at(solver, comparison, first),
                       SHAPE_INTERVAL);
  }
  Expr at_once = expr_le(pool, pool->zero, expr_add(pool, line.start, line.step));
  if (facts_prove_at_most(solver->facts, line.step, INT_ZERO))
    return solution_of(solver, comparison, pool->zero, at_once, SHAPE_INTERVAL);
  // The first power above floor(most / step).
  Expr most = expr_plus(pool, expr_neg(pool, line.start), -1), first;
  if (expr_is_const(line.step) && int_divides(pool->arena, ratio->value, line.step->value)) {
    Expr smaller = expr_floordiv(pool, line.step, ratio);
    first = expr_binary(pool, EXPR_ILOG, expr_floordiv(pool, most, smaller), ratio);
  } else {
    Expr exponent = expr_binary(pool, EXPR_ILOG, expr_floordiv(pool, most, line.step), ratio);
    first = expr_select(pool, at_once, pool->zero, expr_plus(pool, exponent, 1));
  }
  bool rises = facts_prove_at_least(solver->facts, line.step, INT_ZERO);
  return solution_of(solver, comparison, first,
                     expr_or(pool, at_once, expr_lt(pool, pool->zero, line.step)),
                     rises ? SHAPE_RISING : SHAPE_INTERVAL);
}

// The comparison has a term x / d, where d is a positive multiple of a power.
static bool solve_quotient(Solver *solver, Expr comparison, Term term, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr x = term.atom->args[0], d = term.atom->args[1];
  Expr rest = expr_without(pool, comparison->args[0], term);
  if (solver_varies(solver, x) || solver_varies(solver, rest) ||
      !facts_prove_at_least(solver->facts, d, INT_ONE))
    return false;
  if (term.atom->kind == EXPR_TRUNCDIV) {
    Expr by_sign = expr_select(pool, expr_le(pool, pool->zero, x), expr_floordiv(pool, x, d),
                               expr_ceildiv(pool, x, d));
    return solve(solver, expr_replace(pool, comparison, term.atom, by_sign), solution);
  }
  // c*q + rest >= 0 bounds q, and q >= n just when x >= n*d.
  Expr c = expr_const(pool, int_abs(pool->arena, term.coefficient));
  Expr sign_free = int_sign(term.coefficient) > 0 ? expr_neg(pool, rest) : rest; // c*q ~ sign_free
  Expr at_least = expr_le(pool, expr_mul(pool, expr_ceildiv(pool, sign_free, c), d), x);
  Expr at_most =
      expr_lt(pool, x, expr_mul(pool, expr_plus(pool, expr_floordiv(pool, sign_free, c), 1), d));
  Expr condition = comparison->kind != EXPR_NONNEGATIVE ? expr_and(pool, at_least, at_most)
                   : int_sign(term.coefficient) > 0     ? at_least
                                                        : at_most;
  if (comparison->kind == EXPR_NONZERO)
    condition = expr_not(pool, condition);
  return solve(solver, facts_simplify(solver->facts, condition), solution);
}

static bool solve_geometric(Solver *solver, Expr comparison, Solution *solution) {
  Expr e = comparison->args[0], power = find_varying_power(solver, e);
  if (!power)
    return false;
  if (power->args[1] != solver->k)
    return solve_with_plain_exponent(solver, comparison, power, solution);
  Line line;
  if (expr_as_line(solver->pool, e, power, &line) && !solver_varies(solver, line.start) &&
      !solver_varies(solver, line.step)) {
    *solution = solve_line(solver, comparison, line, power->args[0]);
    return true;
  }
  Term last = expr_term(e, expr_term_count(e) - 1);
  return (last.atom->kind == EXPR_FLOORDIV || last.atom->kind == EXPR_TRUNCDIV) &&
         solve_quotient(solver, comparison, last, solution);
}

// After as many steps as it has bits, an even factor has left nothing of the start.
static void estimate(Analysis *a, LoopState *state) {
  Solver solver = solver_new(a->facts, state->iteration);
  vec_each (test, &state->tests) {
    if (test->bound || !test->leaves || !find_varying_power(&solver, test->leaves))
      continue;
    place_at_entry(a, state->loop);
    vec_each (parameter, &state->loop->header->parameters) {
      Expr width = expr_int(a->pool, (*parameter)->width);
      if (solver_at(&solver, test->leaves, width) == a->pool->always)
        offer_bound(a, state, width, test->block);
    }
  }
}

const RecurrenceKind geometric_kind = {"geometric", recognize, .solve = solve_geometric,
                                       .estimate = estimate};
