// Reads textual LLVM IR, as LLVM 14 to 22 write it.
//
// Opening a module only indexes its text. A function is parsed, and checked, when it is asked for.
// The position of an operation is the offset of its instruction in that text, and names are slices
// of it, so the text must outlive everything that is read from it.
#pragma once

#include "ir/ir.h"

// Read-only once it is open, so threads may share it.
typedef struct LlvmModule LlvmModule;
// What one thread has parsed of a module so far: types, attributes, globals, metadata.
typedef struct LlvmReader LlvmReader;

enum { LLVM_MAX_NESTING = 256 }; // of types and of constants
#define LLVM_MAX_FILE_SIZE ((size_t)UINT32_MAX - 1)

// A function with a body.
typedef struct {
  Str name;          // as linked: without `@`, quotes or escapes
  uint32_t position; // of the word `define`
  uint32_t body;     // of the opening brace
  uint32_t end;      // just after the closing one
  uint32_t symbol;   // its number among the global names
  bool may_loop;     // false if every branch goes to a later block
} LlvmDefinition;

// `text` need not end in a NUL, and may start with a byte-order mark.
const LlvmModule *llvm_module_open(Arena *arena, Str text);
// Definitions are numbered in the order of the text.
uint32_t llvm_definition_count(const LlvmModule *module);
const LlvmDefinition *llvm_definition(const LlvmModule *module, uint32_t index);
// What `source_filename` says; empty if there is none.
Str llvm_source_filename(const LlvmModule *module);

// The reader's arena holds types and globals, so it must outlive the functions that are read. It
// must fail through the same `Failure` as their arenas. A reader stays usable after a failure.
LlvmReader *llvm_reader_new(Arena *arena, const LlvmModule *module);
// The function gets a new `Ir` in `arena`. Its `program` belongs to the reader, and so to one
// thread at a time.
Function *llvm_read_function(LlvmReader *reader, Arena *arena, uint32_t index);
