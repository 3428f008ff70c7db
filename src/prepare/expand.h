// Expansion: inlines the calls that a function's loops depend on, branches and all, and simplifies
// the result. It costs several times what `function_prepare` does, and keeps neither the names of
// the input nor what happens after the last loop. So it serves for trips, and not for backedges.
//
// A loop keeps the position of its header. An inlined operation takes the position of the call.
#pragma once

#include "ir/cfg.h"

typedef struct {
  Map by_callee;
  bool takes_loops; // if not, the reading of a callee stops at the first loop that it comes to
} TemplateCache;

// What one thread has learned of the callees in a module of LLVM IR. It starts zeroed.
typedef struct {
  TemplateCache caches[2]; // by `takes_loops`
} Expander;

typedef struct {
  Expander *expander;
  // Whether the loops of this callee are wanted for their own sake. May be NULL.
  bool (*wants_loops)(void *context, Str callee);
  void *context;

  Map inlined; // the result: the callee's name, a Str, by the position of each inlined call
} Expansion;

// `function` is as it was read. Returns it prepared, or NULL if it calls setjmp.
Cfg *function_expand(Function *function, Expansion *expansion);
