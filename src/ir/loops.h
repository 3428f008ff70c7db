// The second half of building a `Cfg`.
#pragma once

#include "ir/cfg.h"

// Fills in the loops and the irreducible cycles of a graph whose dominators are known.
// `targets` are the targets of retreating edges, in reverse postorder.
void loops_find(Cfg *cfg, BlockVec targets);
