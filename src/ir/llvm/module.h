// The index of a module, and what one thread has parsed of it.
#pragma once

#include "ir/linkage.h"
#include "ir/llvm/layout.h"
#include "ir/llvm/numbered.h"
#include "ir/llvm/reader.h"

// Where a global name is introduced.
typedef struct {
  Str name;
  uint32_t number;     // among all symbols
  uint32_t position;   // of `define`, `declare`, or the name of a variable or an alias
  uint32_t definition; // its index, or NO_DEFINITION
} SymbolEntry;

struct LlvmModule {
  SourceBuffer source;
  Layout layout;
  Str source_filename, triple;
  bool sets_float_mode; // some function may change the floating-point environment
  uint32_t flags;       // the position of the node `!llvm.module.flags`, or 0
  Vec(LlvmDefinition) definitions;
  Vec(const SymbolEntry *) entries; // by number
  StrVec assembly;                  // the lines of `module asm`
  StrMap symbols;                   // of SymbolEntry
  StrMap types;                     // the text after `type`
  Numbered groups;                  // positions after the opening brace
  Numbered metadata;                // positions of nodes
};

typedef struct LlvmType LlvmType;

enum { COMMON_WIDTHS = 129, SHORT_TYPE_BITS = 7 };

// A type whose text fits a word.
typedef struct {
  uint64_t text, mask;
  size_t length;
  LlvmType *type;
} ShortType;

// What `!llvm.module.flags` says.
typedef struct {
  bool allows_interposition; // another library may replace, at run time, what the module exports
  bool has_asynchronous_exceptions; // as with /EHa
} ModuleFlags;

struct LlvmReader {
  Arena *arena;
  const LlvmModule *module;
  bool has_read_flags;
  ModuleFlags flags;

  Ir *types; // the `outer` of its functions
  LlvmType *common_integers[COMMON_WIDTHS], *pointer;
  Map leaf_types;
  StrMap named_types, composite_types;
  Vec(LlvmType *) type_stack;
  StrMap value_types;                          // those that values have had, by their text
  ShortType short_types[1 << SHORT_TYPE_BITS]; // a cache of the same, by the first three bytes

  struct Symbol **symbols; // by number, once they are read
  StrMap undeclared;       // of Symbol: intrinsics need no declaration
  Map groups;              // of Attributes
  Map loops;               // of LoopProperties, by the position of their node
  Map loop_items;          // likewise
  Map tag_nodes;           // of TagNode, likewise
  Map tag_pairs;           // whether they may alias
  StrMap tag_nodes_by_text;
  Map debug_nodes;  // of DebugNode, by position
  Map callees;      // for `Program`
  Map initializers; // of PieceVec, by the position of an initializer
};

// A lexer whose decoded names live as long as the reader.
static inline Lexer reader_lexer(const LlvmReader *reader, uint32_t position) {
  return llvm_lexer(&reader->module->source, reader->arena, position);
}
