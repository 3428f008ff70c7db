// Expressions as SMT-LIB, in the theory of integers. A machine symbol is an integer with a range.
#pragma once

#include "expr/text/print.h"

// `(SmtScript){.pool = p, .name = n, .context = c, .out = t}` has defined nothing yet.
typedef struct {
  ExprPool *pool;
  LeafNamer *name;
  void *context;
  Text *out;
  Str prefix;     // of the names of leaves and of shared parts
  uint32_t kinds; // of all the nodes written, as in `ExprNode.kinds`
  Map terms;
  StrMap taken;
} SmtScript;

// Defines `name` as `e`: a Bool if that is a condition, else an Int. Declarations of its leaves,
// and definitions of its larger parts, come first.
void smt_define(SmtScript *script, Str name, Expr e);
// What must come before all that: the definitions of the operations among `kinds` that SMT-LIB
// lacks.
void smt_prelude(Text *out, uint32_t kinds);
