// Finds the part of an MLIR function that questions about a few of its operations concern.
#pragma once

#include "ir/flatten.h"

// NULL if they concern memory or branches between blocks, and so the whole function.
const Focus *focus_on(Arena *arena, const Op *func, OpVec asked);
