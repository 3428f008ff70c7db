// The order of the work, and the queries.
#include "scev/bounds.h"
#include "scev/control.h"
#include "scev/count.h"
#include "scev/guards.h"
#include "scev/recurrence.h"
#include "scev/relevance.h"
#include "scev/translate.h"

Analysis *analysis_new(const Function *function, const Cfg *cfg) {
  Arena *arena = function->ir->arena;
  Analysis *a = arena_new(arena, Analysis);
  *a = (Analysis){.function = function,
                  .cfg = cfg,
                  .arena = arena,
                  .pool = expr_pool_new(arena),
                  .memory = memory_new(function, cfg),
                  .relevance = arena_array(arena, uint8_t, function->ir->value_count),
                  .loops = arena_array(arena, LoopState, cfg->loops.count),
                  .blocks = arena_array(arena, BlockState, cfg->blocks.count)};
  leaves_start(a);
  return a;
}

ExprPool *analysis_pool(const Analysis *a) {
  return a->pool;
}

Memory *analysis_memory(const Analysis *a) {
  return a->memory;
}

void analysis_bind(Analysis *a, const Value *value, Int bits) {
  ValueState *state = value_state(a, value);
  state->bits = expr_const(a->pool, int_wrap(a->arena, bits, value->width, UNSIGNED));
  state->is_bound = true;
  a->tracks_everything = true; // any branch may now be decided
}

void analysis_assume(Analysis *a, Expr condition) {
  vec_push(a->arena, &a->assumptions, condition);
}

// Each loop has an allowance of its own, which the way there does not draw on.
static Allowance start_work(Analysis *a, const LoopState *state) {
  move_to_entry(a, state->loop);
  return budget_open(budget_of(a), MAX_LOOP_STEPS);
}

static bool find_more_recurrences(Analysis *a, LoopState *state) {
  Allowance outer = start_work(a, state);
  bool found = find_recurrences(a, state);
  budget_close(budget_of(a), outer);
  return found;
}

static void analyze_loop(Analysis *a, LoopState *state) {
  *state = (LoopState){state->loop,
                       state->iteration,
                       INT_INFINITY,
                       state->sized_accesses,
                       .last_iteration = state->last_iteration,
                       .is_counted = state->is_counted};
  state->bounds.max = state->bounds.constant_trips = INT_INFINITY;
  state->answer.max = state->answer.trips_within_array = INT_INFINITY;
  block_state(a, state->loop->header)->invariants.count = 0;
  facts_refresh_range(a->facts, state->iteration);
  Allowance outer = start_work(a, state);
  find_recurrences(a, state);
  count_loop(a, state);
  write_answer(a, state);
  budget_close(budget_of(a), outer);
}

// Inner loops need the recurrences of outer ones. Where it is the other way round too, the inner
// loops are first counted in terms of the outer variables. Each further pass follows a new find.
static void analyze_nest(Analysis *a, const Loop *outermost) {
  for (uint32_t pass = 1;; pass++) {
    for (uint32_t i = outermost->index; i <= outermost->last_inner; i++)
      analyze_loop(a, &a->loops[i]);
    bool found = false;
    for (uint32_t i = outermost->last_inner + 1; i-- > outermost->index;) {
      LoopState *state = &a->loops[i];
      if (!state->waits_for_inner_loop)
        continue;
      uint32_t known = block_state(a, state->loop->header)->invariants.count;
      found |= find_more_recurrences(a, state);
      found |= !has_exact_count(a, state) && !state->bounds.backedges && pass == 1 &&
               block_state(a, state->loop->header)->invariants.count > known;
    }
    if (!found)
      break;
  }
  for (uint32_t i = outermost->index + 1; i <= outermost->last_inner; i++) {
    LoopState *state = &a->loops[i];
    const Loop *parent = state->loop->parent;
    if (!parent->parent || loop_state(a, parent)->answer.total.count)
      state->answer.total = total_of(a, state, TOTAL_BACKEDGES);
  }
}

void analysis_run(Analysis *a) {
  find_relevant_values(a);
  for (uint32_t i = 0; i < a->cfg->loops.count; i = a->cfg->loops.at[i]->last_inner + 1)
    analyze_nest(a, a->cfg->loops.at[i]);
}

const LoopAnswer *analysis_answer(const Analysis *a, const Loop *loop) {
  return &loop_state(a, loop)->answer;
}

