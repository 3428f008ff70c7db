#include "scev/dormant.h"

#include "scev/control.h"
#include "scev/guards.h"
#include "scev/reads.h"

// What must hold for an exit to be taken, and the reads that this is said in.
typedef struct {
  Analysis *analysis;
  LoopState *state;
  Expr needed;
  ValueVec stable;
} Trigger;

static void add_fixed_part(Trigger *trigger, Expr condition) {
  Analysis *a = trigger->analysis;
  for (uint32_t i = 0; i < (condition->kind == EXPR_ALL ? condition->count : 1); i++) {
    ValueVec stable = {0};
    Expr part = condition->kind == EXPR_ALL ? condition->args[i] : condition;
    part = with_stable_reads(a, trigger->state, part, &stable);
    if (is_invariant(part, trigger->state->iteration) && part->size <= MAX_EXPANSION_SIZE) {
      trigger->needed = expr_and(a->pool, trigger->needed, part);
      trigger->stable = reads_union(a, trigger->stable, stable);
    }
  }
}

static bool leaves_its_loop(const Analysis *a, const Block *block) {
  block_each_edge (edge, block)
    if (!loop_contains(a->cfg, loop_of(a, block), edge->to))
      return true;
  return false;
}

static bool starts_inner_loop(const Analysis *a, const Block *block) {
  return is_header(a, block) ||
         (block_edge_count(block) == 1 && is_header(a, block->last->edges->to));
}

// A count is of no use on the condition that this loop is left at once, or an inner one skipped.
static bool is_worth_assuming_untaken(const Analysis *a, const Edge *edge) {
  const Op *branch = edge->from->last;
  return branch->edge_count > 1 && branch->operand_count && !leaves_its_loop(a, edge->from) &&
         !starts_inner_loop(a, edge->to);
}

static Trigger trigger_of(Analysis *a, LoopState *state, const ExitTest *test) {
  Trigger trigger = {a, state, a->pool->always, {0}};
  if (test->leaves) {
    add_fixed_part(&trigger, test->leaves);
    return trigger;
  }
  const Block *block = test->block;
  for (uint32_t i = 0; i < MAX_GUARD_DISTANCE && !cfg_dominates_latches(a->cfg, block, state->loop);
       i++) {
    const Edge *entry = sole_entry(a, block);
    Expr taken = entry && is_worth_assuming_untaken(a, entry) ? edge_condition(a, entry) : NULL;
    if (taken)
      add_fixed_part(&trigger, taken);
    block = cfg_info(a->cfg, block)->dominator;
  }
  return trigger;
}

static bool has_counting_exit(const LoopState *state) {
  vec_each (test, &state->tests)
    if (test->is_solved && !is_invariant(test->modelled, state->iteration))
      return true;
  return false;
}

void assume_exits_dormant(Analysis *a, LoopState *state) {
  ExprPool *pool = a->pool;
  Vec(Trigger) triggers = {0};
  if (!has_counting_exit(state))
    return;
  move_to_entry(a, state->loop);
  vec_each (test, &state->tests) {
    if (test->is_solved)
      continue;
    Trigger trigger = trigger_of(a, state, test);
    vec_push(a->arena, &triggers, trigger);
    if (trigger.needed == pool->always || is_over_budget(a))
      return;
  }
  const Trigger *trigger = triggers.at;
  vec_each (test, &state->tests) {
    if (test->is_solved)
      continue;
    test->is_solved = true;
    test->solution = (Solution){.first = pool->zero,
                                .fires = pool->never,
                                .assumed = expr_not(pool, trigger->needed),
                                .model = pool->never,
                                .in_range = pool->always};
    test->stable = trigger++->stable;
  }
}
