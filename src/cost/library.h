// The steps of the C library's functions on strings, memory and arrays: the bytes that they go
// through.
#pragma once

#include "cost/function.h"

// A `CallCosts.of_call` that needs no context. An intrinsic without a model takes no step, and any
// other callee is unseen.
CallCost library_cost(void *context, Totals *totals, const Op *call);

// A bound on strlen(pointer) just before `reader`; or NULL.
Expr string_bound(Totals *totals, const Value *pointer, const Op *reader);
