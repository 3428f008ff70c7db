// Recurrences modulo a power of two, or any other constant.
//
// An equality is solved as a congruence, which is exact. An inequality is solved as if the value
// did not wrap, and that it does not becomes the condition of the count.
#include "apint/range.h"
#include "scev/bounds.h"
#include "scev/exits.h"
#include "scev/guards.h"
#include "scev/recurrence.h"

// next = wrap(self + d) + rest with a modulus of its own: a ring index, or a counter that is cast
// to a narrower type and back.
static Expr recognize_narrow(const Cycle *cycle, Expr atom, const Wrap *wrap) {
  ExprPool *pool = cycle->pool;
  Expr rest = expr_sub(pool, cycle->next, atom);
  Expr d = expr_residue(pool, expr_sub(pool, wrap->inner, cycle->self), wrap->modulus);
  Expr congruent = is_closed(rest, cycle->k) && is_closed(d, cycle->k)
                       ? cycle_accumulated(cycle, cycle->start, expr_add(pool, d, rest))
                       : NULL;
  if (!congruent)
    return NULL;
  Expr low = expr_const(pool, wrap->range.low), inner = expr_add(pool, congruent, d);
  Expr wrapped = low == pool->zero
                     ? expr_mod(pool, inner, expr_const(pool, wrap->modulus))
                     : expr_wrap(pool, inner, int_bit_length(wrap->modulus) - 1, SIGNED);
  return cycle_after_start(cycle,
                           addrec_shifted(pool, expr_add(pool, wrapped, rest), cycle->k, -1));
}

static Expr recognize(const Cycle *cycle) {
  ExprPool *pool = cycle->pool;
  Int modulus = int_pow2(pool->arena, cycle->width);
  Expr next = expr_residue(pool, cycle->next, modulus);
  Expr self = expr_lift(pool, cycle->self->args[0], UNSIGNED);
  Expr form = cycle_accumulated(cycle, cycle->start, expr_sub(pool, next, self));
  form = form ? form : cycle_multiplied(cycle, next, self);
  if (form)
    return expr_wrap(pool, form, cycle->width, cycle->signedness);
  Wrap wrap;
  for (uint32_t i = 0; i < expr_term_count(cycle->next); i++) {
    Expr atom = expr_term(cycle->next, i).atom;
    if (!is_closed(atom, cycle->k) && !expr_is_lifted_symbol(atom) &&
        expr_as_wrap(pool, atom, &wrap))
      return recognize_narrow(cycle, atom, &wrap);
  }
  return NULL;
}

// s*k = t (mod m) has a solution just when g = gcd(s, m) divides t, and then one below m / g.
static Solution solve_congruence(const Solver *solver, Expr comparison, Line line, Int modulus) {
  ExprPool *pool = solver->pool;
  Arena *arena = pool->arena;
  Int step = int_abs(arena, line.step->value), common = int_gcd(arena, step, modulus);
  Expr target = int_sign(line.step->value) > 0 ? expr_neg(pool, line.start) : line.start;
  Expr g = expr_const(pool, common),
       period = expr_const(pool, int_truncdiv(arena, modulus, common));
  Expr first = expr_floordiv(pool, expr_mod(pool, target, expr_const(pool, modulus)), g);
  if (!int_equal(step, common)) {
    // A multiple of the step is reached before anything wraps.
    Expr distance =
        facts_simplify(solver->facts, expr_mod(pool, target, expr_const(pool, modulus)));
    Expr stride = expr_const(pool, step);
    if (facts_prove(solver->facts, expr_eq(pool, expr_mod(pool, distance, stride), pool->zero)))
      return solution_of(solver, comparison, expr_floordiv(pool, distance, stride), pool->always,
                         SHAPE_SCATTERED);
    Int inverse = int_inverse(arena, int_truncdiv(arena, step, common), period->value);
    first = expr_mod(pool, expr_scale(pool, first, inverse), period);
  }
  return solution_of(solver, comparison, first,
                     expr_eq(pool, expr_mod(pool, target, g), pool->zero), SHAPE_SCATTERED);
}

