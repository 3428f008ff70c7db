// Takes a condition apart into single comparisons, which the kinds of recurrence solve.
#include "scev/solve.h"

#include "base/limits.h"
#include "scev/kind.h"

Solver solver_new(Facts *facts, Expr iteration) {
  return (Solver){facts_pool(facts), facts, iteration, 0};
}

Solution solution_of(const Solver *solver, Expr model, Expr first, Expr fires, Shape shape) {
  Expr always = solver->pool->always;
  return (Solution){facts_simplify(solver->facts, first),
                    facts_simplify(solver->facts, fires),
                    always,
                    model,
                    always,
                    shape,
                    false};
}

Expr solver_at(const Solver *solver, Expr e, Expr iteration) {
  return facts_simplify(solver->facts, expr_replace(solver->pool, e, solver->k, iteration));
}

Solution solution_within_two(const Solver *solver, Expr condition) {
  ExprPool *pool = solver->pool;
  Expr at_once = solver_at(solver, condition, pool->zero);
  Expr either = expr_or(pool, at_once, solver_at(solver, condition, pool->one));
  return solution_of(solver, condition, expr_select(pool, at_once, pool->zero, pool->one),
                     facts_prove(solver->facts, either) ? pool->always : either, SHAPE_SCATTERED);
}

// Solves x == 0, or x != 0, as two inequalities.
static bool solve_as_inequalities(Solver *solver, Expr comparison, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr e = comparison->args[0];
  Expr sides[2] = {facts_simplify(solver->facts, expr_le(pool, pool->zero, e)),
                   facts_simplify(solver->facts, expr_le(pool, e, pool->zero))};
  // Joined at once, the two would only turn back into the comparison.
  for (uint32_t i = 0; i < 2; i++) {
    if (sides[i]->kind == EXPR_NONNEGATIVE)
      for (uint32_t t = 0; t < expr_term_count(sides[i]->args[0]); t++) {
        Term term = expr_term(sides[i]->args[0], t);
        if (expr_is_extremum(term.atom) && solver_varies(solver, term.atom)) {
          sides[i] = expr_split_choice(pool, sides[i], term);
          break;
        }
      }
  }
  Expr both = expr_and(pool, sides[0], sides[1]);
  Expr condition = comparison->kind == EXPR_ZERO ? both : expr_not(pool, both);
  return condition != comparison && solve(solver, condition, solution);
}

static Shape worse_shape(Shape a, Shape b) {
  return a > b ? a : b;
}

Solution solution_either(const Solver *solver, const Solution *a, const Solution *b) {
  ExprPool *pool = solver->pool;
  Expr earlier = expr_min(pool, a->first, b->first);
  Expr first =
      expr_select(pool, a->fires, expr_select(pool, b->fires, earlier, a->first), b->first);
  return (Solution){first,
                    expr_or(pool, a->fires, b->fires),
                    expr_and(pool, a->assumed, b->assumed),
                    expr_or(pool, a->model, b->model),
                    expr_and(pool, a->in_range, b->in_range),
                    worse_shape(a->shape, b->shape) == SHAPE_RISING ? SHAPE_RISING
                                                                    : SHAPE_SCATTERED,
                    false};
}

// Both cannot hold before the later of their first iterations. Intervals that do not meet there
// never do.
static Solution solution_both(const Solver *solver, const Solution *a, const Solution *b) {
  ExprPool *pool = solver->pool;
  Solution both = {expr_max(pool, a->first, b->first),
                   expr_and(pool, a->fires, b->fires),
                   expr_and(pool, a->assumed, b->assumed),
                   expr_and(pool, a->model, b->model),
                   expr_and(pool, a->in_range, b->in_range),
                   worse_shape(a->shape, b->shape),
                   false};
  both.first = facts_simplify(solver->facts, both.first);
  Expr meet = pool->always;
  for (const Solution *side = a; side; side = side == a ? b : NULL)
    if (side->shape != SHAPE_RISING)
      meet = expr_and(pool, meet, solver_at(solver, side->model, both.first));
  if (both.shape == SHAPE_SCATTERED)
    both.assumed = expr_and(pool, both.assumed, expr_or(pool, expr_not(pool, both.fires), meet));
  else
    both.fires = expr_and(pool, both.fires, meet);
  return both;
}

