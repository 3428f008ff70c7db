// The passes that tidy a function after calls were inlined into it. Each keeps what the function
// does, and the header of each loop that can still run.
#pragma once

#include "memory/callee.h"
#include "prepare/preparation.h"

// Promotes slots, folds constants and branches, drops dead code and joins blocks, for as long as
// any of that helps. With `threads`, it also threads jumps. Returns the graph of the result.
Cfg *function_simplify(Function *function, bool threads);

// prepare/fold.c. Whether it changed anything. The edges stay as they are.
bool ops_fold(Preparation *preparation);
// The value of a pure operation on these constants, as a constant; NULL if it has none.
Value *op_evaluated(Ir *ir, const Op *op, Value *const *operands);
// The edge that a branch or a switch takes if its selector is this constant.
Edge *edge_taken(const Op *terminator, Int selector);

// prepare/thread.c. Whether it changed anything, which leaves slots to promote.
bool jumps_thread(const Function *function, const Cfg *cfg);

static inline void turn_into_jump(Op *terminator, Edge *edge) {
  terminator->code = OP_JUMP;
  terminator->flags = 0;
  terminator->operand_count = 0;
  terminator->edges = edge;
  terminator->edge_count = 1;
}

// Where an operation can go at the end of a block: a call stays next to the edges that it has.
static inline Op *block_end(const Block *block) {
  Op *last = block->last;
  return last->previous && last->previous->code == OP_CALL && call_has_edges(last->previous)
             ? last->previous
             : last;
}
