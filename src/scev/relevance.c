#include "scev/relevance.h"

#include "ir/slice.h"
#include "memory/pointers.h"
#include "prepare/prepare.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

static void add_loop(Analysis *a, Slice *slice, const Loop *loop) {
  vec_each (edge, &loop->exits)
    if (loop_is_small(loop) || cfg_dominates_latches(a->cfg, (*edge)->from, loop))
      slice_add_branch(slice, (*edge)->from);
  LoopState *state = loop_state(a, loop);
  find_sized_accesses(a, state);
  vec_each (access, &state->sized_accesses)
    slice_add(slice, *access_address(access->op));
}

// A parameter that is a condition, or a flag in a loop, also depends on the branches that choose
// it.
static void add_choosing_branches(Analysis *a, Slice *slice, const Value *parameter) {
  const BlockInfo *info = cfg_info(a->cfg, parameter->owner);
  vec_each (edge, &info->predecessors) {
    if (parameter->width == 1)
      slice_add_branch(slice, (*edge)->from);
    if (info->loop && !is_header(a, parameter->owner) &&
        value_constant((*edge)->arguments.at[parameter->index]))
      slice_add_branch(slice, info->dominator);
  }
}

static void add_sources(Analysis *a, Slice *slice, const Value *value) {
  const Op *op = value->def;
  if (!op || has_meaning(op))
    slice_add_sources(slice, value);
  if (!op)
    add_choosing_branches(a, slice, value);
  const HoistedRead *read;
  for (const Loop *loop = op ? loop_of(a, op->block) : NULL;
       loop && (read = prepared_hoisted(a->cfg, loop, value)) && read->on_entry;
       loop = loop->parent)
    slice_add(slice, read->on_entry);
}

// Where `n > m` guards a loop up to n, so does `m > 0`.
static void spread_across_comparison(Analysis *a, const Block *block) {
  const Op *test =
      block->last->code == OP_BRANCH ? value_def_if(block->last->operands[0], OP_ICMP) : NULL;
  for (uint32_t i = 0; test && i < 2; i++)
    if (a->relevance[test->operands[i]->id] & DECIDES && !value_constant(test->operands[!i]) &&
        !loop_of(a, block))
      a->relevance[test->operands[!i]->id] |= INFORMS;
}

static void inherit(Analysis *a, const Value *value, const Value *source, uint8_t kept) {
  uint8_t bits = a->relevance[source->id];
  a->relevance[value->id] |= (bits & DECIDES ? bits | INFORMS : bits) & kept;
}

static void spread_to_parameter(Analysis *a, const Value *parameter) {
  const BlockInfo *info = cfg_info(a->cfg, parameter->owner);
  a->relevance[parameter->id] |= info->loop ? FOLLOWS_PARAMETER : 0;
  if (parameter->width != 1 && info->predecessors.count != 1)
    return;
  vec_each (edge, &info->predecessors) {
    const Op *branch = (*edge)->from->last;
    inherit(a, parameter, (*edge)->arguments.at[parameter->index], INFORMS);
    if (parameter->width == 1 && branch->edge_count > 1 && branch->operand_count)
      inherit(a, parameter, branch->operands[0], INFORMS);
  }
}

static void spread_forwards(Analysis *a, const Block *block) {
  vec_each (parameter, &block->parameters)
    spread_to_parameter(a, *parameter);
  block_each_op (op, block)
    if ((op->code >= OP_ADD && op->code <= OP_FREEZE) || op->code == OP_PTR_ADD)
      for (uint32_t i = 0; i < op->operand_count; i++)
        for (uint32_t r = 0; r < op->result_count; r++)
          inherit(a, op->results[r], op->operands[i], INFORMS | FOLLOWS_PARAMETER);
}

void find_relevant_values(Analysis *a) {
  Slice slice = slice_new_dense(a->cfg);
  vec_each (loop, &a->cfg->loops)
    add_loop(a, &slice, *loop);
  for (const Value *value; (value = slice_next(&slice));)
    if (value->width && !value_def_if(value, OP_CONST)) {
      a->relevance[value->id] = DECIDES;
      add_sources(a, &slice, value);
    }
  vec_each (block, &a->cfg->blocks)
    spread_across_comparison(a, *block);
  vec_each (block, &a->cfg->blocks)
    spread_forwards(a, *block);
}
