// How operations lie in memory, for a reader that makes so many that it wants this inlined.
#pragma once

#include "ir/ir.h"

static inline Value *value_init(Ir *ir, Value *value, const Type *type, uint32_t index) {
  bool is_integer = type_is_integer_or_index(type) || type->kind == TYPE_POINTER;
  value->id = ir->value_count++;
  value->width = is_integer ? type->width : 0;
  value->type = type;
  value->index = index;
  return value;
}

// The operation, its operands and its result, if `type` is not NULL, lie in a row. No use is noted.
static inline __attribute__((always_inline)) Op *
op_allocate(Ir *ir, OpCode code, Value *const *operands, uint32_t count, const Type *type) {
  struct Result {
    Value *list[1];
    Value value;
  };
  size_t size = sizeof(Op) + count * sizeof(Value *);
  Op *op = arena_take(ir->arena, size + (type ? sizeof(struct Result) : 0));
  clear_in_pieces(op, sizeof *op);
  op->code = code;
  op->id = ir->op_count++;
  op->operands = (Value **)(op + 1);
  op->operand_count = count;
  for (uint32_t i = 0; i < count; i++)
    op->operands[i] = operands[i];
  if (type) {
    struct Result *result = clear_in_pieces(op->operands + count, sizeof *result);
    result->list[0] = value_init(ir, &result->value, type, 0);
    result->value.def = op;
    op->results = result->list;
    op->result_count = 1;
  }
  return op;
}

// `op_insert` at the end, of an operation that is new and has no edges yet.
static inline void op_append(Op *op, Block *block) {
  op->block = block;
  op->previous = block->last;
  *(block->last ? &block->last->next : &block->first) = op;
  block->last = op;
}
