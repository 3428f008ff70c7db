// Which calls the counts of a function's loops may depend on.
#pragma once

#include "prepare/preparation.h"

// Those whose result, or whose writes to a slot, can reach a branch that leaves a loop or dominates
// one. They come in the order of `Cfg.preorder`.
OpVec relevant_calls(const Preparation *preparation);

// The slot of the entry block that an address is a constant offset from, or NULL.
Value *slot_behind(Value **address);
