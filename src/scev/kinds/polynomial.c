// Add-recurrences: a variable that grows by a polynomial in the iteration, and does not wrap.
// Comparisons of degree one are solved by a division, and those of degree two by a square root.
#include "scev/recurrence.h"

static Expr recognize(const Cycle *cycle) {
  return cycle_accumulated(cycle, cycle->start, expr_sub(cycle->pool, cycle->next, cycle->self));
}

static Solution solve_linear_inequality(const Solver *solver, Expr comparison, Line line) {
  ExprPool *pool = solver->pool;
  Expr at_once = expr_le(pool, pool->zero, line.start);
  if (facts_prove_at_most(solver->facts, line.step, INT_ZERO))
    return solution_of(solver, comparison, pool->zero, at_once, SHAPE_INTERVAL);
  Expr steps = expr_ceildiv(pool, expr_neg(pool, line.start), line.step);
  Expr fires = expr_or(pool, at_once, expr_lt(pool, pool->zero, line.step));
  if (facts_prove_at_least(solver->facts, line.step, INT_ZERO))
    return solution_of(solver, comparison, expr_max(pool, pool->zero, steps), fires, SHAPE_RISING);
  return solution_of(solver, comparison, expr_select(pool, at_once, pool->zero, steps), fires,
                     SHAPE_INTERVAL);
}

static Solution solve_linear(const Solver *solver, Expr comparison, Line line) {
  ExprPool *pool = solver->pool;
  if (comparison->kind == EXPR_NONNEGATIVE)
    return solve_linear_inequality(solver, comparison, line);
  if (comparison->kind == EXPR_NONZERO)
    return solution_within_two(solver, comparison);
  // This is right for a step of 0 too: x / 0 is 0, and x mod 0 is x.
  Expr steps = expr_floordiv(pool, expr_neg(pool, line.start), line.step);
  Expr lands = expr_eq(pool, expr_mod(pool, line.start, line.step), pool->zero);
  return solution_of(solver, comparison, steps,
                     expr_and(pool, lands, expr_le(pool, pool->zero, steps)), SHAPE_INTERVAL);
}

// The least k >= 0 with a*k^2 + 2*h*k + c >= 0, for a > 0 > c. That is where
// (a*k + h)^2 >= h^2 - a*c, and a*k + h is positive.
static Expr root_beyond(ExprPool *pool, Expr a, Expr h, Expr c) {
  Expr square = expr_sub(pool, expr_mul(pool, h, h), expr_mul(pool, a, c));
  Expr root = expr_plus(pool, expr_unary(pool, EXPR_ISQRT, expr_plus(pool, square, -1)), 1);
  return expr_ceildiv(pool, expr_sub(pool, root, h), a);
}

// The first iteration in which {c,+,b,+,a} >= 0, for a > 0.
static Expr first_nonnegative(const Solver *solver, const Expr operands[3]) {
  ExprPool *pool = solver->pool;
  // Four times the recurrence is 2a*k^2 + 2*(2b - a)*k + 4c.
  Expr a = expr_scale(pool, operands[2], int_of(2)), c = expr_scale(pool, operands[0], int_of(4));
  Expr h = expr_sub(pool, expr_scale(pool, operands[1], int_of(2)), operands[2]);
  Int common = int_of(4);
  for (uint32_t i = 0; i < 2; i++) {
    Expr part = i ? h : a;
    common =
        int_gcd(pool->arena, common, int_gcd(pool->arena, expr_content(pool, part), part->value));
  }
  Expr root = root_beyond(pool, expr_divide_terms(pool, a, common),
                          expr_divide_terms(pool, h, common), expr_divide_terms(pool, c, common));
  return expr_select(pool, expr_le(pool, pool->zero, operands[0]), pool->zero, root);
}

static bool solve_quadratic(Solver *solver, Expr comparison, Expr operands[3], Solution *solution) {
  ExprPool *pool = solver->pool;
  Facts *facts = solver->facts;
  if (comparison->kind == EXPR_NONZERO)
    return false;
  if (comparison->kind == EXPR_ZERO && !facts_prove_at_least(facts, operands[2], INT_ONE))
    for (uint32_t d = 0; d < 3; d++)
      operands[d] = expr_neg(pool, operands[d]);
  if (!facts_prove_at_least(facts, operands[2], INT_ONE))
    return false;
  bool only_rises = facts_prove_at_least(facts, operands[1], INT_ZERO);
  Expr first = first_nonnegative(solver, operands);
  if (comparison->kind == EXPR_NONNEGATIVE) {
    *solution = solution_of(solver, comparison, first, pool->always,
                            only_rises ? SHAPE_RISING : SHAPE_SCATTERED);
    return true;
  }
  *solution =
      solution_of(solver, comparison, first, solver_at(solver, comparison, first), SHAPE_SCATTERED);
  // From above zero it could still come down to it.
  if (!only_rises)
    solution->assumed = facts_simplify(facts, expr_le(pool, operands[0], pool->zero));
  return true;
}

static bool solve_polynomial(Solver *solver, Expr comparison, Solution *solution) {
  Line line;
  if (expr_as_line(solver->pool, comparison->args[0], solver->k, &line)) {
    *solution = solve_linear(solver, comparison, line);
    return true;
  }
  ExprVec operands = {0};
  return addrec_operands(solver->pool, comparison->args[0], solver->k, &operands) &&
         operands.count == 3 && solve_quadratic(solver, comparison, operands.at, solution);
}

const RecurrenceKind polynomial_kind = {"add-recurrence", recognize, .solve = solve_polynomial};
