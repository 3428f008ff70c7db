// The record that clients see: claims in terms of named values, and the reason for what is missing.
#include "affine/tidy.h"
#include "scev/bounds.h"
#include "scev/count.h"
#include "scev/exits.h"
#include "scev/place.h"
#include "scev/reads.h"

typedef struct {
  Analysis *analysis;
  const Block *header;
} Statement;

static bool cannot_be_named(void *context, Expr e) {
  const Statement *statement = context;
  const Value *value = analysis_value_of(statement->analysis, e);
  return (value && !value->name.length) ||
         (expr_is_leaf(e) && !leaf_is_available(statement->analysis, e, statement->header));
}

static bool can_be_stated(Analysis *a, const LoopState *state, Expr e) {
  return !expr_find(a->pool, e, 1, cannot_be_named, &(Statement){a, state->loop->header});
}

Claim claim_of(Analysis *a, const LoopState *state, Count count) {
  if (!count.count || !can_be_stated(a, state, count.count) ||
      !can_be_stated(a, state, count.condition))
    return (Claim){0};
  Claim claim = {.count = unhoist_reads(a, state, count.count)};
  if (count.condition != a->pool->always)
    claim.condition = unhoist_reads(a, state, count.condition);
  for (uint32_t i = 0; i < state->reads.count; i++) {
    const HoistedRead *read = &state->reads.at[i];
    ValueVec *list = has_assumed_reads(state, read->needs) ? &claim.stable : &claim.invariant;
    if (count.reads >> i & 1)
      vec_push(a->arena, list, (Value *)read->value);
  }
  return claim;
}

// Where a call may leave the loop, a count is an upper bound. It has to be one also for a run that
// would otherwise have gone on to undefined behaviour, and should not promise far more than `max`.
static Count as_upper_bound(Analysis *a, const LoopState *state, Count count) {
  ExprPool *pool = a->pool;
  Int max = state->answer.max;
  if (!count.count || (expr_is_const(count.count) && !state->is_certain) || !int_is_finite(max) ||
      !memory_effects(a->memory, state->loop).may_leave)
    return count;
  Int most = count.count == state->bounds.backedges ? state->bounds.formula_max
                                                    : facts_upper_bound(a->facts, count.count);
  if (int_less(int_add(a->arena, max, max), most))
    count.count = expr_min(pool, count.count, expr_const(pool, max));
  if (state->is_certain)
    count = (Count){expr_select(pool, count.condition, count.count, expr_const(pool, max)),
                    pool->always, count.reads};
  return count;
}

static Claim bound_claim(Analysis *a, const LoopState *state, Expr bound) {
  uint32_t reads = 0;
  if (!bound)
    return (Claim){0};
  vec_each (test, &state->tests) {
    reads |= test->bound ? test->reads : 0;
  }
  for (uint32_t i = 0; i < state->reads.count; i++)
    if (expr_mentions(a->pool, bound, state->reads.at[i].symbol))
      reads |= state->reads.at[i].needs;
  bound = tidy(a->facts, facts_simplify(a->facts, bound));
  return claim_of(a, state, (Count){bound, a->pool->always, reads});
}

static void write_bounds(Analysis *a, LoopState *state) {
  LoopAnswer *answer = &state->answer;
  answer->symbolic_max = answer->exact;
  answer->constant_max_trips = state->bounds.constant_trips;
  if (answer->exact.count)
    return;
  place_at_entry(a, state->loop);
  answer->symbolic_max = bound_claim(a, state, state->bounds.backedges);
  answer->max_trips = bound_claim(a, state, state->bounds.trips);
  if (!answer->symbolic_max.count && int_is_finite(answer->max))
    answer->symbolic_max.count = expr_const(a->pool, answer->max);
  if (state->bounds.least)
    answer->min_trips =
        bound_claim(a, state,
                    expr_plus(a->pool, state->bounds.least,
                              !only_tests_until(a, state, state->tests.at[0].block)));
}

static void write_exits(Analysis *a, LoopState *state) {
  vec_each (test, &state->tests) {
    ExitAnswer exit = {
        test->block, test->leaves ? unhoist_reads(a, state, test->leaves) : NULL, {0}};
    const Solution *solution = &test->solution;
    if (test->is_solved) {
      Expr condition = solution_condition(a, state, solution);
      if (condition != a->pool->never)
        exit.taken = claim_of(a, state, (Count){solution->first, condition, test->reads});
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
} Blame;

static Reason reason_of(const Value *value) {
  if (!value->def)
    return REASON_RECURRENCE;
  return value->def->code == OP_LOAD   ? REASON_LOAD
         : value->def->code == OP_CALL ? REASON_CALL
                                       : REASON_OPERATION;
}

// A load or a call explains more than a variable that may merely be fed by one.
static bool blame(void *context, Expr e) {
  Blame *found = context;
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
  Blame found = {a, state->iteration, NULL};
  expr_find(a->pool, test->is_solved ? test->leaves : test->modelled, state->iteration->leaf, blame,
            &found);
  answer->culprit = found.culprit;
  answer->reason = found.culprit ? reason_of(found.culprit) : REASON_UNSOLVED;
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
    if (!worst || (worst->is_solved && !test->is_solved) || (worst->bound && !test->bound))
      worst = test;
  }
  explain_test(a, state, worst);
  if (state->backedges.count) // it has a count, but in terms of a value without a name
    answer->reason = REASON_OPERATION;
  if (state->ran_out || is_over_budget(a, state))
    answer->reason = REASON_BUDGET;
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
  if (has_exact_count(a, state))
    answer->trip_multiple = facts_divisor(a->facts, expr_plus(pool, state->backedges.count, 1));
  Claim claim = claim_of(a, state, as_upper_bound(a, state, state->backedges));
  *(claim_is_unconditional(&claim) ? &answer->exact : &answer->predicated) = claim;
  if (!answer->exact.count && int_is(answer->max, 0)) {
    answer->exact = (Claim){.count = pool->zero};
    answer->predicated = (Claim){0};
  }
  write_bounds(a, state);
  write_reason(a, state);
}
