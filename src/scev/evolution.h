// An analysis as a compiler sees it: beside the function as that was before preparation.
#pragma once

#include "scev/analysis.h"

// A load or a store of the input. Preparation may have removed it since.
typedef struct {
  const Op *op;
  const Value *address;
  bool is_store;
} Access;

typedef struct {
  BlockVec blocks;
  ValueVec values;
  Vec(Access) accesses;
  uint32_t op_count; // the operations with lower ids are the input's
} Inventory;

// To be taken before the function is prepared.
Inventory inventory_of(const Function *function);

typedef struct {
  Analysis *analysis;
  const Cfg *cfg;
  Inventory input;
} Evolution;

// The block that defines a leaf; NULL if it is defined everywhere.
const Block *leaf_home(const Evolution *evolution, Expr leaf);
// The value that `e` is a lift of; NULL if it is none.
const Value *value_lifted_by(const Evolution *evolution, Expr e);
// Whether `e` has a leaf that the loop defines.
bool varies_in(const Evolution *evolution, const Loop *loop, Expr e);
// Whether every leaf of `e` is defined at the end of `block`.
bool is_defined_in(const Evolution *evolution, const Block *block, Expr e);
// The deepest loop whose iteration `e` has, or NULL.
const Loop *innermost_loop_of(const Evolution *evolution, Expr e);

// `e` with their values on entry for the reads that the loop is proved not to change.
Expr without_invariant_reads(const Evolution *evolution, const Loop *loop, Expr e);
// The same for all reads that have such a value. Those that may change are added to `assumed`.
Expr without_reads(const Evolution *evolution, const Loop *loop, Expr e, ValueVec *assumed);