// Before the first query, and whichever that is, all that counting had no use for is worked out
// too, in one fixed order. Queries then change nothing that a later one could see.
static void track_everything(Analysis *a) {
  if (a->is_frozen)
    return;
  a->tracks_everything = true;

  forget_guards(a);
  vec_each (block, &a->cfg->preorder) {
    if (is_header(a, *block)) {
      LoopState *state = loop_state(a, loop_of(a, *block));
      find_more_recurrences(a, state);
      name_large_recurrences(a, state);
      refresh_loop(a, state->loop);
    } else if ((*block)->parameters.count) {
      move_to_start(a, *block);
    }
    if (block_edge_count(*block) > 1)
      edge_condition(a, (*block)->last->edges);
  }
  a->is_frozen = true;
  forget_guards(a);
}

Claim analysis_total_trips(Analysis *a, const Loop *loop) {
  LoopState *state = loop_state(a, loop);
  if (!state->answer.total.count)
    return (Claim){0};
  // More facts could only make a formula shorter.
  if (!expr_is_const(state->answer.total.count))
    track_everything(a);
  return total_of(a, state, TOTAL_TRIPS);
}

Facts *analysis_entry_facts(Analysis *a, const Loop *loop) {
  move_to_entry(a, loop);
  return a->facts;
}

Expr analysis_counter(Analysis *a, const Value *parameter, Signedness signedness) {
  const SymbolState *state = symbol_state_if_made(a, parameter);
  if (!state || !(a->relevance[parameter->id] & DECIDES) || !state->form[signedness])
    return NULL;
  move_to_start(a, parameter->owner);
  return facts_simplify(a->facts, state->form[signedness]);
}

Facts *analysis_facts_at(Analysis *a, const Block *block) {
  track_everything(a);
  move_to_start(a, block);
  return a->facts;
}

// Counting keeps the name of a variable whose value on leaving its loop is large. Whoever asks
// for just that value is told it.
static Expr spell_out_rule(Rewriter *rewriter, Expr e) {
  const Analysis *a = rewriter->context;
  const Value *value = lifted_value(a, e);
  const SymbolState *state = value ? symbol_state_if_made(a, value) : NULL;
  if (!state || !state->is_named_after_loop || state->is_piecewise)
    return NULL;
  const Loop *loop = loop_of(a, value->owner);
  bool is_known = loop_encloses(loop, a->scope) || loop_state(a, loop)->last_iteration;
  return is_known ? state->form[e->kind == EXPR_SEXT] : e;
}

Expr analysis_value_at(Analysis *a, const Value *value, Signedness signedness, const Block *block) {
  Facts *facts = analysis_facts_at(a, block);
  const SymbolState *state = translate(a, value)->symbol;
  Expr e =
      state && state->is_piecewise ? state->form[signedness] : value_view(a, value, signedness);
  Rewriter speller = {a->pool, spell_out_rule, a, .first_leaf = 1};
  return facts_simplify(facts, rewrite(&speller, facts_simplify(facts, e)));
}

Expr analysis_truth_at(Analysis *a, const Value *value, const Block *block) {
  Facts *facts = analysis_facts_at(a, block);
  return facts_simplify(facts, value_truth(a, value));
}

const char *analysis_recurrence_kind(Analysis *a, const Value *parameter) {
  track_everything(a);
  const SymbolState *state = symbol_state_if_made(a, parameter);
  return state && state->kind ? state->kind->name : NULL;
}

static bool shares_a_leaf(Analysis *a, Expr e, const ExprVec *leaves) {
  vec_each (leaf, leaves) {
    if (expr_mentions(a->pool, e, *leaf))
      return true;
  }
  return false;
}

static bool is_finished_iteration(void *context, Expr e) {
  const Analysis *a = context;
  return e->kind == EXPR_ITERATION && !loop_encloses(analysis_loop_of(a, e), a->scope);
}

// Only the nearest, or the guards of each loop in a row would repeat those of all before it.
ExprVec analysis_guards(Analysis *a, const Loop *loop) {
  ExprVec leaves = {0}, guards = {0};
  track_everything(a);
  ExitVec exits = analysis_exits(a, loop);
  vec_each (exit, &exits) {
    if (exit->leaves)
      expr_collect_leaves(a->pool, exit->leaves, &leaves);
  }
  uint32_t distance = 0;
  for (const Block *block = loop->header;
       cfg_info(a->cfg, block)->dominator && distance++ < MAX_GUARD_DISTANCE;
       block = cfg_info(a->cfg, block)->dominator) {
    Expr guard = entry_condition(a, block);
    if (!guard || expr_is_const(guard))
      continue;
    move_to_start(a, cfg_info(a->cfg, block)->dominator);
    guard = facts_simplify(a->facts, guard);
    move_to_start(a, block);
    if (shares_a_leaf(a, guard, &leaves) && !expr_find(a->pool, guard, 1, is_finished_iteration, a))
      vec_push(a->arena, &guards, guard);
  }
  return guards;
}
