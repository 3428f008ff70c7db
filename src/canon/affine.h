// The patterns of the affine dialect.
#pragma once

#include "canon/pattern.h"
#include "facts/facts.h"

extern const Pattern affine_map_patterns[], affine_control_patterns[], affine_index_patterns[];

// --affine-simplify-structures: these patterns alone.
void simplify_affine_structures(Ir *ir, Op *root);

// Sets the budget for a function of so many operations. Once it is spent, maps stay as they are.
void allow_affine_work(Ir *ir, uint32_t op_count);

// What enclosing loops and guards, and the operations that define them, say about some values.
typedef struct {
  ExprPool *pool;
  Facts *facts;
  ValueVec values; // value i is the symbol of input i
  uint32_t described;
} AffineContext;

// The facts at `op` about `inputs`, which are taken for the inputs of a map. They last until the
// next call.
AffineContext affine_context_at(Ir *ir, const Op *op, Value *const *inputs, uint32_t count);
// A result of another map in terms of the same symbols; the facts then cover its operands too.
Expr affine_context_apply(AffineContext *s, Expr e, Value *const *operands);

// A new affine.apply, affine.min or affine.max.
Value *build_map(Builder *b, OpCode code, AffineMap map, Value *const *operands);
