// Casts of integers, bitcasts and fir.convert.
#include "canon/arith.h"

static bool drop_cast_to_same_type(Builder *b, Op *op) {
  return op->operands[0]->type == op_result(op)->type && op_replace_with(b, op, op->operands[0]);
}

static bool merge_resizes(Builder *b, Op *op) {
  Resize outer, inner;
  if (!value_as_resize(op_result(op), &outer) || !value_as_resize(outer.source, &inner))
    return false;
  uint32_t first = scalar_width(inner.source), middle = scalar_width(outer.source);
  uint32_t inner_flags = outer.source->def->flags;
  if (scalar_width(op_result(op)) <= middle)
    return op_become_resize(b, op, inner.source, inner.signedness, op->flags & inner_flags);
  // The second cast extends, so the first must keep the number as the second reads it.
  if (first < middle)
    return (inner.signedness == UNSIGNED || outer.signedness == SIGNED) &&
           op_become_resize(b, op, inner.source, inner.signedness, 0);
  uint32_t lossless = outer.signedness == SIGNED ? FLAG_NSW : FLAG_NUW;
  return (first == middle || inner_flags & lossless) &&
         op_become_resize(b, op, inner.source, outer.signedness, inner_flags & lossless);
}

static bool merge_bitcasts(Builder *b, Op *op) {
  const Op *inner = value_def_if(op->operands[0], OP_BITCAST);
  return inner && op_become(b, op, OP_BITCAST, 0, inner->operands, 1);
}

// An i1 comes back unchanged from a Fortran logical.
static bool drop_logical_round_trip(Builder *b, Op *op) {
  const Op *inner = value_def_if(op->operands[0], OP_FIR_CONVERT);
  return inner && op_result(op)->width == 1 && inner->operands[0]->type == op_result(op)->type &&
         str_starts_with(op->operands[0]->type->text, "!fir.logical<") &&
         op_replace_with(b, op, inner->operands[0]);
}

static bool narrow_bitwise(Builder *b, Op *op) {
  Resize left, right;
  if (!has_like_extensions(op, &left, &right) ||
      (op->operands[0]->use_count > 1 && op->operands[1]->use_count > 1))
    return false;
  Value *narrow = build_binary(b, op->code, left.source, right.source, 0);
  return op_become_resize(b, op, narrow, left.signedness, 0);
}

// trunc((ext(x) * ext(y)) >> width) is the high half of an extended product.
static bool high_half_of_product(Builder *b, Op *op) {
  const Type *type = op_result(op)->type;
  uint32_t width = type_scalar(type)->width;
  const Op *shift = op->operands[0]->def;
  if (!shift || (shift->code != OP_LSHR && shift->code != OP_ASHR) ||
      scalar_width(op->operands[0]) < 2 * width || !is_number(b, shift->operands[1], width))
    return false;
  const Op *product = value_def_if(shift->operands[0], OP_MUL);
  Resize left, right;
  if (!product || !has_like_extensions(product, &left, &right) || left.source->type != type)
    return false;
  Op *extended = build_op(b, left.signedness == SIGNED ? OP_SMUL_EXTENDED : OP_UMUL_EXTENDED,
                          (Value *[]){left.source, right.source}, 2);
  op_add_result(b->ir, extended, type);
  return op_replace_with(b, op, op_add_result(b->ir, extended, type));
}

const Pattern arith_cast_patterns[] = {
    PATTERN(drop_cast_to_same_type, OP_BITCAST, OP_FIR_CONVERT),
    PATTERN_FOR(merge_resizes, TRAIT_RESIZES),
    PATTERN(merge_bitcasts, OP_BITCAST),
    PATTERN(drop_logical_round_trip, OP_FIR_CONVERT),
    PATTERN(narrow_bitwise, OP_AND, OP_OR, OP_XOR),
    PATTERN(high_half_of_product, OP_TRUNC),
    {0},
};
