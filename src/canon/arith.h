// The patterns of arith and fir.convert, and what they share. docs/passes.md lists them.
//
// All hold at every width, and lane by lane for vectors and tensors. None adds to the number of
// operations, and a result is poison only where the original was.
#pragma once

#include "canon/pattern.h"
#include "ir/evaluate.h"

extern const Pattern arith_fold_patterns[], arith_integer_patterns[], arith_cast_patterns[],
    arith_compare_patterns[], arith_select_patterns[], arith_float_patterns[];

static inline uint32_t scalar_width(const Value *value) {
  return type_scalar(value->type)->width;
}

// Whether `value` is a constant whose bits are the low ones of `number`.
bool is_number(Builder *b, const Value *value, int64_t number);
// If `fold_constants` has left such an operation, it is undefined or too large, and should stay.
bool has_only_constants(const Op *op);
// `op_evaluate` without the flags that make poison, so that constants fold to a number.
bool evaluate_plainly(Builder *b, const Op *op, const Int *operands, Int *results);

// Whether a constant of this type can be written: not for a tensor of dynamic shape.
bool has_constants(const Type *type);

// These return whether they did it, so that a pattern can end in them. Only a constant can fail.

// Makes `op` another operation with the same result, so that its name and location stay.
bool op_become(Builder *b, Op *op, OpCode code, uint32_t flags, Value *const *operands,
               uint32_t count);
bool op_become_binary(Builder *b, Op *op, OpCode code, uint32_t flags, Value *x, Value *y);
bool op_become_constant(Builder *b, Op *op, Int bits);
// The integer or index `x`, truncated or extended to the type of the result.
bool op_become_resize(Builder *b, Op *op, Value *x, Signedness signedness, uint32_t flags);

// An operation that does nothing but truncate or extend an integer or an index.
typedef struct {
  Value *source;
  Signedness signedness;
} Resize;

bool value_as_resize(const Value *value, Resize *resize);
// The same, if it does extend.
bool value_as_extension(const Value *value, Resize *resize);
// Whether both operands of `op` are extended in one way from one type.
bool has_like_extensions(const Op *op, Resize *left, Resize *right);