// An equality as a congruence modulo `*modulus`, given that `*possible` holds; without it the
// equality is false.
static bool as_congruence(const Solver *solver, Expr e, Int *modulus, Expr *possible) {
  ExprPool *pool = solver->pool;
  Arena *arena = pool->arena;
  Term last = expr_term(e, expr_term_count(e) - 1);
  Wrap wrap;
  if (!expr_as_wrap(pool, last.atom, &wrap))
    return false;
  *modulus = int_mul(arena, int_abs(arena, last.coefficient), wrap.modulus);
  *possible = pool->always;
  Int most = int_plus(arena, *modulus, -1);
  if (interval_within(facts_range(solver->facts, e), (Interval){int_neg(arena, most), most}))
    return true;
  Expr other = expr_neg(pool, expr_without(pool, e, last));
  *possible = expr_within(pool, other, interval_scale(arena, wrap.range, last.coefficient));
  return !solver_varies(solver, other);
}

static bool solve_equality(Solver *solver, Expr comparison, Solution *solution) {
  ExprPool *pool = solver->pool;
  Int modulus;
  Expr possible;
  if (!as_congruence(solver, comparison->args[0], &modulus, &possible))
    return false;
  Expr residue = expr_residue(pool, comparison->args[0], modulus);
  Line line;
  if (!expr_as_line(pool, residue, solver->k, &line))
    return false;
  if (comparison->kind == EXPR_NONZERO) {
    *solution = solution_within_two(solver, comparison);
    return true;
  }
  if (!expr_is_const(line.step) || line.step == pool->zero)
    return false;
  *solution = solve_congruence(solver, comparison, line, modulus);
  solution->fires = expr_and(pool, solution->fires, facts_simplify(solver->facts, possible));
  return true;
}

// An inequality between one wrapped line and a constant, all of whose parts are constants.
static bool solve_constant(Solver *solver, Expr comparison, Expr atom, const Wrap *wrap, Line line,
                           Solution *solution) {
  ExprPool *pool = solver->pool;
  Arena *arena = pool->arena;
  Expr e = comparison->args[0];
  if (comparison->kind != EXPR_NONNEGATIVE || expr_term_count(e) != 1 ||
      expr_term(e, 0).atom != atom || !expr_is_const(line.start) || !expr_is_const(line.step))
    return false;
  Interval target = int_sign(expr_term(e, 0).coefficient) > 0
                        ? (Interval){int_neg(arena, e->value), INT_INFINITY}
                        : (Interval){INT_MINUS_INFINITY, e->value};
  target = interval_meet(target, wrap->range);
  Int first = INT_ZERO;
  bool hits = !interval_is_empty(target) &&
              wrapped_first_hit(arena, wrapped_of(arena, target), wrap->modulus, line.start->value,
                                line.step->value, &first);
  *solution = solution_of(solver, comparison, expr_const(pool, first),
                          hits ? pool->always : pool->never, SHAPE_SCATTERED);
  return true;
}

// Whether `e` moves in one direction only.
static bool is_monotone(const Solver *solver, Expr e) {
  ExprPool *pool = solver->pool;
  Term last = expr_term(e, expr_term_count(e) - 1);
  Expr power = find_varying_power(solver, e);
  Line line;
  if (expr_as_line(pool, e, power && power->args[1] == solver->k ? power : solver->k, &line))
    return !solver_varies(solver, line.start) && !solver_varies(solver, line.step);
  if ((last.atom->kind == EXPR_FLOORDIV || last.atom->kind == EXPR_TRUNCDIV) &&
      !solver_varies(solver, expr_without(pool, e, last))) {
    Expr x = last.atom->args[0], y = last.atom->args[1];
    return solver_varies(solver, y)
               ? !solver_varies(solver, x) && y == power && is_monotone(solver, y)
               : is_monotone(solver, x);
  }
  ExprVec operands = {0};
  if (!addrec_operands(pool, e, solver->k, &operands))
    return false;
  bool rises = true, falls = true;
  for (uint32_t d = 1; d < operands.count; d++) {
    rises = rises && facts_prove_at_least(solver->facts, operands.at[d], INT_ZERO);
    falls = falls && facts_prove_at_most(solver->facts, operands.at[d], INT_ZERO);
  }
  return rises || falls;
}

