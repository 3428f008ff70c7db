// Global names: variables, aliases, and functions as their headers describe them.
#pragma once

#include "ir/llvm/attributes.h"
#include "ir/llvm/intrinsic.h"

typedef struct Symbol {
  Global global; // first, so that a Global leads to its Symbol
  Str name;      // as linked
  uint32_t definition;
  uint32_t debug;      // the position of the reference after `!dbg`, or 0
  bool is_replaceable; // the linker may pick a definition that means something else

  LlvmType *type;       // of a variable's contents, or of a function's result
  uint32_t initializer; // its position, if the variable is sure to start with it; or 0

  uint32_t parameters; // of a function: the position of their opening bracket
  Attributes attributes;
  ParameterAttributes result;
  const Intrinsic *intrinsic; // or NULL
} Symbol;

// The symbol of a global name, or of a name as linked. The first fails if there is none.
const Symbol *llvm_symbol(LlvmReader *reader, const Lexer *in, const Token *name);
const Symbol *llvm_symbol_named(LlvmReader *reader, Str name);
// That of the definition with this index.
const Symbol *llvm_symbol_defined(LlvmReader *reader, uint32_t index);

// Passes over a constant whose type has been taken.
void llvm_skip_constant(Lexer *in);
// The unsigned integer of `bytes` bytes at `offset` in a constant, if that is known.
bool llvm_read_initializer(LlvmReader *reader, Arena *arena, const Symbol *symbol, uint64_t offset,
                           uint32_t bytes, Int *value);
