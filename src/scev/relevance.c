#include "scev/relevance.h"

#include "memory/pointers.h"
#include "prepare/prepare.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

// What lies further back from a loop, in merges of paths, says nothing of it that is worth the
// time.
enum { MAX_MERGES_PER_LOOP = 128 };
// A value that is computed in more steps is taken to be of interest.
enum { MAX_INHERITANCE_DEPTH = 64 };

static void mark(Analysis *a, const Value *value) {
  if (a->relevance[value->id] || !value->width || value_def_if(value, OP_CONST))
    return;
  a->relevance[value->id] = DECIDES;
  vec_push(a->arena, &a->pending, value);
}

static void mark_branch(Analysis *a, const Block *block) {
  if (block_edge_count(block) > 1 && block->last->operand_count)
    mark(a, block->last->operands[0]);
}

static void mark_loop(Analysis *a, const Loop *loop) {
  vec_each (edge, &loop->exits) {
    if (loop_is_small(loop) || cfg_dominates_latches(a->cfg, (*edge)->from, loop))
      mark_branch(a, (*edge)->from);
  }
  LoopState *state = loop_state(a, loop);
  find_sized_accesses(a, state);
  vec_each (access, &state->sized_accesses)
    mark(a, *access_address(access->op));
}

// A parameter that is a condition, or a flag in a loop, stands for the branches that choose it.
static void mark_sources(Analysis *a, const Value *value, uint32_t *merges_left) {
  const Op *op = value->def;
  if (op && has_meaning(op))
    for (uint32_t i = 0; i < op->operand_count; i++)
      mark(a, op->operands[i]);
  const HoistedRead *read;
  for (const Loop *loop = op && op->block ? loop_of(a, op->block) : NULL;
       loop && (read = prepared_hoisted(a->cfg, loop, value)) && read->on_entry;
       loop = loop->parent)
    mark(a, read->on_entry);
  if (op || (!loop_of(a, value->owner) && !*merges_left))
    return;
  *merges_left -= !loop_of(a, value->owner);
  vec_each (edge, &cfg_info(a->cfg, value->owner)->predecessors) {
    mark(a, (*edge)->arguments.at[value->index]);
    if (value->width == 1)
      mark_branch(a, (*edge)->from);
    if (loop_of(a, value->owner) && !is_header(a, value->owner) &&
        value_constant((*edge)->arguments.at[value->index]))
      mark_branch(a, cfg_info(a->cfg, value->owner)->dominator);
  }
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

void find_relevant_values(Analysis *a) {
  vec_each (loop, &a->cfg->loops) {
    uint32_t merges_left = MAX_MERGES_PER_LOOP;
    mark_loop(a, *loop);
    for (uint32_t i = 0; i < a->pending.count; i++)
      mark_sources(a, a->pending.at[i], &merges_left);
    a->pending.count = 0;
  }
  vec_each (block, &a->cfg->blocks) {
    spread_across_comparison(a, *block);
  }
}

static uint8_t completed(const Analysis *a, const Value *value, uint32_t depth);

static uint8_t inherited_from_edges(const Analysis *a, const Value *parameter, uint32_t depth) {
  const BlockInfo *info = cfg_info(a->cfg, parameter->owner);
  uint8_t sources = 0;
  if (parameter->width == 1 || info->predecessors.count == 1)
    vec_each (edge, &info->predecessors) {
      const Op *branch = (*edge)->from->last;
      sources |= completed(a, (*edge)->arguments.at[parameter->index], depth);
      if (parameter->width == 1 && branch->edge_count > 1 && branch->operand_count)
        sources |= completed(a, branch->operands[0], depth);
    }
  return (sources & (DECIDES | INFORMS)) | (info->loop ? FOLLOWS_PARAMETER : 0);
}

static uint8_t completed(const Analysis *a, const Value *value, uint32_t depth) {
  uint8_t *own = &a->relevance[value->id], sources = 0;
  if (*own & HAS_INHERITED)
    return *own;
  if (depth == MAX_INHERITANCE_DEPTH)
    return INFORMS | FOLLOWS_PARAMETER;
  *own |= HAS_INHERITED;
  const Op *op = value->def;
  if (!op)
    sources = inherited_from_edges(a, value, depth + 1);
  else if ((op->code >= OP_ADD && op->code <= OP_FREEZE) || op->code == OP_PTR_ADD)
    for (uint32_t i = 0; i < op->operand_count; i++)
      sources |= completed(a, op->operands[i], depth + 1);
  return *own |= (sources & FOLLOWS_PARAMETER) | (sources & (DECIDES | INFORMS) ? INFORMS : 0);
}

uint8_t relevance_of(const Analysis *a, const Value *value) {
  return completed(a, value, 0);
}
