// Arithmetic and casts of floats. Unless fast-math flags allow more, a result keeps its every bit,
// but that one NaN may take the place of another.
#include "canon/rule.h"

#define FLOAT_EXTREME (CODE(FMINIMUM) | CODE(FMAXIMUM) | CODE(FMINNUM) | CODE(FMAXNUM))

// NUMBER(0) is +0.
static const Rule float_rules[] = {
    {FNEG(FNEG(X)), X},
    {ANY(CODE(FADD), X, FNEG(Y)), ANY(CODE(FSUB), X, Y)},
    {ANY(CODE(FSUB), X, FNEG(Y)), ANY(CODE(FADD), X, Y)},
    {ANY(CODE(FMUL), FNEG(X), FNEG(Y)), ANY(CODE(FMUL), X, Y)},
    {ANY(CODE(FDIV), FNEG(X), FNEG(Y)), ANY(CODE(FDIV), X, Y)},
    {FLAGGED(CODE(FSUB), FASTMATH_NNAN, X, X), NUMBER(0)},
    {ANY(FLOAT_EXTREME, X, X), X},
    {0},
};

static const FloatFormat *format_of(const Value *value) {
  return type_scalar(value->type)->format;
}

static bool cancel_floats(Builder *b, Op *op) {
  return format_of(op_result(op)) && apply_rules(b, op, float_rules);
}

static bool has_flags(const Op *op, uint32_t flags) {
  return (op->flags & flags) == flags;
}

static bool is_constant_of_class(const Value *value, FloatClass kind) {
  return format_of(value) && value_constant(value) &&
         float_classify(format_of(value), *value_constant(value)) == kind;
}

static bool ignore_sign_of_zero(Builder *b, Op *op) {
  bool is_product = op->code == OP_FMUL;
  return is_constant_of_class(op->operands[1], FLOAT_ZERO) &&
         has_flags(op, is_product ? FASTMATH_NSZ | FASTMATH_NNAN : FASTMATH_NSZ) &&
         op_replace_with(b, op, op->operands[is_product]);
}

// `x op NaN` is either NaN for every x or x for every x, so evaluating it at x = 0 tells which.
static bool operate_on_nan(Builder *b, Op *op) {
  Value *nan = op->operands[1];
  Int result;
  if (!is_constant_of_class(nan, FLOAT_NAN) ||
      !evaluate_plainly(b, op, (Int[]){INT_ZERO, *value_constant(nan)}, &result))
    return false;
  return int_is(result, 0) ? op_replace_with(b, op, op->operands[0])
                           : op_become_constant(b, op, result);
}

// Whether every value of `narrow` is one of `wide`.
static bool holds_format(const FloatFormat *wide, const FloatFormat *narrow) {
  return wide && narrow && wide->precision >= narrow->precision &&
         wide->exponent_bits >= narrow->exponent_bits;
}

// After an extension, which is exact, a cast rounds just as it would have from the source.
static bool merge_float_casts(Builder *b, Op *op) {
  const Op *inner = value_def_if(op->operands[0], OP_FEXT);
  if (!inner)
    return false;
  Value *source = inner->operands[0], *result = op_result(op);
  if (source->type == result->type)
    return op_replace_with(b, op, source);
  if (!holds_format(format_of(op->operands[0]), format_of(source)))
    return false;
  uint32_t flags = op->flags & (inner->flags | ~(uint32_t)FASTMATH_ALL);
  if (scalar_width(result) < scalar_width(source))
    return op_become(b, op, OP_FTRUNC, flags, &source, 1);
  if (scalar_width(result) == scalar_width(source) ||
      !holds_format(format_of(result), format_of(source)))
    return false;
  return op_replace_with(b, op, build_cast(b, OP_FEXT, source, result->type));
}

// `contract` allows an intermediate rounding to be left out.
static bool contract_round_trip(Builder *b, Op *op) {
  const Op *inner = value_def_if(op->operands[0], OP_FTRUNC);
  return inner && has_flags(op, FASTMATH_CONTRACT) && has_flags(inner, FASTMATH_CONTRACT) &&
         inner->operands[0]->type == op_result(op)->type &&
         op_replace_with(b, op, inner->operands[0]);
}

static bool convert_before_extension(Builder *b, Op *op) {
  Resize resize;
  if (!value_as_extension(op->operands[0], &resize) ||
      type_scalar(resize.source->type)->kind == TYPE_INDEX ||
      (resize.signedness == SIGNED && op->code == OP_UITOFP))
    return false;
  return op_become(b, op, resize.signedness == SIGNED ? OP_SITOFP : OP_UITOFP, 0, &resize.source,
                   1);
}

// A float that is exactly an integer may be skipped. Were it rounded, that would round twice.
static bool skip_exact_conversion(Builder *b, Op *op) {
  const Op *inner = op->operands[0]->def;
  const FloatFormat *format = format_of(op->operands[0]);
  if (!format || !inner || (inner->code != OP_SITOFP && inner->code != OP_UITOFP) ||
      op->flags & FLAG_ROUNDING)
    return false;
  Signedness signedness = inner->code == OP_SITOFP ? SIGNED : UNSIGNED;
  if (scalar_width(inner->operands[0]) > format->precision + (signedness == SIGNED))
    return false;
  if (op->code == OP_FPTOSI || op->code == OP_FPTOUI)
    return op_become_resize(b, op, inner->operands[0], signedness, 0);
  return format_of(op_result(op)) && op_become(b, op, inner->code, 0, inner->operands, 1);
}

const Pattern arith_float_patterns[] = {
    PATTERN_FOR(cancel_floats, TRAIT_FLOAT),
    PATTERN(ignore_sign_of_zero, OP_FADD, OP_FSUB, OP_FMUL),
    PATTERN(operate_on_nan, OP_FADD, OP_FSUB, OP_FMUL, OP_FDIV, OP_FREM, OP_FMINIMUM, OP_FMAXIMUM,
            OP_FMINNUM, OP_FMAXNUM),
    PATTERN(merge_float_casts, OP_FEXT, OP_FTRUNC),
    PATTERN(contract_round_trip, OP_FEXT),
    PATTERN(convert_before_extension, OP_SITOFP, OP_UITOFP),
    PATTERN(skip_exact_conversion, OP_FEXT, OP_FTRUNC, OP_FPTOSI, OP_FPTOUI),
    {0},
};
