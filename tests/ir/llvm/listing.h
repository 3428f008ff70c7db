// Reads LLVM IR for a test, and lists the result as text that a test can state in full.
#pragma once

#include "ir/llvm/reader.h"
#include "support/llvm_text.h"
#include "support/support.h"

// A copy at the end of a block of its own, so a sanitizer sees any read beyond it. Each
// call frees the block of the one before.
Str exact_copy(Str text);
const LlvmModule *open_exactly(Arena *arena, Str text);
Str read_llvm_data(Arena *arena, const char *name);

// A line for each block and each named or effectful operation. What has no name is written in
// place: `%p = PTR_ADD nsw %base, (MUL nsw %i, 4)`.
const char *function_listing(const Function *function);
