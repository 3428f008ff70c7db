#include "scev/trips.h"

typedef bool BlockTest(const Analysis *a, const Block *block);

static bool has_side_effect(const Analysis *a, const Block *block) {
  block_each_op (op, block) {
    if (op->code != OP_ASSUME && op->code != OP_GUARD && memory_has_effect(a->memory, op))
      return true;
  }
  return false;
}

static bool does_work(const Analysis *a, const Block *block) {
  return block->does_work || has_side_effect(a, block);
}

// Whether `test` accepts a block on some way from `start` to the end of `block`. Those that have
// the mark `visit` are known to have none before them.
static bool meets_on_the_way(Analysis *a, const Block *start, const Block *block, BlockTest *test,
                             uint32_t visit) {
  bool is_met = false;
  vec_push(a->arena, &a->descent, (Block *)block);
  while (a->descent.count && !is_met) {
    const Block *next = vec_pop(&a->descent);
    if (block_state(a, next)->visit == visit)
      continue;
    block_state(a, next)->visit = visit;
    is_met = test(a, next);
    if (next != start)
      vec_each (edge, &cfg_info(a->cfg, next)->predecessors)
        vec_push(a->arena, &a->descent, (*edge)->from);
  }
  a->descent.count = 0;
  return is_met;
}

bool has_no_effect_until(Analysis *a, const Loop *loop, const Block *block) {
  return !meets_on_the_way(a, loop->header, block, has_side_effect, ++a->last_visit);
}

static bool is_latch(const Loop *loop, const Block *block) {
  block_each_edge (edge, block) {
    if (edge->to == loop->header)
      return true;
  }
  return false;
}

static bool follows_work(Analysis *a, const Loop *loop, const Block *block, uint32_t visit) {
  if (!loop->body)
    return meets_on_the_way(a, loop->header, block, has_side_effect, visit);
  return cfg_dominates(a->cfg, loop->body, block) &&
         meets_on_the_way(a, loop->body, block, does_work, visit);
}

static void find_trip_exits(Analysis *a, LoopState *state) {
  const Loop *loop = state->loop;
  const Block *last = NULL; // of those that were found
  uint32_t visit = ++a->last_visit;
  state->first_trip_exit = UINT32_MAX;
  vec_each (exit, &loop->exits) {
    const Block *from = (*exit)->from;
    if (!is_latch(loop, from) && !(last && cfg_dominates(a->cfg, last, from)) &&
        !follows_work(a, loop, from, visit))
      continue;
    if (!last)
      state->first_trip_exit = cfg_info(a->cfg, from)->order;
    *map_slot(a->arena, &state->trip_exits, from->id) = state;
    last = from;
    visit = ++a->last_visit;
  }
}

bool ends_a_trip(Analysis *a, LoopState *state, const Block *block) {
  return !only_tests_until(a, state, block) && map_get(&state->trip_exits, block->id);
}

bool only_tests_until(Analysis *a, LoopState *state, const Block *block) {
  if (!state->first_trip_exit)
    find_trip_exits(a, state);
  return block ? cfg_info(a->cfg, block)->order < state->first_trip_exit
               : state->first_trip_exit == UINT32_MAX;
}
