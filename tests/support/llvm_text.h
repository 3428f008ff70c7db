// Functions and values of a test's own LLVM text.
#pragma once

#include "ir/ir.h"

// The last function that `text` defines.
Function *read_last_function(Arena *arena, const char *text);
// The parameter or result that is spelled `name`; the test fails if there is none.
Value *value_named(const Function *function, const char *name);
