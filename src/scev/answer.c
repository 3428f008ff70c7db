// The record that clients see: its claims, and the reason for what is missing.
#include "affine/tidy.h"
#include "scev/bounds.h"
#include "scev/count.h"
#include "scev/ending.h"
#include "scev/exits.h"
#include "scev/guards.h"
#include "scev/trips.h"

Claim claim_of(Analysis *a, const LoopState *state, Count count) {
  const Block *header = state->loop->header;
  if (!count.count || !is_available(a, count.count, header) ||
      !is_available(a, count.condition, header))
    return (Claim){0};
  return (Claim){count.count, count.condition == a->pool->always ? NULL : count.condition,
                 count.stable, count.assumes};
}

// Where a call may leave the loop, a count is an upper bound. It has to be one also for a run that
// would otherwise have gone on to undefined behaviour, and should not promise far more than `max`.
static Count as_upper_bound(Analysis *a, const LoopState *state, Count count) {
  ExprPool *pool = a->pool;
  Int max = state->answer.max;
  bool is_certain = state->is_certain || state->ends_by;
  if (!count.count || (expr_is_const(count.count) && !is_certain) || !int_is_finite(max) ||
      !memory_effects(a->memory, state->loop).may_leave)
    return count;
  Int most = count.count == state->bounds.backedges ? state->bounds.formula_max
                                                    : facts_upper_bound(a->facts, count.count);
  if (int_less(int_add(a->arena, max, max), most)) {
    count.count = expr_min(pool, count.count, expr_const(pool, max));
    count.assumes |= state->answer.max_assumes;
  }
  if (is_certain) {
    count.count = expr_select(pool, count.condition, count.count, expr_const(pool, max));
    count.condition = pool->always;
  }
  return count;
}

static Claim bound_claim(Analysis *a, const LoopState *state, Expr bound) {
  if (!bound)
    return (Claim){0};
  bound = tidy(a->facts, facts_simplify(a->facts, bound));
  return claim_of(a, state, (Count){bound, a->pool->always, {0}, 0});
}

// A search from one pointer to another stops at the second, if not before.
static Claim bound_by_pointers(Analysis *a, LoopState *state) {
  vec_each (test, &state->tests) {
    if (!awaits_pointer(a, state, test))
      continue;
    move_to_entry(a, state->loop);
    facts_assume(a->facts, test->solution.fires);
    Claim claim = bound_claim(
        a, state,
        expr_plus(a->pool, test->solution.first, !only_tests_until(a, state, test->block)));
    claim.stable = test->stable;
    claim.assumes = ASSUMES_POINTERS_MEET;
    return claim;
  }
  return (Claim){0};
}

static void write_bounds(Analysis *a, LoopState *state) {
  LoopAnswer *answer = &state->answer;
  const Bounds *bounds = &state->bounds;
  answer->symbolic_max = answer->exact;
  answer->constant_max_trips = bounds->constant_trips;
  if (int_at_most(bounds->constant_trips, answer->trips_within_array))
    answer->trips_within_array = INT_INFINITY;
  if (answer->exact.count && claim_is_unconditional(&answer->trips))
    return;
  move_to_entry(a, state->loop);
  if (!answer->exact.count)
    answer->symbolic_max = bound_claim(a, state, bounds->backedges);
  if (!answer->symbolic_max.count && int_is_finite(answer->max))
    answer->symbolic_max =
        (Claim){expr_const(a->pool, answer->max), .assumes = answer->max_assumes};
  answer->max_trips = bound_claim(a, state, bounds->trips);
  if (bounds->least)
    answer->min_trips = bound_claim(
        a, state,
        expr_plus(a->pool, bounds->least, ends_a_trip(a, state, state->tests.at[0].block)));
  if (!answer->max_trips.count && !answer->trips.count)
    answer->max_trips = bound_by_pointers(a, state);
}

static void write_exits(Analysis *a, LoopState *state) {
  vec_each (test, &state->tests) {
    ExitAnswer exit = {test->block, test->leaves, {0}};
    const Solution *solution = &test->solution;
    if (test->is_solved) {
      Expr condition = solution_condition(a, state, solution);
      if (condition != a->pool->never)
        exit.taken = claim_of(a, state, (Count){solution->first, condition, test->stable, 0});
    }
    vec_push(a->arena, &state->exits, exit);
  }
}

ExitVec analysis_exits(Analysis *a, const Loop *loop) {
  LoopState *state = loop_state(a, loop);
  if (!state->exits.count)
    write_exits(a, state);
  return state->exits;
}

typedef struct {
  const Analysis *analysis;
  Expr iteration;
  const Value *culprit;
} CulpritSearch;

