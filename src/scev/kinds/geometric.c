// A variable that is multiplied or divided by a fixed ratio r, perhaps with an addend. Its formula
// is a line in r^k, or a quotient by r^k, and comparisons of it are solved by a logarithm.
#include "scev/bounds.h"
#include "scev/guards.h"
#include "scev/recurrence.h"

static Expr power_of(const Cycle *cycle, Expr ratio) {
  return expr_binary(cycle->pool, EXPR_POW, ratio, cycle->k);
}

static bool is_ratio(const Cycle *cycle, Expr e) {
  return expr_is_const(e) ? int_less(INT_ONE, e->value) : is_invariant(e, cycle->k);
}

// x' = r*x + c makes (r - 1)*x + c grow by the factor r.
Expr cycle_multiplied(const Cycle *cycle, Expr next, Expr self) {
  ExprPool *pool = cycle->pool;
  Line line;
  if (next->leaf > self->leaf || !expr_as_line(pool, next, self, &line) ||
      !is_ratio(cycle, line.step) || !is_invariant(line.start, cycle->k))
    return NULL;
  if (!expr_is_const(line.step))
    return line.start == pool->zero ? expr_mul(pool, cycle->start, power_of(cycle, line.step))
                                    : NULL;
  Expr gap = expr_plus(pool, line.step, -1);
  Expr initial = expr_add(pool, expr_mul(pool, gap, cycle->start), line.start);
  return expr_floordiv(
      pool, expr_sub(pool, expr_mul(pool, initial, power_of(cycle, line.step)), line.start), gap);
}

// x' = floor((x + c) / r) divides x - f by r, where f = c / (r - 1) is its fixed point.
static Expr divided(const Cycle *cycle) {
  ExprPool *pool = cycle->pool;
  Arena *arena = pool->arena;
  Expr next = cycle->next, two = expr_int(pool, 2);
  if (!expr_has_kind(next, EXPR_FLOORDIV) && !expr_has_kind(next, EXPR_TRUNCDIV))
    return NULL;
  if (next == expr_sub(pool, cycle->self, expr_floordiv(pool, cycle->self, two)))
    next = expr_ceildiv(pool, cycle->self, two);
  Expr quotient = expr_without_constant(pool, next);
  bool is_division = quotient->kind == EXPR_FLOORDIV || quotient->kind == EXPR_TRUNCDIV;
  if (!is_division || !is_ratio(cycle, quotient->args[1]))
    return NULL;
  Expr ratio = quotient->args[1], addend = expr_sub(pool, quotient->args[0], cycle->self);
  bool is_plain = addend == pool->zero && quotient == next;
  if (quotient->kind == EXPR_TRUNCDIV)
    return is_plain ? expr_truncdiv(pool, cycle->start, power_of(cycle, ratio)) : NULL;
  if (is_plain && facts_prove_at_least(cycle->facts, ratio, INT_ZERO))
    return expr_floordiv(pool, cycle->start, power_of(cycle, ratio));
  if (!expr_is_const(addend) || !expr_is_const(ratio))
    return NULL;
  Int c = int_add(arena, addend->value, int_mul(arena, next->value, ratio->value));
  Int gap = int_plus(arena, ratio->value, -1);
  if (!int_divides(arena, gap, c)) {
    Expr power = power_of(cycle, ratio),
         initial = expr_linear(pool, gap, cycle->start, int_neg(arena, c));
    return expr_floordiv(pool, expr_add_scaled(pool, initial, c, power),
                         expr_scale(pool, power, gap));
  }
  Expr fixed = expr_const(pool, int_truncdiv(arena, c, gap));
  return expr_add(pool, fixed,
                  expr_floordiv(pool, expr_sub(pool, cycle->start, fixed), power_of(cycle, ratio)));
}

// A sum of powers: each step is c + d*r^k.
static Expr summed(const Cycle *cycle) {
  ExprPool *pool = cycle->pool;
  Solver solver = solver_new(cycle->facts, cycle->k);
  Expr step = expr_sub(pool, cycle->next, cycle->self);
  Expr power = is_closed(step, cycle->k) ? find_varying_power(&solver, step) : NULL;
  Line line;
  if (!power || power->args[1] != cycle->k || !expr_is_const(power->args[0]) ||
      !expr_as_line(pool, step, power, &line) || solver_varies(&solver, line.step))
    return NULL;
  Expr powers = expr_floordiv(pool, expr_mul(pool, line.step, expr_plus(pool, power, -1)),
                              expr_plus(pool, power->args[0], -1));
  return cycle_accumulated(cycle, expr_add(pool, cycle->start, powers), line.start);
}

static Expr recognize(const Cycle *cycle) {
  Expr form = cycle_multiplied(cycle, cycle->next, cycle->self);
  form = form ? form : divided(cycle);
  return form || !expr_has_kind(cycle->next, EXPR_POW) ? form : summed(cycle);
}

static bool is_power(void *context, Expr e) {
  return e->kind == EXPR_POW && !solver_varies(context, e->args[0]);
}

