// The values of a scope that a transition system has to follow, and the conditions on them.
#pragma once

#include "cost/transitions.h"

// A lift of a symbol, or an iteration, that changes in the scope.
typedef struct {
  Expr atom;
  const Block *home;
  uint32_t last_use; // the order of the last block at whose start it may still be needed
} Tracked;

typedef struct {
  Basis *basis;
  const Loop *scope;
  BlockVec blocks; // of the scope, in order, up to the last that matters
  Vec(Tracked *) tracked;
  ExprVec fixed; // the atoms that they depend on and that do not change
  Map by_atom;
  Map signed_values; // by id: the operands of signed arithmetic and comparisons
  Map conditions;    // by the address of an edge; absent if nothing is known
  Map updates;       // likewise
} SystemSlice;

void slice_find(SystemSlice *slice, const UseVec *uses);
bool slice_covers(const SystemSlice *slice, Use use);
// One that follows no value, and serves only the next two.
SystemSlice slice_of_function(Basis *basis);
// The tests of the branches that dominate the block, with what they say of measures.
ExprVec slice_guards(SystemSlice *slice, const Block *block);
// The condition with its equalities read as signed, where the scope reads their operands so.
Expr slice_read_alike(SystemSlice *slice, Expr condition);

static inline uint32_t block_order(const Cfg *cfg, const Block *block) {
  return cfg_info(cfg, block)->order;
}

// The loop that the block is the header of, or NULL.
static inline const Loop *loop_headed_by(const Cfg *cfg, const Block *block) {
  const Loop *loop = cfg_info(cfg, block)->loop;
  return loop && loop->header == block ? loop : NULL;
}
