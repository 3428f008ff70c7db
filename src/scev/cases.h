// What an expression over the parameters of a loop's header becomes in the next iteration.
#pragma once

#include "scev/state.h"

// After the backedge `edge`.
Expr next_value(Analysis *a, const LoopState *state, Expr e, const Edge *edge);

// Calls `visit` with the next value of `e` on each path through the body, with the facts of that
// path and `given` in place. False if a visit returns false, or there are too many paths.
typedef bool CaseVisitor(void *context, Expr next);
bool each_next_value(Analysis *a, const LoopState *state, Expr e, Expr given, CaseVisitor *visit,
                     void *context);
