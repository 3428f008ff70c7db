// Which variable of the source a value belongs to.
#pragma once

#include "ir/llvm/description.h"

typedef struct {
  const DebugNode *variable;
  uint64_t offset;       // in bytes, of the part of the variable that is meant
  bool is_second_choice; // it belongs to an inlined function, or only starts with this value
} Binding;

// The variable that holds `value`, and the one that lives at that address; or NULL.
const Binding *llvm_holder(LlvmDebug *debug, const Value *value);
const Binding *llvm_resident(LlvmDebug *debug, const Value *address);
