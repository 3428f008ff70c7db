// Simplifications of a graph of blocks. They need to know predecessors, so they are steps over a
// whole region rather than patterns. Each step returns whether it has changed an edge.
#include "canon/equivalence.h"
#include "canon/pass_state.h"
#include "ir/mlir/mlir.h"

Cfg *remove_unreachable_blocks(PassState *state, Region *region) {
  Builder *b = &state->builder;
  // A graph's tables span the ids of its blocks, which new blocks would leave far apart.
  region_each_block (block, region)
    block->id = b->ir->block_count++;
  Cfg *cfg = cfg_new(ir_new(&state->scratch), region);
  for (Block *block = region->first, *next; block; block = next) {
    next = block->next;
    if (cfg_info(cfg, block)->order == UNREACHABLE)
      block_erase(b, block);
  }
  return cfg;
}

// The edges into `block`, if we may change them all; else none.
static EdgeVec changeable_entries(const Cfg *cfg, const Block *block) {
  EdgeVec entries = cfg_info(cfg, block)->predecessors;
  vec_each (edge, &entries)
    if (!op_is_branch((*edge)->from->last))
      return (EdgeVec){0};
  return entries;
}

static bool is_used_only_in(Value *value, const Block *block) {
  OpVec users = value_users(value);
  vec_each (user, &users) {
    const Op *op = *user;
    while (op->block->region != block->region)
      op = op_parent(op);
    if (op->block != block)
      return false;
  }
  return true;
}

// Whether nothing outside of `block` uses a value that it defines.
static bool keeps_its_values(Block *block) {
  vec_each (parameter, &block->parameters)
    if (!is_used_only_in(*parameter, block))
      return false;
  block_each_op (op, block)
    for (uint32_t i = 0; i < op->result_count; i++)
      if (!is_used_only_in(op->results[i], block))
        return false;
  return true;
}

// A jump with attributes, such as a loop's annotation, stays.
static bool only_jumps_on(Block *block) {
  const Op *op = block->first;
  return op && op->code == OP_JUMP && op->edges[0].to != block &&
         !mlir_has_discardable_attributes(op) && keeps_its_values(block);
}

static void skip_block(Builder *b, Edge *edge) {
  Edge *onward = &edge->to->last->edges[0];
  ValueVec arguments = {0};
  vec_each (argument, &onward->arguments) {
    bool is_parameter = value_block(*argument) == edge->to;
    vec_push(b->ir->arena, &arguments,
             is_parameter ? edge->arguments.at[(*argument)->index] : *argument);
  }
  edge_redirect(b, edge->from->last, edge, onward->to, arguments.at, arguments.count);
}

// Later blocks first, so that a chain collapses at once. A cycle of such blocks remains a cycle.
static bool skip_pass_through_blocks(Builder *b, const Cfg *cfg) {
  bool changed = false;
  for (uint32_t i = cfg->blocks.count; --i;) {
    Block *block = cfg->blocks.at[i];
    EdgeVec entries = only_jumps_on(block) ? changeable_entries(cfg, block) : (EdgeVec){0};
    vec_each (edge, &entries)
      skip_block(b, *edge);
    changed |= entries.count > 0;
  }
  return changed;
}

// The value that every edge passes for `parameter`, other than itself; or NULL.
static Value *only_argument(EdgeVec entries, const Value *parameter) {
  Value *only = NULL;
  vec_each (edge, &entries) {
    Value *argument = (*edge)->arguments.at[parameter->index];
    if (argument != parameter && only && argument != only)
      return NULL;
    only = argument == parameter ? only : argument;
  }
  return only;
}

// The earlier parameter that is passed the same on every edge, or else `parameter` itself.
static Value *first_duplicate(Arena *arena, Map *seen, EdgeVec entries, Value *parameter) {
  uint64_t hash = 0;
  vec_each (edge, &entries)
    hash = hash_mix(hash + 1, (*edge)->arguments.at[parameter->index]->id);
  void **slot = map_slot(arena, seen, hash >> 1);
  Value *twin = *slot = *slot ? *slot : parameter;
  vec_each (edge, &entries)
    if ((*edge)->arguments.at[twin->index] != (*edge)->arguments.at[parameter->index])
      return parameter;
  return twin;
}

