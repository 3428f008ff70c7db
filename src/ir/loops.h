// The second half of building a `Cfg`.
#pragma once

#include "ir/cfg.h"

// Fills in the loops and the irreducible cycles of a graph whose dominators are known.
// `targets` are the blocks that an edge goes back to in the order, in that order.
void loops_find(Cfg *cfg, BlockVec targets);
