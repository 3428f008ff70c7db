// The expander: expressions of the analysis back to operations of arith.
//
// What it builds has no flags and cannot trap, so it is poison only if a value that it
// was given is. Sums and products are computed modulo the size of a type. Anything else is built
// only where the facts show that its operands fit.
#pragma once

#include "facts/facts.h"
#include "ir/build.h"

// A value that is in scope at the insertion point, and that the expander may use.
typedef struct {
  Value *value;
  Expr meaning;    // as a signed number; as a condition if the value is an i1
  bool is_defined; // it is known not to be poison, so it may serve as a divisor
} AvailableValue;

typedef Vec(AvailableValue) AvailableVec;

// Builds the low bits of the unbounded `e` in an integer or index type, or the condition `e` in
// i1. Returns NULL, having built nothing, if that takes a value that is not available, a type wider
// than 64 bits and than `type`, or many operations. The facts hold at the insertion point.
Value *expand(Builder *b, Facts *facts, AvailableVec available, Expr e, const Type *type);

// The operation that new ones will follow, or NULL; and the erasure of all that have since.
Op *expansion_mark(const Builder *b);
void expansion_undo(Builder *b, const Op *mark);
