// Trades the tightness of a bound for a formula that can be read.
#pragma once

#include "expr/expr.h"

// `bound` itself if it is short. Else a polynomial with positive coefficients in a few sizes, such
// as max(0, n) and log2(n), that is nowhere below it. `bound` must never be negative.
Expr shortened(ExprPool *pool, Expr bound);