static bool solve_connective(Solver *solver, Expr condition, Solution *solution) {
  for (uint32_t i = 0; i < condition->count; i++) {
    Solution operand;
    if (!solve(solver, condition->args[i], &operand))
      return false;
    *solution = !i ? operand
                   : (condition->kind == EXPR_ALL ? solution_both
                                                  : solution_either)(solver, solution, &operand);
  }
  return true;
}

// Solves `condition` where `given` holds. `*arises` is false if it is found never to.
static bool solve_case(Solver *solver, Expr given, Expr condition, Solution *solution,
                       bool *arises) {
  uint32_t mark = facts_mark(solver->facts);
  facts_assume(solver->facts, given);
  *arises = !facts_are_contradictory(solver->facts);
  bool solved = !*arises || solve(solver, facts_simplify(solver->facts, condition), solution);
  facts_release(solver->facts, mark);
  return solved;
}

static Solution solution_selected(ExprPool *pool, Expr test, const Solution *a, const Solution *b) {
  // A case that never fires has no say in the formula.
  Expr first = a->fires == pool->never   ? b->first
               : b->fires == pool->never ? a->first
                                         : expr_select(pool, test, a->first, b->first);
  return (Solution){first,
                    expr_select(pool, test, a->fires, b->fires),
                    expr_select(pool, test, a->assumed, b->assumed),
                    expr_select(pool, test, a->model, b->model),
                    expr_select(pool, test, a->in_range, b->in_range),
                    worse_shape(a->shape, b->shape),
                    false};
}

static bool solve_by_cases(Solver *solver, Expr condition, Expr test, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr opposite = expr_not(pool, test);
  Solution cases[2];
  bool arises[2];
  for (uint32_t i = 0; i < 2; i++) {
    Expr holds = i ? opposite : test, fails = i ? test : opposite;
    Expr rest =
        expr_replace(pool, expr_replace(pool, condition, holds, pool->always), fails, pool->never);
    if (!solve_case(solver, holds, rest, &cases[i], &arises[i]))
      return false;
  }
  if (!arises[0] && !arises[1])
    return false;
  *solution = arises[0] && arises[1] ? solution_selected(pool, test, &cases[0], &cases[1])
                                     : cases[arises[1]];
  return true;
}

// For a condition that treats the first iteration apart, as that on a trailing variable does.
static bool solve_after_first(Solver *solver, Expr condition, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr k = solver->k, at_once = solver_at(solver, condition, pool->zero);
  Solution now = solution_of(solver, condition, pool->zero, pool->always, SHAPE_SCATTERED), later;
  bool goes_on;
  if (!solve_case(solver, expr_not(pool, at_once), addrec_shifted(pool, condition, k, 1), &later,
                  &goes_on))
    return false;
  *solution = now;
  if (!goes_on)
    return true;
  Expr is_first = expr_le(pool, k, pool->zero);
  later.first = expr_plus(pool, later.first, 1);
  later.model = expr_and(pool, expr_not(pool, is_first), addrec_shifted(pool, later.model, k, -1));
  later.in_range = expr_or(pool, is_first, addrec_shifted(pool, later.in_range, k, -1));
  *solution = solution_selected(pool, at_once, &now, &later);
  return true;
}

static bool is_varying_choice(void *context, Expr e) {
  (void)context;
  return e->kind == EXPR_SELECT || expr_is_extremum(e);
}

// Writes `condition` without one selection, minimum or maximum.
static bool solve_without_choice(Solver *solver, Expr condition, Expr choice, Solution *solution) {
  ExprPool *pool = solver->pool;
  if (choice->kind == EXPR_SELECT && !solver_varies(solver, choice->args[0]))
    return solve_by_cases(solver, condition, choice->args[0], solution);
  Term term = {expr_coefficient(condition->args[0], choice), choice};
  if (expr_is_extremum(choice) && !int_is(term.coefficient, 0))
    return condition->kind == EXPR_NONNEGATIVE
               ? solve(solver,
                       facts_simplify(solver->facts, expr_split_choice(pool, condition, term)),
                       solution)
               : solve_as_inequalities(solver, condition, solution);
  Expr then = choice->args[choice->kind == EXPR_SELECT],
       otherwise = choice->args[choice->count - 1];
  if (expr_is_extremum(choice) && choice->count > 2)
    return false;
  Expr test = choice->kind == EXPR_SELECT ? choice->args[0]
              : choice->kind == EXPR_MIN  ? expr_le(pool, then, otherwise)
                                          : expr_le(pool, otherwise, then);
  Expr split = expr_select(pool, test, expr_replace(pool, condition, choice, then),
                           expr_replace(pool, condition, choice, otherwise));
  return solve(solver, facts_simplify(solver->facts, split), solution);
}

