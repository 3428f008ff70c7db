// Expressions as a person writes them. docs/expressions.md describes the notation.
#pragma once

#include "expr/expr.h"

// Which lift of a machine symbol its name stands for.
typedef enum { READING_UNKNOWN, READING_UNSIGNED, READING_SIGNED } Reading;

typedef struct {
  Str name; // written as it is
  Reading reading;
} LeafName;

// The name of a symbol, or of an iteration; in the notations with recurrences, that of its loop.
typedef LeafName LeafNamer(void *context, Expr leaf);

typedef enum {
  NOTATION_PLAIN,       // a + b*k, with the iteration k named like any other leaf
  NOTATION_RECURRENCES, // {a,+,b}<loop>
  NOTATION_LLVM,        // (0 smax %n), {%a,+,%b}<%loop>
} Notation;

typedef struct {
  LeafNamer
      *name; // NULL, or an empty name, gives x1 for symbol 1 and k2 for the iteration of loop 2
  void *context;
  Notation notation;
} PrintStyle;

// Large shared parts are written once, as in `t1*t1 where t1 = ...`, so the text grows as the DAG
// does. Nodes may be added to `pool`, which must be that of `e`.
void expr_print(Text *out, ExprPool *pool, Expr e, const PrintStyle *style);