static Expr find_power(const Solver *solver, Expr e) {
  return expr_has_kind(e, EXPR_POW)
             ? expr_find(solver->pool, e, solver->k->leaf, is_power, (void *)solver)
             : NULL;
}

Expr find_varying_power(const Solver *solver, Expr e) {
  Expr power = find_power(solver, e);
  return power && facts_prove_at_least(solver->facts, power->args[0], int_of(2)) ? power : NULL;
}

Expr with_power_outermost(ExprPool *pool, Expr e) {
  if (!expr_is_constant_quotient(e) || e->args[0]->kind != EXPR_FLOORDIV ||
      e->args[0]->args[1]->kind != EXPR_POW || !expr_is_const(e->args[0]->args[1]->args[0]) ||
      int_sign(e->args[0]->args[1]->args[0]->value) <= 0)
    return e;
  return expr_floordiv(pool, expr_floordiv(pool, e->args[0]->args[0], e->args[1]),
                       e->args[0]->args[1]);
}

static bool solve_if_growing(Solver *solver, Expr comparison, Expr ratio, Solution *solution) {
  Expr grows = expr_lt(solver->pool, solver->pool->one, ratio);
  uint32_t mark = facts_mark(solver->facts);
  facts_assume(solver->facts, grows);
  bool solved = !facts_are_contradictory(solver->facts) && find_varying_power(solver, comparison) &&
                solve(solver, facts_simplify(solver->facts, comparison), solution);
  facts_release(solver->facts, mark);
  if (solved) {
    solution->assumed = expr_and(solver->pool, grows, solution->assumed);
    solution->wraps_for_ever = false;
  }
  return solved;
}

// Rewrites r^(a + s*k) as r^a * (r^s)^k.
static bool solve_with_plain_exponent(Solver *solver, Expr comparison, Expr power,
                                      Solution *solution) {
  ExprPool *pool = solver->pool;
  Line line;
  if (!expr_as_line(pool, power->args[1], solver->k, &line) || !expr_is_const(line.step) ||
      !interval_contains((Interval){INT_ONE, int_of(MAX_WRITTEN_EXPONENT)}, line.step->value) ||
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
  if (line.step == ratio || (expr_is_const(line.step) && expr_is_const(ratio) &&
                             int_divides(pool->arena, ratio->value, line.step->value))) {
    Expr smaller = line.step == ratio ? pool->one : expr_floordiv(pool, line.step, ratio);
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

static bool solve_geometric(Solver *solver, Expr comparison, Solution *solution) {
  Expr e = comparison->args[0], power = find_power(solver, e);
  if (!power)
    return false;
  if (!find_varying_power(solver, e))
    return solve_if_growing(solver, comparison, power->args[0], solution);
  if (power->args[1] != solver->k)
    return solve_with_plain_exponent(solver, comparison, power, solution);
  Line line;
  if (!expr_as_line(solver->pool, e, power, &line) || solver_varies(solver, line.start) ||
      solver_varies(solver, line.step))
    return false;
  *solution = solve_line(solver, comparison, line, power->args[0]);
  return true;
}

// `while (x % r == 0) x /= r` ends at the leading digit of a positive x, if not before.
static Expr leading_digit(const Solver *solver, Expr leaves, Expr power) {
  ExprPool *pool = solver->pool;
  Expr digit = leaves->kind == EXPR_NONZERO ? leaves->args[0] : leaves, r = power->args[0];
  if (digit->kind != EXPR_MOD || digit->args[1] != r || power->args[1] != solver->k)
    return NULL;
  Expr quotient = with_power_outermost(pool, digit->args[0]);
  bool is_last_digit = quotient->kind == EXPR_FLOORDIV && quotient->args[1] == power &&
                       !solver_varies(solver, quotient->args[0]) &&
                       facts_prove_at_least(solver->facts, quotient->args[0], INT_ONE);
  return is_last_digit ? expr_binary(pool, EXPR_ILOG, quotient->args[0], r) : NULL;
}

// After as many steps as it has bits, an even factor has left nothing of the start.
static void estimate(Analysis *a, LoopState *state) {
  Solver solver = solver_new(a->facts, state->iteration);
  vec_each (test, &state->tests) {
    if (test->bound || !test->leaves || !find_power(&solver, test->leaves))
      continue;
    move_to_entry(a, state->loop);
    Expr power = find_varying_power(&solver, test->leaves);
    Expr digits = power ? leading_digit(&solver, test->leaves, power) : NULL;
    if (digits)
      offer_bound(a, state, digits, test->block);
    vec_each (parameter, &state->loop->header->parameters) {
      Expr width = expr_int(a->pool, (*parameter)->width);
      if (power && solver_at(&solver, test->leaves, width) == a->pool->always)
        offer_bound(a, state, width, test->block);
    }
  }
}

const RecurrenceKind geometric_kind = {"geometric", recognize, .solve = solve_geometric,
                                       .estimate = estimate};
