#include "ir/slice.h"

void slice_add(Slice *slice, const Value *value) {
  Arena *arena = slice->cfg->ir->arena;
  if (!value_block(value) || slice_has(slice, value))
    return;
  if (slice->marks)
    slice->marks[value->id] = true;
  else
    *map_slot(arena, &slice->has, value->id) = (Value *)value;
  vec_push(arena, &slice->values, (Value *)value);
}

void slice_add_branch(Slice *slice, const Block *block) {
  if (block_edge_count(block) > 1 && block->last->operand_count)
    slice_add(slice, block->last->operands[0]);
}

void slice_add_sources(Slice *slice, const Value *value) {
  for (uint32_t i = 0; value->def && i < value->def->operand_count; i++)
    slice_add(slice, value->def->operands[i]);
  if (!value->def)
    vec_each (edge, &cfg_info(slice->cfg, value->owner)->predecessors)
      slice_add(slice, (*edge)->arguments.at[value->index]);
}

Value *slice_next(Slice *slice) {
  return slice->taken < slice->values.count ? slice->values.at[slice->taken++] : NULL;
}
