// Turns structured operations into blocks and branches, at a builder's insertion point. Flattening
// does so with copies of what the regions hold, and lowering with the operations themselves.
#pragma once

#include "ir/unfold.h"

// How one induction variable runs: from `start` by `step`, while a comparison holds.
typedef struct {
  Value *start, *step;
  uint32_t step_flags;
  Value *countdown; // or NULL. It falls by 1 each time, and is compared in the variable's place.
  Predicate predicate;
  Value *limit;
  // The test follows the body, and sees the variable after its step but the countdown before.
  bool tests_last;
  Value *guard; // of such a loop, whether it runs at all; NULL if it always does
} LoopControl;

typedef struct Unnester Unnester;
struct Unnester {
  Builder b;
  // What stands for the operands of `op`, and for a type, at the insertion point.
  Value *const *(*operands)(Unnester *u, const Op *op);
  const Type *(*type)(Unnester *u, const Type *type);
  // From here on, `value` stands for a parameter or a result of the structured operation.
  void (*bind)(Unnester *u, Value *original, Value *value);
  // Emits what a block holds, all but its terminator.
  void (*body)(Unnester *u, Block *block);
  LoopControl (*loop_control)(Unnester *u, const Op *loop, uint32_t index, Dimension dimension);
};

// NULL for the body of a fir.do_concurrent.loop, and for some blocks of unknown operations.
static inline Op *terminator_of(const Block *block) {
  return block->last && op_traits(block->last) & TRAIT_TERMINATOR ? block->last : NULL;
}

// A conditional, an scf.index_switch, an scf.while, a counted loop or a fir.do_concurrent.
bool op_can_be_unnested(const Op *op);
// Leaves the insertion point in the block where control goes on. Returns the outermost backedge
// of a loop, or else the branch that picks a region. The results of an affine.parallel and of an
// scf.forall are not bound, nor are the parameters that are neither counted nor carried.
Op *unnest(Unnester *u, const Op *op);

// The start, step and test of a loop of scf or affine, tested in its header.
LoopControl upward_loop_control(const Op *loop, Dimension dimension);

// A block that is in no region yet, with a parameter for each of `originals`.
Block *unnest_block(Unnester *u, Value *const *originals, uint32_t count);
// Puts such a block after the current one, moves the insertion point there, and binds `originals`,
// unless that is NULL, to its parameters.
void unnest_enter(Unnester *u, Block *block, Value *const *originals);
