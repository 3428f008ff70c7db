// The nodes of debug information, such as `!DILocation(...)` and `!DIDerivedType(...)`.
#pragma once

#include "ir/llvm/body.h"
#include "ir/llvm/debug.h"

// The fields of any kind of node. One that the node lacks is 0 or empty.
typedef struct {
  Str kind, tag, name, encoding, language, filename, directory, checksum, is_optimized, emission;
  Node scope, file, inlined_at, type, elements, variable, unit;
  uint64_t line, column, size, offset, count;
  bool has_no_storage; // a static member, or a bit-field
} DebugNode;

// Never NULL: for no node, all fields are missing.
const DebugNode *llvm_debug_node(LlvmReader *reader, Node node);
// The node after a symbol's `!dbg`.
Node llvm_symbol_node(LlvmReader *reader, const Symbol *symbol);
// What is attached to the instruction at `position`.
Node llvm_attached(const AttachmentVec *attachments, uint32_t position);

struct LlvmDebug {
  LlvmReader *reader;
  Arena *arena;
  Body *body;
  bool is_fortran; // whose arrays start elsewhere than at 0, and run by columns
  bool has_candidates;
  Map candidates, last_stores; // by value id: see variable.c
  Map bindings;                // by twice the value id, and one more for the value as an address
};
