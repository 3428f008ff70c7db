// The nodes of debug information, such as `!DILocation(...)` and `!DIDerivedType(...)`.
#pragma once

#include "ir/llvm/body.h"
#include "ir/llvm/debug.h"

typedef enum {
  DEBUG_NO_STORAGE = 1 << 0, // a static member, a bit-field or a virtual base
  DEBUG_ARTIFICIAL = 1 << 1,
} DebugFlag;

// The fields of any kind of node. One that the node lacks is 0 or empty.
typedef struct {
  Str kind, tag, name, encoding, language, filename, directory, checksum, is_optimized, emission;
  Node scope, file, inlined_at, type, elements, variable, expression, parameters, declaration, unit,
      data_location, allocation;
  uint64_t line, column, size, offset, count, argument;
  uint32_t flags; // a set of DebugFlag
} DebugNode;

// Never NULL: for no node, all fields are missing.
const DebugNode *llvm_debug_node(LlvmReader *reader, Node node);
// The node after a symbol's `!dbg`.
Node llvm_symbol_node(LlvmReader *reader, const Symbol *symbol);
// What is attached to the instruction at `position`.
Node llvm_attached(const AttachmentVec *attachments, uint32_t position);

// Whether the function's DW_LANG_... starts so.
bool llvm_language_is(LlvmDebug *debug, const char *prefix);

struct LlvmDebug {
  LlvmReader *reader;
  Arena *arena;
  Body *body;
  struct VariableIndex *variables; // made when first needed: see variable.c
};
