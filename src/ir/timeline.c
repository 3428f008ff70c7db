#include "ir/timeline.h"

enum { MAX_WALKED_BLOCKS = 1024 };

// What one block does to the variable.
typedef struct {
  const Assignment *merge, *last;
} BlockAssignments;

const Value *value_without_copies(const Value *value) {
  for (const Op *op; (op = value->def); value = op->operands[0]) {
    bool is_copy = op->code == OP_COPY && op->operands[0]->width == value->width;
    if (!is_copy && !(op->code == OP_ZEXT && op->operands[0]->width == 1 && value->width == 8))
      break;
  }
  return value;
}

// A merge that was trivial or unused is no parameter any more, and assigns nothing.
static void index_blocks(Timeline *timeline, Arena *arena) {
  if (timeline->by_block.count)
    return;
  vec_each (assignment, &timeline->assignments) {
    if (assignment->is_merge && assignment->value->def)
      continue;
    void **slot = map_slot(arena, &timeline->by_block, assignment->block->id);
    BlockAssignments *in_block = *slot = *slot ? *slot : arena_new(arena, BlockAssignments);
    in_block->merge = assignment->is_merge ? assignment : in_block->merge;
    if (!assignment->is_merge || !in_block->last)
      in_block->last = assignment;
  }
}

static bool assigns(const Assignment *assignment, const Value *value) {
  return assignment->value && value_without_copies(assignment->value) == value;
}

// Where blocks have moved, the order of the text still tells that a value which was assigned as
// soon as it was made lasts until the next assignment. A later one may come round by an enclosing
// loop.
static bool holds_by_position(const Timeline *timeline, const Loop *loop, const Value *value) {
  uint32_t start = loop->header->first->position;
  const Assignment *last = NULL;
  vec_each (assignment, &timeline->assignments) {
    if (assignment->is_merge && (assignment->block == loop->header || assignment->value->def))
      continue;
    if (assignment->position >= start && loop->parent && !assignment->is_merge)
      return false;
    if (assignment->position < start && (!last || last->position < assignment->position))
      last = assignment;
  }
  return last && assigns(last, value) && (!last->is_copy || timeline->assignments.count == 1);
}

// On every way back from the loop, the first assignment that is met must be one of `value`.
bool timeline_holds(Timeline *timeline, const Cfg *cfg, const Loop *loop, const Value *value) {
  Arena *arena = cfg->ir->arena;
  const Assignment *first = timeline->assignments.at;
  if (cfg->is_expanded)
    return holds_by_position(timeline, loop, value);
  if (timeline->assignments.count == 1)
    return assigns(first, value) && first->block != loop->header &&
           cfg_dominates(cfg, first->block, loop->header);
  index_blocks(timeline, arena);
  BlockVec pending = {0};
  Map seen = {0};
  vec_each (entry, &loop->entries)
    vec_push(arena, &pending, (*entry)->from);
  while (pending.count) {
    const Block *block = vec_pop(&pending);
    void **mark = map_slot(arena, &seen, block->id);
    if (*mark)
      continue;
    *mark = timeline;
    const BlockAssignments *in_block = map_get(&timeline->by_block, block->id);
    const EdgeVec *edges = &cfg_info(cfg, block)->predecessors;
    if (in_block ? !assigns(in_block->last, value)
                 : !edges->count || seen.count > MAX_WALKED_BLOCKS)
      return false;
    for (uint32_t i = 0; !in_block && i < edges->count; i++)
      vec_push(arena, &pending, edges->at[i]->from);
  }
  return true;
}

const Value *timeline_merge(Timeline *timeline, const Cfg *cfg, const Loop *loop) {
  if (timeline->assignments.count < 2)
    return NULL;
  index_blocks(timeline, cfg->ir->arena);
  const BlockAssignments *in_header = map_get(&timeline->by_block, loop->header->id);
  return in_header && in_header->merge ? in_header->merge->value : NULL;
}

const Value *timeline_carried(Timeline *timeline, const Cfg *cfg, const Loop *loop) {
  const Value *merge = NULL;
  while (!merge && (loop = loop->parent))
    merge = timeline_merge(timeline, cfg, loop);
  return merge;
}
