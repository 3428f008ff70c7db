// Brings a function as a compiler wrote it into the form that the analysis reads best.
#pragma once

#include "ir/cfg.h"

// Sees through small calls, promotes stack slots, and gives vector lanes that control depends on
// scalar values of their own. Loops keep their headers, and what remains of the input its names.
// A function without a cycle is left as it is. Fails if a definition does not dominate its use.
//
// A removed load becomes an unlinked COPY of the value that it read. A new parameter is named after
// its slot, as in `%i#2`. Unreachable blocks lose their edges.
Cfg *function_prepare(Function *function);

// The result of a removed load that read just this new parameter, in a block that strictly
// dominates `block`; or NULL. The input has a name for it.
const Value *prepared_reading(const Cfg *cfg, const Value *parameter, const Block *block);
