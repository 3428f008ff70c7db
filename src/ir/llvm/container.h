// Recognizes the sequences of the C++ and Rust libraries by their debug types, so that their
// private members can be called what a user would write: `v.size()`, `d.len()`.
#pragma once

#include "ir/llvm/description.h"

typedef struct {
  const char *method; // that gives it, as in `size()`
  uint64_t offset;
  const DebugNode *type;
  bool is_data; // it points to the first element
} Accessor;

typedef struct {
  Accessor accessors[2];
  uint32_t count; // 0 for any other type
} Container;

Container llvm_container(LlvmDebug *debug, const DebugNode *type);
// Whether a class of C++ has a member function `size` of its own.
bool llvm_declares_size(LlvmDebug *debug, const DebugNode *type);
// Whether C++ keeps the name for its implementation.
bool is_reserved_name(Str name);
