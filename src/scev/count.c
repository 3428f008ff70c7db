// From the exits' solutions to the count of the loop, and to what later code may assume of it.
#include "scev/count.h"

#include "affine/tidy.h"
#include "scev/bounds.h"
#include "scev/dormant.h"
#include "scev/ending.h"
#include "scev/exits.h"
#include "scev/guards.h"
#include "scev/reads.h"
#include "scev/recurrence.h"
#include "scev/trips.h"

// Whether the last iteration is counted if it leaves from `block`: when it gets as far as the block
// with this order; or for TRIPS, when it is a trip.
static bool counts_last_pass(Analysis *a, LoopState *state, const Block *block, uint32_t order) {
  return order == TRIPS ? ends_a_trip(a, state, block) : cfg_info(a->cfg, block)->order >= order;
}

// The first of all exits to be taken.
static Solution first_exit(Analysis *a, LoopState *state, uint32_t order) {
  Solver solver = solver_new(a->facts, state->iteration);
  Solution all;
  for (uint32_t i = 0; i < state->tests.count; i++) {
    const ExitTest *test = &state->tests.at[i];
    Solution one = test->solution;
    one.first = expr_plus(a->pool, one.first, counts_last_pass(a, state, test->block, order));
    all = i ? solution_either(&solver, &all, &one) : one;
    if (all.first->size > MAX_COUNT_SIZE)
      break;
  }
  return all;
}

Expr passes_reaching(Analysis *a, LoopState *state, uint32_t order) {
  uint32_t counted = 0;
  vec_each (test, &state->tests)
    counted += counts_last_pass(a, state, test->block, order);
  if (!counted)
    return state->backedges.count;
  if (counted == state->tests.count)
    return tidy_plus(a->facts, state->backedges.count, 1);
  Expr first = first_exit(a, state, order).first;
  return budget_exceeds(budget_of(a), first->size, MAX_COUNT_SIZE)
             ? NULL
             : tidy(a->facts, facts_simplify(a->facts, first));
}

Count count_of_trips(Analysis *a, LoopState *state) {
  Count trips = state->backedges;
  if (!trips.count)
    return trips;
  only_tests_until(a, state, NULL);
  move_to_entry(a, state->loop);
  facts_assume(a->facts, trips.condition);
  trips.count = passes_reaching(a, state, TRIPS);
  return trips;
}

Count count_for_compilers(Analysis *a, const LoopState *state) {
  Count count = state->backedges;
  count.assumes = state->ends_by;
  if (state->ends_by && !memory_effects(a->memory, state->loop).may_leave)
    count.condition = a->pool->always;
  return count;
}

static bool all_solved(const LoopState *state) {
  vec_each (test, &state->tests) {
    if (!test->is_solved)
      return false;
  }
  return true;
}

static void combine_tests(Analysis *a, LoopState *state) {
  ExprPool *pool = a->pool;
  move_to_entry(a, state->loop);
  Solution all = first_exit(a, state, UINT32_MAX);
  if (budget_exceeds(budget_of(a), all.first->size, MAX_COUNT_SIZE))
    return;
  ValueVec stable = {0};
  vec_each (test, &state->tests)
    stable = reads_union(a, stable, test->stable);
  bool is_assumed = stable.count;
  Expr fires = tidy(a->facts, facts_simplify(a->facts, all.fires));
  bool is_plain = all.assumed == pool->always && all.in_range == pool->always;
  state->answer.never_exits = fires == pool->never && is_plain && !is_assumed;
  uint32_t mark = facts_mark(a->facts);
  facts_assume(a->facts, fires);
  Expr count = facts_simplify(a->facts, all.first);
  Expr valid =
      expr_and(pool, all.assumed, expr_replace(pool, all.in_range, state->iteration, count));
  valid = tidy(a->facts, facts_simplify(a->facts, valid));
  facts_assume(a->facts, valid);
  if (facts_are_contradictory(a->facts))
    return;
  count = tidy(a->facts, facts_simplify(a->facts, count));
  facts_release(a->facts, mark);
  Expr condition = expr_and(pool, fires, valid);
  // "0, if it leaves at once" tells nothing, unless the loop is otherwise known not to end.
  if (count == pool->zero && condition != pool->always && (!is_plain || is_assumed))
    return;
  state->backedges =
      (Count){count, valid == pool->always ? fires : tidy(a->facts, condition), stable, 0};
  state->answer.otherwise_endless = is_plain && condition != pool->always;
}

static void find_bounds(Analysis *a, LoopState *state) {
  for (const RecurrenceKind *const *kind = recurrence_kinds; *kind; kind++)
    if ((*kind)->estimate)
      (*kind)->estimate(a, state);
  rule_out_endless_runs(a, state);
}

