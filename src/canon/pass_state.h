// The steps that the passes are made of. Each works on one root: a function, or a module without
// the functions and modules in it. They share their tables, so that memory is reused between roots.
#pragma once

#include "canon/id_set.h"
#include "canon/pattern.h"
#include "canon/scoped.h"
#include "ir/cfg.h"

typedef struct {
  Builder builder;
  Op *root;
  Arena scratch; // each step resets it
  IdSet live_ops, live_values, passed_blocks;
  OpVec ops, pending_ops;
  ValueVec pending_values;
  ScopedTable available; // operations, by what they compute
  ScopedTable seen;      // likewise, with those whose scope has ended
  ScopedTable known;     // see conditions.h
} PassState;

static inline bool op_is_isolated(const Op *op) {
  return op->code == OP_FUNC || op->code == OP_MODULE;
}

// Whether the regions of `op` must not be given uses of values from outside. That may be so for any
// operation that we do not know.
static inline bool op_may_be_isolated(const Op *op) {
  return op_is_isolated(op) || op->code == OP_OTHER;
}

// Whether `op` ends a region of an unknown operation in place of a terminator. That operation may
// use its results and wrap it alone, as vector.mask does, so it stays as it is.
static inline bool op_is_wrapped(const Op *op) {
  return !op->next && op->block && op_parent(op)->code == OP_OTHER &&
         !(op_traits(op) & TRAIT_TERMINATOR);
}

// Whether `op` must run even if nothing uses it, leaving aside what its regions hold.
static inline bool op_has_effect(const Op *op) {
  return op_traits(op) & (TRAIT_WRITES | TRAIT_ISOLATED) || op->flags & FLAG_ORDERED ||
         op_is_wrapped(op);
}

// Whether `op` is arithmetic without undefined behaviour, whatever its variable operands are.
static inline bool op_may_run_early(const Op *op) {
  if (!op_is(op, TRAIT_ELEMENTWISE))
    return op->code == OP_CONST || op->code == OP_POISON;
  if (!(op_traits(op) & TRAIT_MAY_TRAP))
    return true;
  const Int *divisor = value_constant(op->operands[1]);
  return divisor && int_sign(*divisor) &&
         int_popcount(*divisor) < type_scalar(op->operands[1]->type)->width; // neither 0 nor -1
}

// Whether `op` is a terminator whose edges and their arguments we understand and may change.
static inline bool op_is_branch(const Op *op) {
  return op->code == OP_JUMP || op->code == OP_BRANCH || op->code == OP_SWITCH;
}

// Lists the operations of the root in `ops`, in the order of the text.
void list_ops(PassState *state);

// Removes the operations, results, carried values and parameters that no effect depends on.
// Afterwards `ops` lists the operations that are left.
void remove_dead_code(PassState *state);

// Replaces operations by equal ones that dominate them.
void merge_equal_ops(PassState *state);
// The same, and replaces values by the constants that dominating branches show them to be.
void merge_and_propagate(PassState *state);

// Simplifies the graph of a region of several blocks.
void simplify_blocks(PassState *state, Region *region);
// Removes the blocks that cannot be reached, and returns the graph of the others in `scratch`.
Cfg *remove_unreachable_blocks(PassState *state, Region *region);
