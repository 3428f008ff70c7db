// Expressions as the JSON nodes that docs/json.md describes.
//
// The operations of those nodes are partial where ours are total, so an operand that could make one
// fail is guarded.
#pragma once

#include "expr/text/print.h"

// `(JsonNodes){.pool = p, .name = n, .context = c, .text.arena = a}` has no nodes yet.
typedef struct {
  ExprPool *pool;
  LeafNamer *name; // of a symbol, or of the loop of an iteration
  void *context;
  Text text; // the nodes, with commas between them
  uint32_t count;
  uint32_t first_valid; // to be set to `count` when a leaf changes its name
  uint32_t *ends;       // by the id of an expression: one more than the index of its node, or 0
  uint32_t id_limit;
} JsonNodes;

// Adds the nodes of `e` that are missing, and returns the index of its own.
uint32_t json_nodes_add(JsonNodes *nodes, Expr e);
