// Small steps that the patterns of arith share.
#include "canon/arith.h"

#include "apint/machine.h"

bool is_number(Builder *b, const Value *value, int64_t number) {
  const Int *bits = value_constant(value);
  return bits && int_equal(*bits, machine_wrap(b->ir->arena, int_of(number), scalar_width(value)));
}

bool has_only_constants(const Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (!value_def_if(op->operands[i], OP_CONST))
      return false;
  return true;
}

bool evaluate_plainly(Builder *b, const Op *op, const Int *operands, Int *results) {
  Op plain = *op;
  plain.flags &= ~(uint32_t)(FLAG_NSW | FLAG_NUW | FLAG_EXACT | FLAG_NNEG | FASTMATH_ALL);
  return op_evaluate(b->ir->arena, &plain, operands, results) == EVALUATED_VALUE;
}

bool has_constants(const Type *type) {
  return type->kind != TYPE_SHAPED || type->lanes || type->shape->kind == SHAPE_VECTOR;
}

bool op_become(Builder *b, Op *op, OpCode code, uint32_t flags, Value *const *operands,
               uint32_t count) {
  op->code = code;
  op->flags = flags;
  op_set_operands(b, op, operands, count);
  OpVec users = value_users(op_result(op));
  vec_each (user, &users)
    op_changed(b, *user);
  op_changed(b, op);
  return true;
}

bool op_become_binary(Builder *b, Op *op, OpCode code, uint32_t flags, Value *x, Value *y) {
  return op_become(b, op, code, flags, (Value *[]){x, y}, 2);
}

bool op_become_constant(Builder *b, Op *op, Int bits) {
  const Type *type = op_result(op)->type;
  return has_constants(type) && op_replace_with(b, op, build_constant(b, type, bits));
}

bool op_become_resize(Builder *b, Op *op, Value *x, Signedness signedness, uint32_t flags) {
  const Type *from = type_scalar(x->type), *to = type_scalar(op_result(op)->type);
  if (from == to)
    return op_replace_with(b, op, x);
  if (op->code == OP_FIR_CONVERT && (to->width <= from->width || (from->width > 1) == signedness))
    return op_become(b, op, OP_FIR_CONVERT, 0, &x, 1);
  if (from->kind == TYPE_INDEX || to->kind == TYPE_INDEX)
    return op_become(b, op, signedness == SIGNED ? OP_INDEX_CAST : OP_INDEX_CAST_UNSIGNED, 0, &x,
                     1);
  if (to->width < from->width)
    return op_become(b, op, OP_TRUNC, flags, &x, 1);
  return op_become(b, op, signedness == SIGNED ? OP_SEXT : OP_ZEXT, 0, &x, 1);
}

static bool is_integer(const Value *value) {
  return type_is_integer_or_index(type_scalar(value->type));
}

bool value_as_resize(const Value *value, Resize *resize) {
  if (!value->def || !op_is(value->def, TRAIT_RESIZES))
    return false;
  OpCode code = value->def->code;
  Value *source = value->def->operands[0];
  bool is_signed = code == OP_SEXT || code == OP_INDEX_CAST ||
                   (code == OP_FIR_CONVERT && scalar_width(source) > 1);
  *resize = (Resize){source, is_signed ? SIGNED : UNSIGNED};
  return is_integer(source) && is_integer(value);
}

bool value_as_extension(const Value *value, Resize *resize) {
  return value_as_resize(value, resize) && scalar_width(resize->source) < scalar_width(value);
}

bool has_like_extensions(const Op *op, Resize *left, Resize *right) {
  return value_as_extension(op->operands[0], left) && value_as_extension(op->operands[1], right) &&
         left->signedness == right->signedness && left->source->type == right->source->type;
}
