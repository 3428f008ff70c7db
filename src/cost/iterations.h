// Bounds on the sum of a term over the iterations of one loop.
#pragma once

#include "facts/facts.h"

// The iteration `k` runs from 0 to below `passes`, which is never negative, and may skip any value.
typedef struct {
  Facts *bare;  // knows nothing of the program
  Facts *known; // what holds where the term is added
  Expr k, passes;
} Iterations;

// A bound on the sum of max(0, term), in which nothing varies but k. It is never negative; or NULL.
Expr bound_sum(const Iterations *range, Expr term);
