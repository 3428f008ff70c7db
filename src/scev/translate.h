// Values as expressions over the symbols of parameters, loads and calls.
//
// A translation holds wherever the value is not poison, so the flags of an operation may be used
// freely: the sum of `add nsw` is the unbounded sum. Branching on poison is undefined, and that is
// what turns the translation of a branch's condition into a fact.
#pragma once

#include "scev/state.h"

ValueState *translate(Analysis *a, const Value *value);
// The same, but a value that has a `truth` may still lack `bits`.
ValueState *translate_lazily(Analysis *a, const Value *value);
Expr value_view(Analysis *a, const Value *value, Signedness signedness);
// An i1 as a condition.
Expr value_truth(Analysis *a, const Value *value);
// Whether an equality of `value` is to be read as signed: it is a variable that is divided, or that
// must not overflow as signed, or the next value of one. As unsigned it would seem to wrap around.
bool is_signed_variable(const Analysis *a, const Value *value);
// x == y, for integers of one width.
Expr values_equal(Analysis *a, const Value *x, const Value *y);

// Whether `op` is an operation on integers that has a meaning as an expression, and that meaning
// given the translations of its operands. Sets `bits` or a view.
bool has_meaning(const Op *op);
void give_meaning(Analysis *a, const Op *op, ValueState *result);
