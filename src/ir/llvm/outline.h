// Finds the end of a function's body, and whether it may loop, without parsing it.
#pragma once

#include "ir/llvm/lexer.h"
#include "ir/llvm/numbered.h"
#include "ir/llvm/reader.h"

// Kept from one function to the next. A zeroed one is ready.
typedef struct {
  Numbered numbered; // the states of labels
  Map named;
  const char *end;
  uint32_t function;
  uint32_t awaited; // how many labels a branch has named, and no block has yet
  bool may_loop;
  bool sets_float_mode; // by inline assembly, in any function so far
} Outliner;

// Passes over the body at which `in` stands, and completes `definition`.
void llvm_outline(Outliner *outliner, Lexer *in, LlvmDefinition *definition);
