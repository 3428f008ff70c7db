// The steps of the C library's functions on strings, memory and arrays: the bytes that they go
// through.
#pragma once

#include "cost/function.h"

// Whether it sorts or searches by a function that it is given.
bool library_calls_back(Str callee);
// An intrinsic without a model takes no step, and any other such callee is unseen. `comparison` has
// the steps of one call back.
CallCost library_cost(Totals *totals, const Op *call, Expr comparison);

// A bound on strlen(pointer) just before `reader`; or NULL.
Expr string_bound(Totals *totals, const Value *pointer, const Op *reader);
