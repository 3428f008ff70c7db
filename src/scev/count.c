// From the exits' solutions to the count of the loop, and to what later code may assume of it.
#include "scev/count.h"

#include "affine/tidy.h"
#include "scev/bounds.h"
#include "scev/dormant.h"
#include "scev/exits.h"
#include "scev/place.h"
#include "scev/reads.h"
#include "scev/recurrence.h"

enum { MAX_COMBINED_TESTS = 24, MAX_COUNT_SIZE = 600, MAX_EXPONENT = 1024 };

// The first of all exits to be taken. Those from the block with `order` on count one more.
static Solution first_exit(Analysis *a, const LoopState *state, uint32_t order) {
  Solver solver = solver_new(a->facts, state->iteration);
  Solution all;
  for (uint32_t i = 0; i < state->tests.count; i++) {
    const ExitTest *test = &state->tests.at[i];
    Solution one = test->solution;
    one.first = expr_plus(a->pool, one.first, cfg_info(a->cfg, test->block)->order >= order);
    all = i ? solution_either(&solver, &all, &one) : one;
  }
  return all;
}

Expr passes_reaching(Analysis *a, const LoopState *state, uint32_t order) {
  if (cfg_info(a->cfg, vec_last(&state->tests).block)->order < order)
    return state->backedges.count;
  if (cfg_info(a->cfg, state->tests.at[0].block)->order >= order)
    return tidy_plus(a->facts, state->backedges.count, 1);
  return tidy(a->facts, facts_simplify(a->facts, first_exit(a, state, order).first));
}

Count count_of_trips(Analysis *a, LoopState *state) {
  Count trips = state->backedges;
  if (!trips.count)
    return trips;
  only_tests_until(a, state, NULL);
  place_at_entry(a, state->loop);
  facts_assume(a->facts, trips.condition);
  trips.count = passes_reaching(a, state, state->first_effect);
  return trips;
}

static bool all_solved(const LoopState *state) {
  vec_each (test, &state->tests) {
    if (!test->is_solved)
      return false;
  }
  return state->tests.count <= MAX_COMBINED_TESTS;
}

static void combine_tests(Analysis *a, LoopState *state) {
  ExprPool *pool = a->pool;
  place_at_entry(a, state->loop);
  Solution all = first_exit(a, state, UINT32_MAX);
  uint32_t reads = 0;
  vec_each (test, &state->tests) {
    reads |= test->reads;
  }
  if (all.first->size > MAX_COUNT_SIZE) {
    state->ran_out = true;
    return;
  }
  bool is_assumed = has_assumed_reads(state, reads);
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
      (Count){count, valid == pool->always ? fires : tidy(a->facts, condition), reads};
  state->answer.otherwise_endless = is_plain && condition != pool->always;
}

// If the loop cannot go on for ever, a condition whose failure would make it do so holds.
// Returns whether the bounds may now be tighter.
static bool rule_out_endless_runs(Analysis *a, LoopState *state) {
  Count *count = &state->backedges;
  if (!state->answer.otherwise_endless)
    return false;
  LoopEffects effects = memory_effects(a->memory, state->loop);
  state->is_certain =
      effects.must_end || (int_is_finite(state->answer.max) && count->count != a->pool->zero);
  state->answer.otherwise_endless = !state->is_certain;
  if (!state->is_certain || effects.may_leave)
    return false;
  bool is_a_bound = !has_assumed_reads(state, count->reads);
  if (is_a_bound) {
    vec_push(a->arena, &state->defined, count->condition);
    offer_bound(a, state, count->count, vec_last(&state->tests).block);
  }
  count->condition = a->pool->always;
  state->is_certain = false;
  return is_a_bound;
}

static void find_bounds(Analysis *a, LoopState *state) {
  for (const RecurrenceKind *const *kind = recurrence_kinds; *kind; kind++)
    if ((*kind)->estimate)
      (*kind)->estimate(a, state);
  // Unless the language says that the loop ends, it takes a bound to show that.
  if (state->answer.otherwise_endless && memory_effects(a->memory, state->loop).must_end)
    rule_out_endless_runs(a, state);
  tighten_constant_bounds(a, state);
  if (rule_out_endless_runs(a, state))
    tighten_constant_bounds(a, state);
}

static bool dominates_exits(Analysis *a, const LoopState *state, Expr e) {
  vec_each (test, &state->tests) {
    ExprVec leaves = {0};
    expr_collect_leaves(a->pool, e, &leaves);
    vec_each (leaf, &leaves) {
      const Value *value = analysis_value_of(a, *leaf);
      if (value && value_block(value) && !cfg_dominates(a->cfg, value_block(value), test->block))
        return false;
    }
  }
  return true;
}

// A power that neither overflows nor vanishes however large its exponent grows: one of an odd
// number in a form that wraps, or of a variable, which may be -1.
static bool is_lasting_power(void *form, Expr e) {
  if (e->kind != EXPR_POW || !expr_is_const(e->args[0]))
    return e->kind == EXPR_POW;
  bool wraps = expr_has_kind(form, EXPR_MOD) || expr_has_kind(form, EXPR_TRUNC);
  return wraps && !int_trailing_zeros(e->args[0]->value);
}

// Nobody could evaluate a count with 3^k in it after a billion iterations. Queries and
// given values have use for the formula all the same.
static bool may_have_huge_power(Analysis *a, const LoopState *state, Expr form) {
  return !a->tracks_everything && expr_has_kind(form, EXPR_POW) &&
         int_less(int_of(MAX_EXPONENT), state->answer.max) &&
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
  bool left_as_counted = count->count && !has_assumed_reads(state, count->reads) &&
                         (has_exact_count(a, state) || state->answer.otherwise_endless);
  Expr last = left_as_counted ? unhoist_reads(a, state, count->count) : NULL;
  if (last && (last->size > MAX_VALUE_SIZE || (count->reads && !dominates_exits(a, state, last))))
    last = NULL;
  state->last_iteration = last;
  name_large_recurrences(a, state);
  Expr most =
      has_exact_count(a, state) && !state->is_certain ? count->count : state->bounds.backedges;
  if (most && !expr_is_const(most) && most->size <= MAX_VALUE_SIZE &&
      unhoist_reads(a, state, most) == most)
    vec_push(a->arena, &block_state(a, state->loop->header)->invariants,
             expr_le(a->pool, state->iteration, most));
  state->is_counted = true;
  refresh_loop(a, state->loop);
}

// Guards are recorded without an attempt to refute them. Before a loop is called endless, that is
// made.
static bool has_false_guard(Analysis *a, const Loop *loop) {
  enum { MAX_GUARDS = 16 };
  const Block *block = loop->header;
  for (uint32_t i = 0; i < MAX_GUARDS && cfg_info(a->cfg, block)->dominator; i++) {
    Expr guard = entry_condition(a, block);
    block = cfg_info(a->cfg, block)->dominator;
    place_at_end(a, block);
    if (guard && facts_simplify(a->facts, guard) == a->pool->never)
      return true;
  }
  return false;
}

static void settle_unreachable(Analysis *a, LoopState *state) {
  state->answer = (LoopAnswer){.is_unreachable = true};
  state->bounds = (Bounds){0};
  settle_count(a, state, a->pool->zero, state->loop->header);
  state->is_counted = true;
}

void count_loop(Analysis *a, LoopState *state) {
  place_at_entry(a, state->loop);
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
