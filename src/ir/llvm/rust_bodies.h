// Where the body of a loop of Rust starts. rustc marks neither loops nor their conditions, but the
// lines and columns of unoptimized code show what is part of a test and what comes before it.
#pragma once

#include "ir/llvm/debug.h"

// Sets `starts_body` in one block of each loop, as far as the input shows which. The function must
// be as it was read, and may get a new block for a body that is empty.
void llvm_mark_rust_bodies(LlvmDebug *debug);
