#include "ir/build.h"

void builder_before(Builder *b, Op *op) {
  b->block = op->block;
  b->before = op;
  b->position = op->position;
}

void builder_after(Builder *b, Op *op) {
  builder_before(b, op);
  b->before = op->next;
}

void builder_at_start(Builder *b, Block *block) {
  b->block = block;
  b->before = block->first;
}

void builder_at_end(Builder *b, Block *block) {
  b->block = block;
  b->before = NULL;
}

static Op *insert(Builder *b, Op *op) {
  op->position = b->position;
  op_insert(op, b->block, b->before);
  op_changed(b, op);
  return op;
}

Op *build_op(Builder *b, OpCode code, Value *const *operands, uint32_t count) {
  return insert(b, op_new(b->ir, code, operands, count));
}

Value *build_value(Builder *b, OpCode code, const Type *type, Value *const *operands,
                   uint32_t count) {
  return op_add_result(b->ir, build_op(b, code, operands, count), type);
}

Block *build_block(Builder *b, Region *region, Block *before, Value *const *like, uint32_t count) {
  Block *block = block_new(b->ir);
  block->position = b->position;
  block_insert(block, region, before);
  for (uint32_t i = 0; i < count; i++)
    block_add_parameter(b->ir, block, like[i]->type);
  return block;
}

Value *build_constant(Builder *b, const Type *type, Int bits) {
  return op_result(insert(b, ir_constant(b->ir, type, bits)->def));
}

Value *build_integer(Builder *b, const Type *type, int64_t value) {
  return build_constant(b, type, int_of(value));
}

Value *build_index(Builder *b, int64_t value) {
  return build_integer(b, ir_index_type(b->ir), value);
}

Value *build_bool(Builder *b, bool value) {
  return build_integer(b, ir_integer_type(b->ir, 1), value);
}

Value *build_poison(Builder *b, const Type *type) {
  return build_value(b, OP_POISON, type, NULL, 0);
}

Value *build_binary(Builder *b, OpCode code, Value *x, Value *y, uint32_t flags) {
  Value *result = build_value(b, code, x->type, (Value *[]){x, y}, 2);
  result->def->flags = flags;
  return result;
}

Value *build_not(Builder *b, Value *x) {
  return build_binary(b, OP_XOR, x, build_integer(b, x->type, -1), 0);
}

Value *build_cast(Builder *b, OpCode code, Value *x, const Type *type) {
  return build_value(b, code, type, &x, 1);
}

Value *build_resize(Builder *b, Value *x, const Type *type, Signedness signedness) {
  if (x->type == type)
    return x;
  if (x->type->kind == TYPE_INDEX || type->kind == TYPE_INDEX)
    return build_cast(b, signedness == SIGNED ? OP_INDEX_CAST : OP_INDEX_CAST_UNSIGNED, x, type);
  if (type->width < x->width)
    return build_cast(b, OP_TRUNC, x, type);
  return build_cast(b, signedness == SIGNED ? OP_SEXT : OP_ZEXT, x, type);
}

Value *build_compare(Builder *b, Predicate predicate, Value *x, Value *y) {
  Value *result = build_value(b, OP_ICMP, ir_integer_type(b->ir, 1), (Value *[]){x, y}, 2);
  result->def->data.predicate = predicate;
  return result;
}

Value *build_select(Builder *b, Value *condition, Value *if_true, Value *if_false) {
  return build_value(b, OP_SELECT, if_true->type, (Value *[]){condition, if_true, if_false}, 3);
}

void build_edge(Builder *b, Op *op, Block *to, Value *const *arguments) {
  Edge *edge = op_add_edge(b->ir, op, to);
  for (uint32_t i = 0; i < to->parameters.count; i++)
    edge_add_argument(b->ir, op, edge, arguments[i]);
}

Op *build_jump(Builder *b, Block *to, Value *const *arguments) {
  Op *op = build_op(b, OP_JUMP, NULL, 0);
  build_edge(b, op, to, arguments);
  return op;
}

Op *build_branch(Builder *b, Value *condition, Block *if_true, Value *const *true_arguments,
                 Block *if_false, Value *const *false_arguments) {
  Op *op = build_op(b, OP_BRANCH, &condition, 1);
  build_edge(b, op, if_true, true_arguments);
  build_edge(b, op, if_false, false_arguments);
  return op;
}

void replace_yields_by_jumps(Builder *b, Region *region, Block *exit) {
  region_each_block (block, region) {
    Op *yield = block->last;
    if (yield->code == OP_YIELD) {
      builder_before(b, yield);
      build_jump(b, exit, yield->operands);
      op_erase(b, yield);
    }
  }
}

static Op *with_results(Builder *b, Op *op, const Type *const *results, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    op_add_result(b->ir, op, results[i]);
  return op;
}

static Block *add_body(Builder *b, Op *op, Value *const *like, uint32_t count) {
  return build_block(b, op_add_region(b->ir, op), NULL, like, count);
}

Op *build_if(Builder *b, Value *condition, const Type *const *results, uint32_t result_count,
             bool has_else) {
  Op *op = with_results(b, build_op(b, OP_IF, &condition, 1), results, result_count);
  add_body(b, op, NULL, 0);
  if (has_else)
    add_body(b, op, NULL, 0);
  else
    op_add_region(b->ir, op);
  return op;
}

Op *build_for(Builder *b, Value *lower, Value *upper, Value *step, Value *const *initial,
              uint32_t count) {
  Value **operands = arena_array(b->ir->arena, Value *, count + 3);
  operands[0] = lower;
  operands[1] = upper;
  operands[2] = step;
  for (uint32_t i = 0; i < count; i++)
    operands[i + 3] = initial[i];
  Op *op = build_op(b, OP_FOR, operands, count + 3);
  for (uint32_t i = 0; i < count; i++)
    op_add_result(b->ir, op, initial[i]->type);
  add_body(b, op, operands + 2, count + 1);
  return op;
}
