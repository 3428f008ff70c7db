#include "scev/bounds.h"

#include "scev/exits.h"
#include "scev/guards.h"
#include "scev/trips.h"

static Expr lesser(Analysis *a, Expr known, Expr offered) {
  if (!known)
    return offered;
  return known->size + offered->size > 2 * MAX_VALUE_SIZE ? known
                                                          : expr_min(a->pool, known, offered);
}

static void narrow_iteration(Analysis *a, LoopState *state, Int most) {
  if (int_less(most, state->max_iteration)) {
    state->max_iteration = most;
    facts_refresh_range(a->facts, state->iteration);
  }
}

void offer_bound_assuming(LoopState *state, Int count, uint32_t assumes) {
  LoopAnswer *answer = &state->answer;
  count = int_max(count, INT_ZERO);
  if (int_less(count, answer->max) || (!assumes && int_equal(count, answer->max))) {
    answer->max = count;
    answer->max_assumes = assumes;
  }
}

static void offer_constants(Analysis *a, LoopState *state, Int backedges, Int trips) {
  Bounds *bounds = &state->bounds;
  bounds->max = int_min(bounds->max, int_max(backedges, INT_ZERO));
  bounds->constant_trips = int_min(bounds->constant_trips, int_max(trips, INT_ZERO));
  offer_bound_assuming(state, bounds->max, 0);
  narrow_iteration(a, state, bounds->max);
}

void offer_array_bound(Analysis *a, LoopState *state, Int count, const Op *access) {
  LoopAnswer *answer = &state->answer;
  const Block *before = a->cfg->blocks.at[cfg_info(a->cfg, access->block)->order - 1];
  const Block *body = state->loop->body;
  // An access in the statement's own condition is made once more than the body runs.
  bool is_in_condition = body && !cfg_dominates(a->cfg, body, access->block);
  Int trips = int_plus(a->arena, count, !is_in_condition && !only_tests_until(a, state, before));
  offer_bound_assuming(state, count, ASSUMES_ARRAY_SIZE);
  if (int_less(trips, answer->trips_within_array)) {
    answer->trips_within_array = trips;
    answer->array_access = access;
  }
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

// The most backedges, by the facts about an iteration that takes one. A loop that takes none is
// within any bound.
static Int most_backedges(Analysis *a, const LoopState *state, Expr formula, Int *formula_max) {
  *formula_max = INT_INFINITY;
  if (facts_are_contradictory(a->facts))
    return INT_ZERO;
  Int most = int_plus(a->arena,
                      formula ? facts_range(a->facts, state->iteration).high
                              : facts_upper_bound(a->facts, state->iteration),
                      1);
  if (formula)
    most = int_min(most, *formula_max = facts_upper_bound(a->facts, formula));
  vec_each (test, &state->tests) {
    if (test->is_solved && !test->bound && !test->stable.count &&
        facts_prove(a->facts, solution_condition(a, state, &test->solution)))
      most = int_min(most, facts_upper_bound(a->facts, test->solution.first));
  }
  return int_max(most, INT_ZERO);
}

static void assume_backedge(Analysis *a, const LoopState *state) {
  move_to_entry(a, state->loop);
  assume_loop_goes_on(a, state);
  assume_guard_defined(a, state);
}

void tighten_constant_bounds(Analysis *a, LoopState *state) {
  Bounds *bounds = &state->bounds;
  int64_t last_pass = !only_tests_until(a, state, NULL);
  assume_backedge(a, state);
  Int most = most_backedges(a, state, bounds->backedges, &bounds->formula_max);
  Int trips = int_plus(a->arena, most, last_pass);
  if (bounds->backedges && bounds->trips == bounds->backedges)
    trips = int_min(trips, int_max(bounds->formula_max, int_of(last_pass)));
  offer_constants(a, state, most, trips);
}

// Code that runs in a later iteration comes after an overflow, which is undefined. So the bound
// also narrows the iteration for the loops inside and after this one.
void bound_by_overflow(Analysis *a, LoopState *state) {
  if (!state->defined.count)
    return;
  assume_backedge(a, state);
  assume_no_overflow(a, state);
  assume_next_iteration_defined(a, state);
  Int formula_max, most = most_backedges(a, state, state->bounds.backedges, &formula_max);
  offer_bound_assuming(state, most, ASSUMES_NO_OVERFLOW);
  narrow_iteration(a, state, most);
}

void bound_by_certain_count(Analysis *a, LoopState *state) {
  assume_backedge(a, state);
  assume_no_overflow(a, state);
  facts_assume(a->facts, state->backedges.condition);
  Int formula_max, most = most_backedges(a, state, state->backedges.count, &formula_max);
  offer_bound_assuming(state, most, state->ends_by);
}

static bool is_parameter(void *context, Expr e) {
  const LoopContext *within = context;
  const Value *value = lifted_value(within->analysis, e);
  return e == within->state->iteration ||
         (value && !value->def && value->owner == within->state->loop->header);
}

Expr with_unknowns_at_most(Analysis *a, const LoopState *state, Expr e) {
  Expr result = e;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (is_closed(term.atom, state->iteration) ||
        expr_find(a->pool, term.atom, state->iteration->leaf, is_parameter,
                  &(LoopContext){a, (LoopState *)state}))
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
  state->backedges = (Count){count, a->pool->always, {0}, 0};
  state->is_certain = false;
}

bool has_exact_count(const Analysis *a, const LoopState *state) {
  const Count *count = &state->backedges;
  return count->count && (count->condition == a->pool->always || state->is_certain) &&
         !count->stable.count;
}