// x mod m == 0 is x == 0 if x is smaller than m, which no longer shows once a choice in x is split.
static Expr without_idle_wrap(const Solver *solver, Expr comparison) {
  Expr e = comparison->args[0];
  if (comparison->kind == EXPR_NONNEGATIVE || e->kind != EXPR_MOD || !expr_is_const(e->args[1]))
    return comparison;
  bool is_small =
      facts_prove_gap(solver->facts, e->args[0], e->args[1], INT_ONE) &&
      facts_prove_gap(solver->facts, expr_neg(solver->pool, e->args[0]), e->args[1], INT_ONE);
  return is_small ? expr_sign_test(solver->pool, comparison->kind, e->args[0]) : comparison;
}

// A step that is one of two constants, as in `step = a < b ? 1 : -1`; or NULL.
static Expr chosen_step(const Solver *solver, Expr e) {
  Line line;
  if (!expr_has_kind(e, EXPR_SELECT) || !expr_as_line(solver->pool, e, solver->k, &line) ||
      expr_term_count(line.step) != 1)
    return NULL;
  Expr step = expr_term(line.step, 0).atom;
  return step->kind == EXPR_SELECT && expr_is_const(step->args[1]) && expr_is_const(step->args[2])
             ? step
             : NULL;
}

static bool solve_comparison(Solver *solver, Expr comparison, Solution *solution) {
  Expr choice = expr_is_plain(comparison->args[0])
                    ? NULL
                    : expr_find(solver->pool, comparison, solver->k->leaf, is_varying_choice, NULL);
  Expr successor = choice ? ring_successor(solver, choice) : NULL;
  Expr plain = successor ? expr_replace(solver->pool, comparison, choice, successor)
               : choice  ? without_idle_wrap(solver, comparison)
                         : comparison;
  if (plain != comparison)
    return solve(solver, plain, solution);
  choice = choice ? choice : chosen_step(solver, comparison->args[0]);
  if (choice)
    return solve_without_choice(solver, comparison, choice, solution);
  for (const RecurrenceKind *const *kind = recurrence_kinds; *kind; kind++)
    if ((*kind)->solve && (*kind)->solve(solver, comparison, solution))
      return true;
  *solution = solution_within_two(solver, comparison);
  return solution->fires == solver->pool->always;
}

// An invariant comparison that decides what a conjunction within `condition` comes to; or NULL.
static Expr invariant_conjunct(const Solver *solver, Expr condition, bool is_in_conjunction) {
  is_in_conjunction |= condition->kind == EXPR_ALL;
  for (uint32_t i = 0; condition->kind >= EXPR_ALL && i < condition->count; i++) {
    Expr operand = condition->args[i];
    Expr found = solver_varies(solver, operand)
                     ? invariant_conjunct(solver, operand, is_in_conjunction)
                 : is_in_conjunction ? operand
                                     : NULL;
    if (found)
      return found;
  }
  return NULL;
}

static bool tests_first_iteration(void *context, Expr e) {
  const Solver *solver = context;
  return (e->kind == EXPR_ZERO || e->kind == EXPR_NONZERO) && e->args[0] == solver->k;
}

bool solve(Solver *solver, Expr condition, Solution *solution) {
  ExprPool *pool = solver->pool;
  if (!solver_varies(solver, condition)) {
    *solution = solution_of(solver, condition, pool->zero, condition, SHAPE_RISING);
    return true;
  }
  if (budget_exceeds(&pool->budget, ++solver->steps, MAX_SOLVER_CASES) ||
      budget_exceeds(&pool->budget, condition->size, MAX_COUNT_SIZE))
    return false;
  if ((expr_has_kind(condition, EXPR_ZERO) || expr_has_kind(condition, EXPR_NONZERO)) &&
      expr_find(pool, condition, solver->k->leaf, tests_first_iteration, solver))
    return solve_after_first(solver, condition, solution);
  if (expr_is_comparison(condition))
    return solve_comparison(solver, condition, solution);
  Expr test = invariant_conjunct(solver, condition, false);
  return test ? solve_by_cases(solver, condition, test, solution)
              : solve_connective(solver, condition, solution);
}
