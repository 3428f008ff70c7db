#include "prepare/clone.h"

static void note_copy(Cloner *cloner, const Value *value, Value *copy) {
  Arena *arena = cloner->ir->arena;
  *map_slot(cloner->scratch, &cloner->values, value->id) = copy;
  if (!cloner->is_foreign) {
    copy->name = value->name;
    copy->slot = value->slot;
  }
  if (value->attributes) {
    ValueAttributes attributes = *value->attributes;
    attributes.first = int_copy(arena, attributes.first);
    attributes.last = int_copy(arena, attributes.last);
    copy->attributes = arena_copy(arena, &attributes, sizeof attributes);
  }
}

static OpData clone_data(Arena *arena, const Op *op) {
  OpData data = op->data;
  if (op->code == OP_CONST)
    data.constant = int_copy(arena, op->data.constant);
  if (op->code == OP_SWITCH) {
    data.cases = (IntVec){0};
    vec_each (number, &op->data.cases)
      vec_push(arena, &data.cases, int_copy(arena, *number));
  }
  return data;
}

static Value *clone_use(Cloner *cloner, Value *value);

static Op *clone_op(Cloner *cloner, const Op *op) {
  Ir *ir = cloner->ir;
  Op *copy = op_new(ir, op->code, op->operands, op->operand_count);
  copy->flags = op->flags;
  copy->position = cloner->position ? cloner->position : op->position;
  copy->data = clone_data(ir->arena, op);
  for (uint32_t i = 0; i < op->operand_count; i++)
    copy->operands[i] = clone_use(cloner, op->operands[i]);
  for (uint32_t i = 0; i < op->result_count; i++)
    note_copy(cloner, op->results[i], op_add_result(ir, copy, op->results[i]->type));
  for (uint32_t i = 0; i < op->edge_count; i++) {
    Edge *edge = op_add_edge(ir, copy, op->edges[i].to);
    vec_each (argument, &op->edges[i].arguments)
      edge_add_argument(ir, copy, edge, clone_use(cloner, *argument));
  }
  return copy;
}

static Value *clone_use(Cloner *cloner, Value *value) {
  Value *copy = map_get(&cloner->values, value->id);
  return copy ? copy : cloner->is_foreign ? op_result(clone_op(cloner, value->def)) : value;
}

Block *clone_head(Cloner *cloner, const Block *block, Region *region, Block *before) {
  Block *copy = block_new(cloner->ir);
  copy->position = block->position;
  copy->name = block->name;
  copy->does_work = block->does_work;
  copy->starts_body = block->starts_body;
  block_insert(copy, region, before);
  vec_each (parameter, &block->parameters)
    note_copy(cloner, *parameter, block_add_parameter(cloner->ir, copy, (*parameter)->type));
  return copy;
}

void clone_ops(Cloner *cloner, const Block *block, Block *copy) {
  block_each_op (op, block)
    op_insert(clone_op(cloner, op), copy, NULL);
}

BlockVec clone_blocks(Cloner *cloner, const BlockVec *blocks, Region *region, Block *before) {
  BlockVec copies = {0};
  Map copy_of = {0};
  vec_each (block, blocks) {
    Block *copy = clone_head(cloner, *block, region, before);
    copy->name = (Str){0};
    clone_ops(cloner, *block, copy);
    vec_push(cloner->ir->arena, &copies, copy);
    *map_slot(cloner->scratch, &copy_of, (*block)->id) = copy;
  }
  vec_each (copy, &copies)
    block_each_edge (edge, *copy)
      edge->to = map_get(&copy_of, edge->to->id);
  return copies;
}
