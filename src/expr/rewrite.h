// The one walk that rewrites a DAG, and the substitutions built on it.
#pragma once

#include "expr/expr.h"

// The node of the same kind as `e` over other operands, in normal form. `e` may be of another pool.
Expr expr_rebuild(ExprPool *pool, Expr e, const Expr *args);

// Rewrites a DAG in linear time. A rule returns a node's replacement, or NULL to have it rebuilt
// from its rewritten operands; it may call `rewrite` and `rewrite_operands` itself.
typedef struct Rewriter Rewriter;
struct Rewriter {
  ExprPool *pool;
  Expr (*rule)(Rewriter *rewriter, Expr e);
  void *context;
  uint32_t first_leaf; // a node whose leaves are all numbered below this is kept as it is
  bool copies;         // the nodes are of another pool; `first_leaf` must be 0
  Map memo;
};

Expr rewrite(Rewriter *rewriter, Expr e);
Expr rewrite_operands(Rewriter *rewriter, Expr e);

// `e` with `from`, a leaf or an atom that has one, replaced by `to`, of the same sort.
Expr expr_replace(ExprPool *pool, Expr e, Expr from, Expr to);

// The first node of `e`, parents before operands, that `test` accepts; or NULL. Nodes whose leaves
// are all numbered below `first_leaf` are not looked at.
typedef bool ExprTest(void *context, Expr e);
Expr expr_find(ExprPool *pool, Expr e, uint32_t first_leaf, ExprTest *test, void *context);
bool expr_mentions(ExprPool *pool, Expr e, Expr part);
// Adds the symbols and iterations of `e` that `leaves` does not hold yet.
void expr_collect_leaves(ExprPool *pool, Expr e, ExprVec *leaves);

// The value of `e` when each leaf has the value that `lookup` gives it. False if `lookup` has none
// for a leaf that is needed, or a power is too large to compute.
typedef bool LeafValue(void *context, Expr leaf, Int *value);
bool expr_evaluate(Arena *arena, Expr e, LeafValue *lookup, void *context, Int *result);
