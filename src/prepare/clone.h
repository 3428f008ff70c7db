// Copies blocks, within one function or from another.
#pragma once

#include "ir/cfg.h"

typedef struct {
  Ir *ir;            // that the copies belong to
  Arena *scratch;    // for the maps
  bool is_foreign;   // the originals are of another `Ir`, so their constants are copied too
  uint32_t position; // for every operation; 0 to keep their own
  Map values;        // copies, by the id of the original
} Cloner;

// A block with parameters like those of `block`, but no operations yet.
Block *clone_head(Cloner *cloner, const Block *block, Region *region, Block *before);
// Copies the operations. Their edges lead where the originals do.
void clone_ops(Cloner *cloner, const Block *block, Block *copy);
// Copies whole blocks with the edges among them, ahead of `before`. Each must come after those that
// dominate it. Returns the copies.
BlockVec clone_blocks(Cloner *cloner, const BlockVec *blocks, Region *region, Block *before);
