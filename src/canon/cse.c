// Common subexpressions, found in one walk down the dominator tree.
#include "canon/conditions.h"
#include "canon/equivalence.h"
#include "canon/pass_state.h"
#include "ir/regions.h"

typedef struct {
  PassState *state;
  Builder *b;
  bool propagates;
  uint64_t scope;       // tells apart the regions that cannot see each other's values
  uint64_t memory;      // the state of memory: two reads in one state give the same
  uint64_t states;      // how many of those there have been
  uint32_t first_known; // earlier entries of `PassState.known` were learned outside of this scope
} Walk;

// Operations that hash alike but differ, say in their attributes, are compared only so many times.
enum { MAX_CANDIDATES = 32 };
enum { EFFECTS = TRAIT_READS | TRAIT_WRITES | TRAIT_ALLOCATES };

static void forget_memory(Walk *w) {
  w->memory = ++w->states;
}

// The operation of `block` whose regions hold `op`, or NULL.
static Op *holder_in(const Block *block, const Op *op) {
  Op *holder = op_parent(op);
  while (holder && holder->block != block)
    holder = op_parent(holder);
  return holder;
}

// The operation ahead of which `op` is worth computing for `copy` too, or NULL: an `if` that has
// one in each arm, or an operation that holds `copy` and precedes `op`.
static Op *common_place(const Op *op, const Op *copy) {
  Op *parent = op_parent(op);
  bool is_other_arm = copy->block != op->block && op_parent(copy) == parent &&
                      op_is_choice(parent) && parent->region_count == 2 && !op_is_wrapped(parent);
  return is_other_arm ? parent : holder_in(op->block, copy);
}

// What an earlier region computes, and `op` then computes again, is computed once ahead of both.
static void absorb_nested_copies(Walk *w, Op *op, uint64_t key) {
  ScopedTable *seen = &w->state->seen;
  const ScopedEntry *entry = scoped_find(seen, key);
  for (int i = 0; entry && i < MAX_CANDIDATES; i++, entry = scoped_find_older(seen, entry)) {
    Op *copy = entry->item, *holder = op_is_erased(copy) ? NULL : common_place(op, copy);
    if (!holder || !op_may_run_early(op) || !ops_equivalent(w->b->ir, copy, op))
      continue;
    builder_before(w->b, holder);
    op_move(w->b, op);
    op_replace(w->b, copy, op->results);
  }
  if (op_parent(op) != w->state->root)
    scoped_add(seen, key, op);
}

static void merge(Walk *w, Op *op, uint64_t key) {
  ScopedTable *available = &w->state->available;
  const ScopedEntry *entry = scoped_find(available, key);
  for (int i = 0; entry && i < MAX_CANDIDATES; i++, entry = scoped_find_older(available, entry)) {
    const Op *earlier = entry->item;
    if (ops_equivalent(w->b->ir, earlier, op)) {
      op_replace(w->b, op, earlier->results);
      return;
    }
  }
  scoped_add(available, key, op);
  if (w->propagates)
    absorb_nested_copies(w, op, key);
}

// Each of the walk's functions returns the effects of what it has walked.
static uint32_t walk_regions(Walk *w, Op *op);

static uint32_t walk_op(Walk *w, Op *op) {
  if (w->propagates) {
    if (w->state->known.entries.count > w->first_known && !op_is_wrapped(op))
      conditions_apply(w->b, (KnownValues){&w->state->known, w->first_known}, op);
    conditions_learn_past(&w->state->known, op);
    if (op->code == OP_CONST && value_constant(op_result(op))) // the driver has merged these
      return 0;
  }
  uint32_t traits = op_traits(op) | (op_has_effect(op) ? TRAIT_WRITES : 0);
  if (op->region_count && !op_is_isolated(op))
    traits |= walk_regions(w, op);
  if (traits & TRAIT_WRITES)
    forget_memory(w);
  if (op->result_count && !(traits & (TRAIT_WRITES | TRAIT_ALLOCATES | TRAIT_TERMINATOR)))
    merge(w, op, hash_mix(hash_mix(op_hash(op), w->scope), traits & TRAIT_READS ? w->memory : 0));
  return traits & EFFECTS;
}

static uint32_t walk_block(Walk *w, Block *block) {
  uint32_t effects = 0;
  for (Op *op = block->first, *next; op; op = next) {
    next = op->next;
    effects |= walk_op(w, op);
  }
  return effects;
}

typedef struct {
  uint32_t available, known;
  uint64_t memory;
} Mark;

static Mark mark_of(const Walk *w) {
  return (Mark){w->state->available.entries.count, w->state->known.entries.count, w->memory};
}

static void return_to(Walk *w, Mark mark) {
  scoped_truncate(&w->state->available, mark.available);
  scoped_truncate(&w->state->known, mark.known);
  w->memory = mark.memory;
}

// Carries what is known over the only edge into a block. The walk may have dropped cases of a
// switch, which moves its edges, so the edge is looked for afresh.
static void enter_block(Walk *w, const BlockInfo *info, const Block *block) {
  if (info->predecessors.count != 1) {
    forget_memory(w);
    return;
  }
  Op *branch = info->dominator->last;
  const Edge *edge = info->predecessors.at[0];
  if (w->propagates && edge < branch->edges + branch->edge_count && edge->to == block)
    conditions_learn_way(&w->state->known, branch, (uint32_t)(edge - branch->edges));
}

static uint32_t walk_graph(Walk *w, Region *region) {
  Cfg *cfg = remove_unreachable_blocks(w->state, region);
  Mark *at_end = arena_array(&w->state->scratch, Mark, cfg->blocks.count);
  uint32_t effects = 0;
  vec_each (block, &cfg->preorder) {
    const BlockInfo *info = cfg_info(cfg, *block);
    if (*block != region->first) {
      return_to(w, at_end[cfg_info(cfg, info->dominator)->order]);
      enter_block(w, info, *block);
    }
    effects |= walk_block(w, *block);
    at_end[info->order] = mark_of(w);
  }
  return effects;
}

static uint32_t walk_regions(Walk *w, Op *op) {
  Mark outside = mark_of(w);
  uint64_t scope = w->scope;
  uint32_t effects = 0, first_known = w->first_known;
  // Outer conditions would bring constants into a region that may have no room for them.
  if (op_may_be_isolated(op))
    w->first_known = outside.known;
  for (uint32_t i = 0; i < op->region_count; i++) {
    Region *region = op->regions[i];
    if (!region->first)
      continue;
    if (op_may_be_isolated(op))
      w->scope = ++w->states;
    // A loop may write after a read in its body, so a read ahead of the loop cannot stand for it.
    if (!op_is_choice(op) && op->code != OP_EXECUTE_REGION)
      forget_memory(w);
    if (w->propagates)
      conditions_learn_way(&w->state->known, op, i);
    effects |= region->first->next ? walk_graph(w, region) : walk_block(w, region->first);
    return_to(w, outside);
  }
  w->scope = scope;
  w->first_known = first_known;
  return effects;
}

void merge_equal_ops(PassState *state) {
  arena_reset(&state->scratch);
  walk_regions(&(Walk){.state = state, .b = &state->builder}, state->root);
}

void merge_and_propagate(PassState *state) {
  arena_reset(&state->scratch);
  walk_regions(&(Walk){.state = state, .b = &state->builder, .propagates = true}, state->root);
  scoped_truncate(&state->seen, 0);
}
