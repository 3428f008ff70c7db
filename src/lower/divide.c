#include "lower/divide.h"

static bool is_power_of_two(const Value *y) {
  const Int *bits = value_constant(y);
  return bits && int_is_pow2(*bits) && int_bit_length(*bits) < y->width;
}

bool division_depends_on_sign(OpCode code, const Value *y) {
  return code == OP_CEIL_SDIV || !is_power_of_two(y);
}

static Value *less_one(Builder *b, Value *y) {
  if (value_constant(y))
    return build_constant(b, y->type, int_plus(b->ir->arena, *value_constant(y), -1));
  return build_binary(b, OP_SUB, y, build_integer(b, y->type, 1), FLAG_NUW);
}

static Value *build_modulo(Builder *b, Value *x, Value *y, Signedness signedness) {
  if (is_power_of_two(y))
    return build_binary(b, OP_AND, x, less_one(b, y), 0);
  if (signedness == UNSIGNED)
    return build_binary(b, OP_UREM, x, y, 0);
  Value *remainder = build_binary(b, OP_SREM, x, y, 0);
  Value *is_negative = build_compare(b, CMP_SLT, remainder, build_integer(b, x->type, 0));
  return build_select(b, is_negative, build_binary(b, OP_ADD, remainder, y, 0), remainder);
}

Value *build_division(Builder *b, OpCode code, Value *x, Value *y, Signedness signedness) {
  if (code == OP_FLOOR_SMOD)
    return build_modulo(b, x, y, signedness);
  if (code == OP_CEIL_SDIV && signedness == SIGNED)
    return build_binary(b, code, x, y, 0);
  if (code == OP_CEIL_SDIV)
    x = build_binary(b, OP_ADD, x, less_one(b, y), FLAG_NUW);
  if (!is_power_of_two(y))
    return build_binary(b, signedness == SIGNED ? OP_FLOOR_SDIV : OP_UDIV, x, y, 0);
  Value *shift = build_integer(b, x->type, int_trailing_zeros(*value_constant(y)));
  return build_binary(b, signedness == SIGNED ? OP_ASHR : OP_LSHR, x, shift, 0);
}
