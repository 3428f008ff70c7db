// The arithmetic that affine operations and the bounds of loops stand for, built at a builder's
// insertion point. Each function takes the operands to use in place of the operation's own.
//
// Divisions come out as FLOOR_SDIV, CEIL_SDIV and FLOOR_SMOD, and their divisors are positive
// unless the operation is undefined.
#pragma once

#include "ir/build.h"
#include "ir/regions.h"

// The width of the indices that `root` holds, for a copy of it in another `Ir`.
uint32_t index_width_within(const Op *root);

// One value for each result of `map`.
Value **unfold_map(Builder *b, const AffineMap *map, Value *const *inputs);
// Whether all the constraints of `set` hold.
Value *unfold_set(Builder *b, const AffineMap *set, Value *const *inputs);
// The results of an affine.apply, min, max, linearize_index or delinearize_index; NULL for any
// other operation.
Value **unfold_results(Builder *b, const Op *op, Value *const *operands);

typedef struct {
  Value *lower, *upper, *step;
} Dimension;

typedef struct {
  Vec(Dimension) dimensions; // one for each induction variable, the outermost first
  ValueVec rest;             // the operands that follow: as a rule, the initial values
} Bounds;

Bounds unfold_bounds(Builder *b, const Op *op, Value *const *operands);

// These include their upper bound, and count either way.
static inline bool op_is_fortran_loop(const Op *op) {
  return op->code == OP_FIR_DO_LOOP || op->code == OP_FIR_ITERATE_WHILE ||
         op->code == OP_FIR_DO_CONCURRENT_LOOP;
}

static inline Signedness loop_signedness(const Op *op) {
  return op->flags & FLAG_UNSIGNED_LOOP ? UNSIGNED : SIGNED;
}
