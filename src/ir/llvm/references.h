// What the types of Rust say of pointers. Without optimization rustc writes no `nonnull`, yet it
// represents `None` of an `Option<&T>` by null, so each step of an iterator tests for that.
#pragma once

#include "ir/llvm/debug.h"

// Adds an ASSUME that a pointer is not null wherever one is put into a variable whose type forbids
// that, and `noalias` to the parameters that rustc gives it when it optimizes. The function must be
// as it was read.
void llvm_assume_references(LlvmDebug *debug);