// A monotone expression that is congruent to the wrap and starts where it does; or NULL.
static Expr without_wrap(const Solver *solver, Expr atom, const Wrap *wrap) {
  ExprPool *pool = solver->pool;
  Expr initial = solver_at(solver, atom, pool->zero),
       power = find_varying_power(solver, wrap->inner);
  Line line;
  if (expr_as_line(pool, wrap->inner, solver->k, &line)) {
    bool is_signed = int_sign(wrap->range.low) < 0 && !expr_is_const(line.step);
    Expr step = is_signed ? expr_wrap(pool, line.step, int_bit_length(wrap->modulus) - 1, SIGNED)
                          : line.step;
    return expr_add(pool, initial, expr_mul(pool, facts_simplify(solver->facts, step), solver->k));
  }
  if (!is_monotone(solver, wrap->inner))
    return NULL;
  if (power && expr_as_line(pool, wrap->inner, power, &line))
    return expr_add(pool, line.start, expr_mul(pool, expr_sub(pool, initial, line.start), power));
  Expr offset = expr_sub(pool, initial, addrec_initial(pool, wrap->inner, solver->k));
  // The last digit of a quotient does not stay in range for long.
  return power && !expr_is_const(offset) ? NULL : expr_add(pool, wrap->inner, offset);
}

// The value moves away from the exit, as in `for (u = n - 1; u < n; u--)`: the comparison holds at
// once, or not before the value wraps.
static bool solve_by_wrapping(Solver *solver, Expr comparison, Expr in_range, bool visits_all,
                              Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr at_once = solution->fires;
  Solution leaving;
  if (!solve(solver, facts_simplify(solver->facts, expr_not(pool, in_range)), &leaving) ||
      leaving.assumed != pool->always || leaving.in_range != pool->always)
    return false;
  Expr after = expr_and(pool, leaving.fires, solver_at(solver, comparison, leaving.first));
  Expr holds = expr_or(pool, at_once, after);
  *solution = solution_of(solver, comparison, expr_select(pool, at_once, pool->zero, leaving.first),
                          visits_all ? holds : pool->always, SHAPE_SCATTERED);
  if (!visits_all)
    solution->assumed = facts_simplify(solver->facts, holds);
  return true;
}

static bool is_wrap(void *context, Expr e) {
  Wrap wrap;
  return expr_as_wrap(context, e, &wrap);
}

static Expr innermost_wrap(const Solver *solver, Expr e) {
  Expr found = expr_find(solver->pool, e, solver->k->leaf, is_wrap, solver->pool);
  Expr inner = found ? innermost_wrap(solver, found->args[0]) : NULL;
  return inner ? inner : found;
}

// A quotient that has no more values than the modulus wraps at one place at most, as in the test
// `x + 9 <u 19` that a compiler makes of `x / 10 == 0`. The wrap as a selection, or NULL.
static Expr wrapped_once(const Solver *solver, const Wrap *wrap) {
  ExprPool *pool = solver->pool;
  Arena *arena = pool->arena;
  if (!find_varying_power(solver, wrap->inner))
    return NULL;
  Interval range = facts_range(solver->facts, wrap->inner);
  if (!interval_within(
          range, (Interval){int_sub(arena, wrap->range.low, wrap->modulus), wrap->range.high}))
    return NULL;
  return expr_select(pool, expr_le(pool, expr_const(pool, wrap->range.low), wrap->inner),
                     wrap->inner, expr_linear(pool, INT_ONE, wrap->inner, wrap->modulus));
}

