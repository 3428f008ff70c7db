#include "scev/bounds.h"

#include "scev/exits.h"
#include "scev/place.h"
#include "scev/reads.h"

static Expr lesser(Analysis *a, Expr known, Expr offered) {
  if (!known)
    return offered;
  return known->size + offered->size > 2 * MAX_VALUE_SIZE ? known
                                                          : expr_min(a->pool, known, offered);
}

static void offer_constants(Analysis *a, LoopState *state, Int backedges, Int trips) {
  backedges = int_max(backedges, INT_ZERO);
  if (int_less(backedges, state->answer.max)) {
    state->answer.max = backedges;
    facts_refresh_range(a->facts, state->iteration);
  }
  state->bounds.constant_trips = int_min(state->bounds.constant_trips, int_max(trips, INT_ZERO));
}

void offer_bound(Analysis *a, LoopState *state, Expr count, const Block *block) {
  if (!int_is_finite(count->value))
    return;
  Expr trips = expr_plus(a->pool, count, !only_tests_until(a, state, block));
  if (expr_is_const(count)) {
    offer_constants(a, state, count->value, trips->value);
    return;
  }
  state->bounds.backedges = lesser(a, state->bounds.backedges, count);
  state->bounds.trips = lesser(a, state->bounds.trips, trips);
}

// A loop that takes no backedge is within any bound, so one may be assumed.
void tighten_constant_bounds(Analysis *a, LoopState *state) {
  Arena *arena = a->arena;
  const Bounds *bounds = &state->bounds;
  int64_t last_pass = !only_tests_until(a, state, NULL);
  place_at_entry(a, state->loop);
  assume_loop_goes_on(a, state);
  assume_guard_defined(a, state);
  assume_next_iteration_defined(a, state);
  if (facts_are_contradictory(a->facts)) {
    offer_constants(a, state, INT_ZERO, int_of(last_pass));
    return;
  }
  Int most = int_plus(arena,
                      bounds->backedges ? facts_range(a->facts, state->iteration).high
                                        : facts_upper_bound(a->facts, state->iteration),
                      1);
  if (bounds->backedges) {
    state->bounds.formula_max = facts_upper_bound(a->facts, bounds->backedges);
    most = int_min(most, bounds->formula_max);
  }
  vec_each (test, &state->tests) {
    if (test->is_solved && !test->bound && !has_assumed_reads(state, test->reads) &&
        facts_prove(a->facts, solution_condition(a, state, &test->solution)))
      most = int_min(most, facts_upper_bound(a->facts, test->solution.first));
  }
  Int trips = int_plus(arena, int_max(most, INT_ZERO), last_pass);
  if (bounds->backedges && bounds->trips == bounds->backedges)
    trips = int_min(trips, int_max(bounds->formula_max, int_of(last_pass)));
  offer_constants(a, state, most, trips);
}

static bool is_parameter(void *context, Expr e) {
  const Owner *owner = context;
  const Value *value = lifted_value(owner->analysis, e);
  return e == owner->state->iteration ||
         (value && !value->def && value->owner == owner->state->loop->header);
}

Expr with_unknowns_at_most(Analysis *a, const LoopState *state, Expr e) {
  Expr result = e;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (is_closed(term.atom, state->iteration) ||
        expr_find(a->pool, term.atom, state->iteration->leaf, is_parameter,
                  &(Owner){a, (LoopState *)state}))
      continue;
    Int most = interval_scale(a->arena, facts_range(a->facts, term.atom), term.coefficient).high;
    if (int_is_finite(most))
      result = expr_linear(a->pool, INT_ONE, expr_without(a->pool, result, term), most);
  }
  return result;
}

void settle_count(Analysis *a, LoopState *state, Expr count, const Block *block) {
  Solver solver = solver_new(a->facts, state->iteration);
  Expr leaves = expr_le(a->pool, count, state->iteration);
  ExitTest test = {block,
                   leaves,
                   leaves,
                   .is_solved = true,
                   .bound = count,
                   .solution = solution_of(&solver, leaves, count, a->pool->always, SHAPE_RISING)};
  state->tests.count = 0;
  vec_push(a->arena, &state->tests, test);
  state->backedges = (Count){count, a->pool->always, 0};
  state->is_certain = false;
}

bool has_exact_count(const Analysis *a, const LoopState *state) {
  const Count *count = &state->backedges;
  return count->count && (count->condition == a->pool->always || state->is_certain) &&
         !has_assumed_reads(state, count->reads);
}
