// What a pure operation computes from known operands: the one statement of its meaning, shared by
// the interpreter, the folder and the analysis.
//
// A value is the unsigned number that its bits spell, or POISON. A vector or a tensor is a splat,
// and is given by its one element.
#pragma once

#include "apint/float.h"
#include "ir/ir.h"

#define POISON INT_INFINITY

static inline bool is_poison(Int value) {
  return !int_is_finite(value);
}

typedef enum {
  EVALUATED_VALUE,
  EVALUATED_POISON, // the results are POISON
  EVALUATED_UNDEFINED_BEHAVIOUR,
  // The operation is not pure, or has no one value (undef, the freeze of poison, an address), or
  // takes lanes apart, or applies an affine map, or is of a type that we do not compute in.
  EVALUATED_NOT_MODELLED,
} Evaluation;

// Fills in one of `results` for each result of `op`, honouring all of its flags.
Evaluation op_evaluate(Arena *arena, const Op *op, const Int *operands, Int *results);

enum { ORDER_LESS = 1 << 0, ORDER_EQUAL = 1 << 1, ORDER_GREATER = 1 << 2 };

// The set of orders for which `predicate` holds; and the way back.
uint32_t predicate_orders(Predicate predicate);
Predicate predicate_for(uint32_t orders, Signedness signedness);

// Neither signed nor an equality.
static inline bool predicate_is_unsigned(Predicate predicate) {
  return predicate != CMP_EQ && predicate != CMP_NE && predicate_signedness(predicate) == UNSIGNED;
}

bool predicate_holds(Arena *arena, Predicate predicate, Int a, Int b, uint32_t width);
// The set of FloatOrder for which `predicate` holds.
uint32_t float_predicate_orders(FloatPredicate predicate);

// The e with `x op e` = x for every x of the scalar `type`; false if there is none.
bool op_right_identity(Arena *arena, OpCode code, const Type *type, Int *identity);

// The operation that one of arith's atomic kinds reduces with; OP_OTHER if it has none.
OpCode reduction_code(int64_t kind);
// What a reduction starts from. It is the identity, except that an empty sum of floats is +0.
bool reduction_identity(Arena *arena, OpCode code, const Type *type, Int *identity);
