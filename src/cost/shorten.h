// Trades the tightness of a bound for a formula that can be read.
#pragma once

#include "expr/expr.h"

// `bound` itself if it is short. Else a polynomial with positive coefficients in a few sizes, such
// as max(0, n) and log2(n), that is nowhere below it. `bound` must never be negative.
Expr shortened(ExprPool *pool, Expr bound);
// An equal expression, with what is added to a minimum or a maximum moved into it if that cancels.
Expr with_whole_choices(ExprPool *pool, Expr e);
// A polynomial as `shortened` gives, for max(0, e), however short `e` is.
Expr as_polynomial(ExprPool *pool, Expr e);
// An order speaks of positive names, for which max(0, -n) is 0. This is a formula to take the order
// of in place of `bound`, in which such a term grows with n.
Expr with_falling_names(ExprPool *pool, Expr bound);
