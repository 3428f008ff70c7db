// Finds the part of an MLIR function that questions about a few of its operations concern.
#pragma once

#include "prepare/flatten.h"

// Operations that are nested deeper are left out, since each level adds to the cost of all others.
enum { MAX_FOCUS_DEPTH = 16 };

// NULL if they concern memory or branches between blocks, and so the whole function.
const Focus *focus_on(Arena *arena, const Op *func, OpVec asked);
