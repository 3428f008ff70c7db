// What debug information tells of the optimizer's hand in a function.
#pragma once

#include "ir/llvm/debug.h"

// False only if debug information says that the function was not optimized.
bool llvm_may_be_optimized(LlvmDebug *debug);
// The linked name of the function that an inlined loop was written in; empty if the loop was not
// inlined, or if that is not known.
Str llvm_loop_origin(LlvmDebug *debug, const Loop *loop);
