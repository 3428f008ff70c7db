// Add-recurrences: a variable that grows by a polynomial in the iteration, and does not wrap.
// Comparisons of degree one are solved by a division, and those of degree two by a square root.
#include "scev/kind.h"

static Expr recognize(const Cycle *cycle) {
  if (cycle->next->leaf != cycle->self->leaf)
    return NULL;
  return cycle_accumulated(cycle, cycle->start, expr_sub(cycle->pool, cycle->next, cycle->self));
}

// Takes from `*x` the multiples of a positive `step` that are plain to see, as i*i is one of i, and
// returns how many those are.
static Expr take_multiples(const Solver *solver, Expr *x, Expr step) {
  ExprPool *pool = solver->pool;
  Term last = expr_term(step, expr_term_count(step) - 1);
  bool is_curved = expr_has_kind(*x, EXPR_BINOMIAL) || expr_has_kind(*x, EXPR_PRODUCT);
  if (!is_curved || !int_is(last.coefficient, 1) ||
      !facts_prove_at_least(solver->facts, step, INT_ONE))
    return pool->zero;
  ExprVec operands = {0};
  Expr taken = pool->zero;
  if (last.atom->kind == EXPR_ITERATION && addrec_operands(pool, *x, last.atom, &operands) &&
      operands.count == 3)
    taken = expr_mul(pool, expr_floordiv(pool, operands.at[2], expr_int(pool, 2)), last.atom);
  Line line;
  if (!expr_as_line(pool, expr_sub(pool, *x, expr_mul(pool, taken, step)), last.atom, &line))
    return pool->zero;
  taken = expr_add(pool, taken, line.step);
  *x = expr_sub(pool, *x, expr_mul(pool, taken, step));
  return taken;
}

// For a positive step, ceil(x / step) is also floor((x - 1) / step) + 1, which may be shorter.
static Expr steps_to_zero(const Solver *solver, Line line) {
  ExprPool *pool = solver->pool;
  Expr distance = expr_neg(pool, line.start);
  if (expr_is_const(line.step))
    return expr_ceildiv(pool, distance, line.step);
  Expr whole = take_multiples(solver, &distance, line.step);
  Expr rounded_up = expr_plus(pool, expr_add(pool, distance, line.step), -1);
  bool is_shorter =
      rounded_up->size < distance->size ||
      (int_is(distance->value, 1) && (rounded_up->size == distance->size || whole != pool->zero));
  return expr_add(pool, whole,
                  is_shorter ? expr_floordiv(pool, rounded_up, line.step)
                             : expr_ceildiv(pool, distance, line.step));
}

static Solution solve_linear_inequality(const Solver *solver, Expr comparison, Line line) {
  ExprPool *pool = solver->pool;
  Expr at_once = expr_le(pool, pool->zero, line.start);
  if (facts_prove_at_most(solver->facts, line.step, INT_ZERO))
    return solution_of(solver, comparison, pool->zero, at_once, SHAPE_INTERVAL);
  Expr steps = steps_to_zero(solver, line);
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
  Expr distance = expr_neg(pool, line.start), step = line.step;
  if (!expr_is_const(step) && int_sign(expr_term(step, 0).coefficient) < 0) {
    distance = line.start;
    step = expr_neg(pool, step);
  }
  // This is right for a step of 0 too: x / 0 is 0, and x mod 0 is x.
  Expr whole = expr_is_const(step) ? pool->zero : take_multiples(solver, &distance, step);
  Expr steps = expr_add(pool, whole, expr_floordiv(pool, distance, step));
  Expr lands = expr_eq(pool, expr_mod(pool, distance, step), pool->zero);
  return solution_of(solver, comparison, steps,
                     expr_and(pool, lands, expr_le(pool, pool->zero, steps)), SHAPE_INTERVAL);
}

// A recurrence {c,+,b,+,a} with a > 0, as a positive multiple of (slope*k + offset)^2 - square.
typedef struct {
  Expr slope, offset, square;
} Parabola;

static Int content_of(ExprPool *pool, Expr e) {
  return int_gcd(pool->arena, expr_content(pool, e), e->value);
}

static Parabola completed_square(ExprPool *pool, const Expr operands[3]) {
  Arena *arena = pool->arena;
  // Four times the recurrence is 2a*k^2 + 2*(2b - a)*k + 4c.
  Expr a = expr_scale(pool, operands[2], int_of(2)), c = expr_scale(pool, operands[0], int_of(4));
  Expr h = expr_sub(pool, expr_scale(pool, operands[1], int_of(2)), operands[2]);
  Int common = int_gcd(arena, int_of(4), int_gcd(arena, content_of(pool, a), content_of(pool, h)));
  a = expr_divide_terms(pool, a, common);
  h = expr_divide_terms(pool, h, common);
  Expr square =
      expr_sub(pool, expr_mul(pool, h, h), expr_mul(pool, a, expr_divide_terms(pool, c, common)));
  // Where the input squares a counter, that counter is what is squared here.
  Expr root = expr_unary(pool, EXPR_ISQRT, a);
  if (!expr_is_const(a) || expr_mul(pool, root, root) != a ||
      !int_divides(arena, root->value, content_of(pool, h)))
    return (Parabola){a, h, square};
  return (Parabola){root, expr_divide_terms(pool, h, root->value),
                    expr_divide_terms(pool, square, a->value)};
}

// The first iteration in which it is not negative.
static Expr first_nonnegative(const Solver *solver, const Expr operands[3]) {
  ExprPool *pool = solver->pool;
  Parabola p = completed_square(pool, operands);
  Expr root = expr_plus(pool, expr_unary(pool, EXPR_ISQRT, expr_plus(pool, p.square, -1)), 1);
  return expr_select(pool, expr_le(pool, pool->zero, operands[0]), pool->zero,
                     expr_ceildiv(pool, expr_sub(pool, root, p.offset), p.slope));
}

// The first in which it is not positive, if there is any.
static Expr first_nonpositive(const Solver *solver, const Expr operands[3]) {
  ExprPool *pool = solver->pool;
  Parabola p = completed_square(pool, operands);
  Expr root = expr_neg(pool, expr_unary(pool, EXPR_ISQRT, p.square));
  return expr_max(pool, pool->zero, expr_ceildiv(pool, expr_sub(pool, root, p.offset), p.slope));
}

static bool solve_quadratic(Solver *solver, Expr comparison, Expr operands[3], Solution *solution) {
  ExprPool *pool = solver->pool;
  Facts *facts = solver->facts;
  if (comparison->kind == EXPR_NONZERO)
    return false;
  bool is_convex = facts_prove_at_least(facts, operands[2], INT_ONE);
  for (uint32_t d = 0; !is_convex && d < 3; d++)
    operands[d] = expr_neg(pool, operands[d]);
  if (!is_convex && !facts_prove_at_least(facts, operands[2], INT_ONE))
    return false;
  if (!is_convex && comparison->kind == EXPR_NONNEGATIVE) {
    Expr first = first_nonpositive(solver, operands);
    *solution = solution_of(solver, comparison, first, solver_at(solver, comparison, first),
                            SHAPE_INTERVAL);
    return true;
  }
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
