// Constants that are read where they stand in the text, as initializers are.
#pragma once

#include "ir/llvm/type.h"

typedef struct ConstantWalk ConstantWalk;
struct ConstantWalk {
  LlvmReader *reader;
  Lexer in;
  // Takes a constant that is no list of parts. `offset` is its place in the whole, in bytes.
  void (*visit)(ConstantWalk *walk, LlvmType *type, uint64_t offset);
};

// Takes a constant of a type that has been measured, and visits its innermost parts.
void llvm_walk_constant(ConstantWalk *walk, LlvmType *type, uint64_t offset);

typedef struct {
  LlvmType *type; // measured
  uint32_t position;
} Constant;

// The unsigned integer of `bytes` bytes at `offset`, if that is known.
bool llvm_read_bytes(LlvmReader *reader, Arena *arena, Constant constant, uint64_t offset,
                     uint32_t bytes, Int *value);
