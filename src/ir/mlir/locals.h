// The local variables of a fir.do_concurrent.loop, each of which a fir.local describes.
#pragma once

#include "ir/ir.h"

// Each block may be NULL. The first two take the outer variable and the local one, and yield the
// local one; the last takes that alone.
typedef struct {
  Block *init, *copy, *dealloc;
} LocalRecipe;

bool mlir_is_local(const Op *op);
// Every fir.local below `root`, by its symbol.
StrMap mlir_index_locals(Arena *arena, const Op *root);
// They follow the induction variables among the parameters, and the reduction variables follow
// them.
uint32_t mlir_local_count(const Op *loop);
// False if the fir.local is missing, or has a region of several blocks. A variable that is no
// reference, such as a `!fir.boxchar`, has no slot, so its `init` must make it from the outer
// alone.
bool mlir_local_recipe(const StrMap *locals, const Op *loop, uint32_t index, LocalRecipe *recipe);
