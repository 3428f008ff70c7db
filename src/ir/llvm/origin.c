#include "ir/llvm/origin.h"

#include "ir/llvm/description.h"

// The value of a field that is too seldom needed to be part of a DebugNode.
static Str field_of(LlvmReader *reader, Node node, const char *label) {
  Str kind;
  Lexer in = llvm_open_node(reader, node, &kind);
  do {
    if (str_is(in.token.text, label) && take(&in, TOKEN_LABEL))
      return sees(&in, TOKEN_STRING) ? llvm_decoded(in.arena, &in.token) : in.token.text;
  } while (llvm_next_item(&in));
  return (Str){0};
}

bool llvm_may_be_optimized(LlvmDebug *debug) {
  LlvmReader *reader = debug->reader;
  Node unit = llvm_debug_node(reader, llvm_symbol_node(reader, debug->body->symbol))->unit;
  return !unit || !str_is(field_of(reader, unit, "isOptimized"), "false");
}

// Only a loop's own metadata is sure to tell: its instructions may be those of a callee.
Str llvm_loop_origin(LlvmDebug *debug, const Loop *loop) {
  enum { MOST_SCOPES = 1024 };
  LlvmReader *reader = debug->reader;
  Node node = llvm_attached(&debug->body->loops, loop->backedges.at[0]->from->last->position);
  node = node ? llvm_loop_properties(reader, node)->start : 0;
  if (!llvm_debug_node(reader, node)->inlined_at)
    return (Str){0};
  for (int i = 0; node && i < MOST_SCOPES; i++) {
    const DebugNode *scope = llvm_debug_node(reader, node);
    if (str_is(scope->kind, "!DISubprogram")) {
      Str linked = field_of(reader, node, "linkageName");
      return linked.length ? linked : scope->name;
    }
    node = scope->scope;
  }
  return (Str){0};
}