static Reason reason_of(const Value *value) {
  if (!value->def)
    return REASON_RECURRENCE;
  if (value->def->code == OP_HOISTED)
    return reason_of(value->def->data.read);
  return value->def->code == OP_LOAD   ? REASON_LOAD
         : value->def->code == OP_CALL ? REASON_CALL
                                       : REASON_OPERATION;
}

// A load or a call explains more than a variable that may merely be fed by one.
static bool note_culprit(void *context, Expr e) {
  CulpritSearch *found = context;
  const Value *value =
      e->leaf > found->iteration->leaf ? analysis_value_of(found->analysis, e) : NULL;
  if (value && (!found->culprit || reason_of(value) < reason_of(found->culprit)))
    found->culprit = value;
  return false;
}

static void explain_test(Analysis *a, LoopState *state, const ExitTest *test) {
  LoopAnswer *answer = &state->answer;
  const Op *terminator = answer->culprit_exit = test->block->last;
  if (!test->leaves) {
    const Op *call = terminator->previous;
    bool is_invoke = terminator->code == OP_FORK && call && call->code == OP_CALL;
    answer->reason = test->is_skipped ? REASON_SKIPPED_EXIT
                     : is_invoke      ? REASON_CALL
                                      : REASON_OPERATION;
    answer->culprit = is_invoke && call->result_count ? op_result(call) : NULL;
    return;
  }
  CulpritSearch found = {a, state->iteration, NULL};
  expr_find(a->pool, test->is_solved ? test->leaves : test->modelled, state->iteration->leaf,
            note_culprit, &found);
  answer->culprit = found.culprit;
  answer->reason = found.culprit ? reason_of(found.culprit) : REASON_UNSOLVED;
  if (found.culprit && value_state(a, found.culprit)->is_abbreviated)
    budget_record(budget_of(a), LIMIT_NAMED(MAX_VALUE_SIZE));
}

// Whether the exit is the statement's own condition: before its body, or at the end of that.
static bool is_own_test(const Analysis *a, const Loop *loop, const Block *block) {
  vec_each (edge, &loop->backedges)
    if ((*edge)->from == block)
      return true;
  return loop->body && !cfg_dominates(a->cfg, loop->body, block);
}

// Of the tests that are least understood, the loop's own is blamed before an exit for errors.
static uint32_t blame_for(const Analysis *a, const LoopState *state, const ExitTest *test) {
  return 4U * !test->is_solved + 2U * !test->bound + is_own_test(a, state->loop, test->block);
}

static void write_reason(Analysis *a, LoopState *state) {
  LoopAnswer *answer = &state->answer;
  if (answer->exact.count)
    return;
  if (answer->never_exits || answer->predicated.count) {
    answer->reason = answer->never_exits ? REASON_NEVER_EXITS : REASON_CONDITIONAL;
    return;
  }
  const ExitTest *worst = NULL;
  vec_each (test, &state->tests) {
    if (!worst || blame_for(a, state, test) > blame_for(a, state, worst))
      worst = test;
  }
  explain_test(a, state, worst);
  if (state->backedges.count) // it has a count, but in terms of a value that may not be defined
    answer->reason = REASON_OPERATION;
  // More work would not have told what a load or a call gives.
  if (is_over_budget(a) || (budget_of(a)->task.reached.unit && answer->reason != REASON_LOAD &&
                            answer->reason != REASON_CALL)) {
    answer->reason = REASON_BUDGET;
    answer->limit = budget_of(a)->task.reached;
  }
}

void write_answer(Analysis *a, LoopState *state) {
  ExprPool *pool = a->pool;
  LoopAnswer *answer = &state->answer;
  Count trips = count_of_trips(a, state);
  if (state->is_certain)
    trips.condition = pool->always;
  if (answer->is_unreachable)
    trips.count = pool->zero;
  answer->trips = claim_of(a, state, trips);
  answer->trip_multiple = INT_ONE;
  Count backedges = count_for_compilers(a, state);
  if (backedges.count && !backedges.stable.count && (has_exact_count(a, state) || state->ends_by))
    answer->trip_multiple = facts_divisor(a->facts, expr_plus(pool, backedges.count, 1));
  Claim claim = claim_of(a, state, as_upper_bound(a, state, backedges));
  *(claim_is_unconditional(&claim) ? &answer->exact : &answer->predicated) = claim;
  if (!answer->exact.count && int_is(answer->max, 0)) {
    answer->exact = (Claim){pool->zero, .assumes = answer->max_assumes};
    answer->predicated = (Claim){0};
  }
  write_bounds(a, state);
  write_reason(a, state);
  if (answer->never_exits || answer->otherwise_endless)
    find_overflowing_variable(a, state);
}