// The removal of dead code then drops the parameters.
static bool forward_redundant_parameters(Builder *b, const Cfg *cfg) {
  for (uint32_t i = 1; i < cfg->blocks.count; i++) {
    Block *block = cfg->blocks.at[i];
    EdgeVec entries = changeable_entries(cfg, block);
    Map seen = {0};
    for (uint32_t k = 0; entries.count && k < block->parameters.count; k++) {
      Value *parameter = block->parameters.at[k], *value = only_argument(entries, parameter);
      if (!value && block->parameters.count > 1)
        value = first_duplicate(cfg->ir->arena, &seen, entries, parameter);
      if (value)
        value_replace(b, parameter, value);
    }
  }
  return false;
}

// The arguments that a block receives from the one jump or two-way branch that leads to it.
static Value **arguments_from(Builder *b, const Op *branch) {
  const ValueVec *first = &branch->edges[0].arguments;
  Value **arguments = arena_copy(b->ir->arena, first->at, first->count * sizeof(Value *));
  for (uint32_t i = 0; branch->code == OP_BRANCH && i < first->count; i++)
    if (arguments[i] != branch->edges[1].arguments.at[i])
      arguments[i] =
          build_select(b, branch->operands[0], arguments[i], branch->edges[1].arguments.at[i]);
  return arguments;
}

static bool merge_into_predecessors(Builder *b, const Cfg *cfg) {
  bool changed = false;
  for (uint32_t i = 1; i < cfg->blocks.count; i++) {
    Block *block = cfg->blocks.at[i];
    EdgeVec entries = cfg_info(cfg, block)->predecessors;
    Op *branch = entries.at[0]->from->last;
    if ((branch->code != OP_JUMP && branch->code != OP_BRANCH) || !block->last ||
        entries.count != branch->edge_count || branch->edges[0].to != block ||
        branch->edges[branch->edge_count - 1].to != block)
      continue;
    builder_before(b, branch);
    op_move(b, block_inline(b, block, arguments_from(b, branch)));
    op_erase(b, branch);
    block_erase(b, block);
    changed = true;
  }
  return changed;
}

// Later blocks first, so that two equal chains merge at once. `cfg` goes stale for a block that
// gains edges, but that is always the block that is kept, whose predecessors are not looked at.
static bool merge_identical_blocks(Builder *b, const Cfg *cfg) {
  Map seen = {0};
  bool changed = false;
  for (uint32_t i = cfg->blocks.count; --i;) {
    Block *block = cfg->blocks.at[i];
    void **slot = map_slot(cfg->ir->arena, &seen, block_hash(block) >> 1);
    Block *twin = *slot = *slot ? *slot : block;
    if (twin == block || !blocks_equivalent(b->ir, twin, block) || !keeps_its_values(twin) ||
        !keeps_its_values(block))
      continue;
    EdgeVec entries = changeable_entries(cfg, block);
    vec_each (edge, &entries) {
      (*edge)->to = twin;
      op_changed(b, (*edge)->from->last);
    }
    changed |= entries.count > 0;
  }
  return changed;
}

void simplify_blocks(PassState *state, Region *region) {
  static bool (*const steps[])(Builder *, const Cfg *) = {
      forward_redundant_parameters,
      merge_into_predecessors,
      skip_pass_through_blocks,
      merge_identical_blocks,
  };
  Cfg *cfg = remove_unreachable_blocks(state, region);
  for (size_t i = 0; i < countof(steps); i++) {
    if (steps[i](&state->builder, cfg)) {
      arena_reset(&state->scratch);
      cfg = remove_unreachable_blocks(state, region);
    }
  }
  arena_reset(&state->scratch);
}
