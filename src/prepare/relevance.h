// Which calls and loads the counts of a function's loops may depend on.
#pragma once

#include "ir/slice.h"
#include "prepare/preparation.h"

// Those whose result, or whose writes to a slot, can reach a branch that leaves a loop or dominates
// one. They come in the order of `Cfg.preorder`.
OpVec relevant_calls(const Preparation *preparation);
// Those of them that an exit depends on, and not just a branch before a loop.
OpVec calls_behind_exits(const Preparation *preparation);

// Starts a slice with the branches within loops that decide whether one is left or entered.
void relevant_to_memory(const Preparation *preparation, Slice *slice);
// False for a load or a call that no loop could take for fixed: its operands plainly change in the
// one loop that it matters to.
bool may_be_fixed(const Cfg *cfg, const Op *read);

// The slot of the entry block that an address is a constant offset from, or NULL.
Value *slot_behind(Value **address);
