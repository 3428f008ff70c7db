// Takes away the paths that are of no more interest: those of panics, exceptions and cleaning up.
// A run that takes one now leaves by no edge, as it does when a call throws.
#pragma once

#include "ir/cfg.h"

// `is_goal` is by block id. Keeps the blocks from which a goal can be reached.
// With `guards`, a branch to any other block becomes a GUARD; without, that block just returns.
// The graph is out of date afterwards.
void dead_ends_cut(const Cfg *cfg, bool *is_goal, bool guards);
