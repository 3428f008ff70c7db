// Metadata nodes, read where they stand. A node is known by its position in the text; 0 is none.
#pragma once

#include "ir/llvm/attributes.h"

typedef uint32_t Node;

// Takes `!7`, a node written in place, or `null`.
Node llvm_take_node(const LlvmReader *reader, Lexer *in);

// A lexer at the first item of a tuple, or of a specialized node such as `!DILocation(...)`, whose
// name is then put in `kind`. It is at the closing bracket if there are no items.
Lexer llvm_open_node(const LlvmReader *reader, Node node, Str *kind);
// Goes on to the next item, from anywhere in this one. Gives false after the last.
bool llvm_next_item(Lexer *in);
// Takes an item `!"text"`, or `i64 5`, if that is what comes next.
bool llvm_take_text_item(Lexer *in, Str *text);
bool llvm_take_integer_item(Lexer *in, Int *value);

typedef struct {
  bool must_progress, wants_vectors, is_vectorized, forbids_unrolling;
  uint32_t peeled; // iterations
  Node start, end; // its locations
} LoopProperties;

// Of the node after `!llvm.loop`.
const LoopProperties *llvm_loop_properties(LlvmReader *reader, Node node);
// Adds the one range that covers those of the node after `!range`.
void llvm_read_ranges(const LlvmReader *reader, Node node, ParameterAttributes *attributes);

const ModuleFlags *llvm_module_flags(LlvmReader *reader);

// Type-based alias analysis. A tag is the node after `!tbaa`.
bool llvm_tags_may_alias(LlvmReader *reader, Node a, Node b);