static bool solve_wrapping(Solver *solver, Expr comparison, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr atom = innermost_wrap(solver, comparison);
  Wrap wrap;
  if (!atom || !expr_as_wrap(pool, atom, &wrap))
    return false;
  Expr lowest = expr_const(pool, wrap.range.low);
  Expr equality =
      comparison == expr_le(pool, atom, lowest) ? expr_eq(pool, atom, lowest) : comparison;
  if ((equality->kind == EXPR_ZERO || equality->kind == EXPR_NONZERO) &&
      solve_equality(solver, equality, solution))
    return true;
  Line line;
  bool is_line = expr_as_line(pool, wrap.inner, solver->k, &line);
  if (is_line && solve_constant(solver, comparison, atom, &wrap, line, solution))
    return true;
  Expr exact = is_line ? NULL : wrapped_once(solver, &wrap);
  if (exact)
    return solve(solver, facts_simplify(solver->facts, expr_replace(pool, comparison, atom, exact)),
                 solution);
  Expr plain = without_wrap(solver, atom, &wrap);
  if (!plain)
    return false;
  Expr in_range = facts_simplify(solver->facts, expr_within(pool, plain, wrap.range));
  if (!solve(solver, facts_simplify(solver->facts, expr_replace(pool, comparison, atom, plain)),
             solution))
    return false;
  // Before it wraps, such a value takes the last member of its residue class; just after, the
  // first.
  Term term = {expr_coefficient(comparison->args[0], atom), atom};
  bool is_alone = comparison->kind == EXPR_NONNEGATIVE &&
                  !solver_varies(solver, expr_without(pool, comparison->args[0], term));
  bool visits_all = is_alone && is_line && expr_is_const(line.step) &&
                    int_divides(pool->arena, line.step->value, wrap.modulus);
  if (is_alone && solution->first == pool->zero && solution->fires != pool->always &&
      solve_by_wrapping(solver, comparison, in_range, visits_all, solution))
    return true;
  solution->wraps_for_ever = visits_all && solution_is_certain(solver, solution);
  solution->in_range = expr_and(pool, solution->in_range, in_range);
  return true;
}

// The widest integers that a condition compares; UINT32_MAX if it is not made of comparisons alone.
static uint32_t compared_width(const Value *condition, uint32_t depth) {
  const Op *op = condition->def;
  if (value_constant(condition))
    return 0;
  if (op && op->code == OP_ICMP && op->operands[0]->width > 1)
    return op->operands[0]->width;
  if (!op || !depth || (op->code != OP_AND && op->code != OP_OR && op->code != OP_SELECT))
    return UINT32_MAX;
  uint32_t widest = 0;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    uint32_t width = compared_width(op->operands[i], depth - 1);
    widest = width > widest ? width : widest;
  }
  return widest;
}

// A test that holds only if `leaves` does, and that may be easier to solve; or NULL.
static Expr easier_test(Analysis *a, const LoopState *state, const ExitTest *test) {
  ExprPool *pool = a->pool;
  Expr e = test->leaves->args[0];
  if (test->leaves->kind == EXPR_NONNEGATIVE && !is_closed(e, state->iteration))
    return expr_le(pool, with_unknowns_at_most(a, state, expr_neg(pool, e)), pool->zero);
  // Machine integers that are congruent are equal, whatever flags say of them.
  const Op *branch = test->block->last;
  uint32_t width = branch->code == OP_BRANCH ? compared_width(branch->operands[0], 3) : UINT32_MAX;
  if (test->leaves->kind != EXPR_ZERO || !width || width == UINT32_MAX ||
      !cfg_dominates_latches(a->cfg, test->block, state->loop))
    return NULL;
  return expr_eq(pool, expr_wrap(pool, e, width, UNSIGNED), pool->zero);
}

static void estimate(Analysis *a, LoopState *state) {
  vec_each (test, &state->tests) {
    if (test->bound || !test->leaves || !expr_is_comparison(test->leaves) ||
        !expr_mentions(a->pool, test->leaves, state->iteration) || is_over_budget(a))
      continue;
    move_to_entry(a, state->loop);
    Expr easier = easier_test(a, state, test);
    Expr bound = easier && easier != test->leaves ? solve_outright(a, state, easier) : NULL;
    if (bound && easier->kind == EXPR_ZERO && !expr_has_kind(test->leaves, EXPR_MOD))
      offer_bound_assuming(state, facts_upper_bound(a->facts, bound), ASSUMES_NO_OVERFLOW);
    else if (bound)
      offer_bound(a, state, expr_const(a->pool, facts_upper_bound(a->facts, bound)), test->block);
  }
}

const RecurrenceKind wrapping_kind = {"wrapping", recognize, .solve = solve_wrapping,
                                      .estimate = estimate};