// A power that neither overflows nor vanishes however large its exponent grows: one of an odd
// number in a form that wraps, or of a variable, which may be -1.
static bool is_lasting_power(void *form, Expr e) {
  if (e->kind != EXPR_POW || !expr_is_const(e->args[0]))
    return e->kind == EXPR_POW;
  bool wraps = expr_has_kind(form, EXPR_MOD) || expr_has_kind(form, EXPR_TRUNC);
  return wraps && !int_trailing_zeros(e->args[0]->value);
}

// 3^k after a billion iterations is too large to evaluate, so a later count keeps the variable's
// name. A client that asks for values, or gives some, still gets the formula.
static bool may_have_huge_power(Analysis *a, const LoopState *state, Expr form) {
  return !a->tracks_everything && expr_has_kind(form, EXPR_POW) &&
         int_less(int_of(MAX_CHEAP_BITS), state->max_iteration) &&
         expr_find(a->pool, form, state->iteration->leaf, is_lasting_power, (void *)form);
}

void name_large_recurrences(Analysis *a, LoopState *state) {
  Expr last = state->last_iteration;
  vec_each (parameter, &state->loop->header->parameters) {
    SymbolState *value = symbol_state_if_made(a, *parameter);
    if (!value || !value->form[UNSIGNED])
      continue;
    Expr form = value->form[value->form[SIGNED]->size < value->form[UNSIGNED]->size];
    bool is_huge = may_have_huge_power(a, state, form);
    value->is_named_after_loop =
        is_huge || form->size + (last ? last->size : 0) > MAX_EXPANSION_SIZE;
    value->is_named_elsewhere = is_huge || expr_term_count(value->form[SIGNED]) > MAX_NESTED_TERMS;
    state->has_named_variable |= value->is_named_after_loop;
    state->hides_a_variable |= value->is_named_elsewhere;
  }
}

// What the code inside and after the loop may assume.
static void publish(Analysis *a, LoopState *state) {
  const Count *count = &state->backedges;
  INVARIANT(!count->count || (is_invariant(count->count, state->iteration) &&
                              is_invariant(count->condition, state->iteration)));
  bool left_as_counted = count->count && !count->stable.count &&
                         (has_exact_count(a, state) || state->answer.otherwise_endless);
  state->last_iteration =
      left_as_counted && count->count->size <= MAX_VALUE_SIZE ? count->count : NULL;
  name_large_recurrences(a, state);
  Expr most =
      has_exact_count(a, state) && !state->is_certain ? count->count : state->bounds.backedges;
  if (most && !expr_is_const(most) && most->size <= MAX_VALUE_SIZE)
    vec_push(a->arena, &block_state(a, state->loop->header)->invariants,
             expr_le(a->pool, state->iteration, most));
  state->is_counted = true;
  refresh_loop(a, state->loop);
}

// Guards are assumed without a try at refuting them. That is tried before a loop is called endless,
// since it may be unreachable instead.
static bool has_false_guard(Analysis *a, const Loop *loop) {
  const Block *block = loop->header;
  for (uint32_t i = 0; i < MAX_GUARD_DISTANCE && cfg_info(a->cfg, block)->dominator; i++) {
    Expr guard = entry_condition(a, block);
    block = cfg_info(a->cfg, block)->dominator;
    move_to_end(a, block);
    if (guard && facts_simplify(a->facts, guard) == a->pool->never)
      return true;
  }
  return false;
}

static void settle_unreachable(Analysis *a, LoopState *state) {
  state->answer = (LoopAnswer){.trips_within_array = INT_INFINITY, .is_unreachable = true};
  state->bounds = (Bounds){0};
  state->max_iteration = INT_ZERO;
  settle_count(a, state, a->pool->zero, state->loop->header);
  state->is_counted = true;
}

void count_loop(Analysis *a, LoopState *state) {
  move_to_entry(a, state->loop);
  if (facts_are_contradictory(a->facts)) {
    settle_unreachable(a, state);
    return;
  }
  find_exit_tests(a, state);
  solve_exit_tests(a, state);
  vec_each (test, &state->tests) {
    if (test->bound)
      offer_bound(a, state, test->bound, test->block);
  }
  state->answer.never_exits = !state->tests.count;
  assume_exits_dormant(a, state);
  if (state->tests.count && all_solved(state))
    combine_tests(a, state);
  if (state->answer.never_exits && has_false_guard(a, state->loop)) {
    settle_unreachable(a, state);
    return;
  }
  if (has_exact_count(a, state) && state->tests.count > 1)
    offer_bound(a, state, state->backedges.count, vec_last(&state->tests).block);
  if (!has_exact_count(a, state) || !expr_is_const(state->backedges.count))
    find_bounds(a, state);
  publish(a, state);
}
