// An index into a ring of any size: `i = (i + 1) % n`, or `if (++i == n) i = 0`. The ring is
// guessed from the form of the step, and then the variable is proved to go round it.
#include "scev/kind.h"

// The values from `low` on, `size` of them.
typedef struct {
  Expr low, size, step;
} Ring;

static Expr is_inside(ExprPool *pool, const Ring *ring, Expr x) {
  return expr_and(pool, expr_le(pool, ring->low, x),
                  expr_lt(pool, x, expr_add(pool, ring->low, ring->size)));
}

// `e` as a line in the variable, with any wrap at its width left out.
static bool as_line(const Cycle *cycle, Expr e, Line *line) {
  ExprPool *pool = cycle->pool;
  Wrap wrap;
  for (uint32_t i = expr_term_count(e); i--;) {
    Expr atom = expr_term(e, i).atom;
    if (atom != cycle->self && !is_invariant(atom, cycle->k) && expr_as_wrap(pool, atom, &wrap)) {
      Expr unsigned_self = expr_lift(pool, cycle->self->args[0], UNSIGNED);
      e = expr_replace(pool, e, atom, expr_replace(pool, wrap.inner, unsigned_self, cycle->self));
      break;
    }
  }
  return expr_as_line(pool, e, cycle->self, line) && is_invariant(line->start, cycle->k) &&
         (expr_is(line->step, 1) || expr_is(line->step, -1));
}

static bool is_remainder(void *context, Expr e) {
  const Cycle *cycle = context;
  return e->kind == EXPR_MOD && is_invariant(e->args[1], cycle->k);
}

static bool goes_round_by_remainder(const Cycle *cycle, Ring *ring) {
  ExprPool *pool = cycle->pool;
  Expr remainder = expr_find(pool, cycle->next, cycle->k->leaf, is_remainder, (void *)cycle);
  Line line;
  if (!remainder || !as_line(cycle, remainder->args[0], &line) || line.step != pool->one)
    return false;
  *ring = (Ring){pool->zero, remainder->args[1], line.start};
  Expr inside = is_inside(pool, ring, cycle->self);
  Expr plain = expr_mod(pool, expr_add(pool, cycle->self, ring->step), ring->size);
  Expr next = facts_simplify_assuming(cycle->facts, inside, cycle->next);
  return next && next == facts_simplify_assuming(cycle->facts, inside, plain);
}

// One arm steps by 1 or -1, and the other starts again, from where the test changes.
static bool goes_round_by_reset(const Cycle *cycle, Ring *ring) {
  ExprPool *pool = cycle->pool;
  Expr select = cycle->next;
  if (select->kind != EXPR_SELECT || !expr_is_comparison(select->args[0]))
    return false;
  bool resets_if_true = is_invariant(select->args[1], cycle->k);
  Expr resets = resets_if_true ? select->args[0] : expr_not(pool, select->args[0]);
  Expr first = select->args[resets_if_true ? 1 : 2], stepped = select->args[resets_if_true ? 2 : 1];
  Line step, test;
  if (!is_invariant(first, cycle->k) || !as_line(cycle, stepped, &step) ||
      !as_line(cycle, resets->args[0], &test) ||
      (!expr_is(step.start, 1) && !expr_is(step.start, -1)))
    return false;
  Expr last = expr_neg(pool, expr_mul(pool, test.start, test.step));
  *ring = (Ring){step.start == pool->one ? first : last,
                 expr_plus(pool, expr_mul(pool, step.start, expr_sub(pool, last, first)), 1),
                 step.start};
  Expr is_last = expr_eq(pool, cycle->self, last);
  Expr before_last = expr_and(pool, is_inside(pool, ring, cycle->self), expr_not(pool, is_last));
  Expr next = facts_simplify_assuming(cycle->facts, before_last, select);
  return facts_prove(cycle->facts, is_inside(pool, ring, cycle->start)) &&
         facts_prove(cycle->facts, expr_replace(pool, resets, cycle->self, last)) &&
         next == expr_add(pool, cycle->self, ring->step);
}

static Expr position(const Cycle *cycle, const Ring *ring, Expr start) {
  ExprPool *pool = cycle->pool;
  Expr distance = cycle_accumulated(cycle, expr_sub(pool, start, ring->low), ring->step);
  return expr_add(pool, ring->low, expr_mod(pool, distance, ring->size));
}

static Expr recognize(const Cycle *cycle) {
  ExprPool *pool = cycle->pool;
  Ring ring;
  if (goes_round_by_reset(cycle, &ring))
    return position(cycle, &ring, cycle->start);
  if (!expr_has_kind(cycle->next, EXPR_MOD) || !goes_round_by_remainder(cycle, &ring))
    return NULL;
  if (facts_prove(cycle->facts, is_inside(pool, &ring, cycle->start)))
    return position(cycle, &ring, cycle->start);
  // The first step enters the ring, since a remainder by 0 is undefined.
  Expr second = expr_replace(pool, cycle->next, cycle->self, cycle->start);
  if (second->kind != EXPR_MOD || second->args[1] != ring.size || !is_invariant(second, cycle->k) ||
      !facts_prove_at_least(cycle->facts, ring.size, INT_ZERO))
    return NULL;
  return cycle_after_start(cycle,
                           addrec_shifted(pool, position(cycle, &ring, second), cycle->k, -1));
}

Expr ring_successor(const Solver *solver, Expr choice) {
  ExprPool *pool = solver->pool;
  if (choice->kind != EXPR_SELECT ||
      (choice->args[1] != pool->zero && choice->args[2] != pool->zero))
    return NULL;
  bool resets_if_true = choice->args[1] == pool->zero;
  Expr stepped = choice->args[resets_if_true ? 2 : 1], position = expr_plus(pool, stepped, -1);
  if (position->kind != EXPR_MOD ||
      !facts_prove_at_least(solver->facts, position->args[1], INT_ONE))
    return NULL;
  Expr size = position->args[1],
       resets = resets_if_true ? choice->args[0] : expr_not(pool, choice->args[0]);
  bool is_at_end = resets == expr_eq(pool, stepped, size) || resets == expr_le(pool, size, stepped);
  return is_at_end ? expr_mod(pool, expr_plus(pool, position->args[0], 1), size) : NULL;
}

// (start + k) mod size == target, or with start - k. Constant sizes are solved as congruences.
static bool solve_ring(Solver *solver, Expr comparison, Solution *solution) {
  ExprPool *pool = solver->pool;
  Expr e = comparison->args[0];
  Term last = expr_term(e, expr_term_count(e) - 1);
  if (comparison->kind != EXPR_ZERO || last.atom->kind != EXPR_MOD ||
      !int_is(int_abs(pool->arena, last.coefficient), 1))
    return false;
  Expr target =
      expr_scale(pool, expr_without(pool, e, last), int_neg(pool->arena, last.coefficient));
  Ring ring = {pool->zero, last.atom->args[1], NULL};
  Line line;
  if (solver_varies(solver, target) || solver_varies(solver, ring.size) ||
      !expr_as_line(pool, last.atom->args[0], solver->k, &line) ||
      (!expr_is(line.step, 1) && !expr_is(line.step, -1)))
    return false;
  Expr distance = expr_mul(pool, line.step, expr_sub(pool, target, line.start));
  *solution = solution_of(solver, comparison, expr_mod(pool, distance, ring.size),
                          is_inside(pool, &ring, target), SHAPE_SCATTERED);
  solution->assumed = facts_simplify(solver->facts, expr_lt(pool, pool->zero, ring.size));
  return true;
}

const RecurrenceKind ring_kind = {"ring", recognize, .solve = solve_ring};
