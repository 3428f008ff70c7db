// How fast a formula grows with the names in it.
#pragma once

#include "expr/text/print.h"
#include "sums/order.h"

// An order that bounds the integer `e` from above, up to a constant factor, for all positive values
// of its names. The names are those of `style`. All of the result is in `arena`.
Order growth_of(Arena *arena, ExprPool *pool, Expr e, const PrintStyle *style);
// The order of a formula in which every name is a symbol, such as `order_print` writes. Fails as
// `expr_parse` does.
Order growth_parse(Arena *arena, Str text);
// Writes the order of `e` as `O(n^2)`, `O(n*m)` or `O(n*log(n))`.
void growth_print(Text *out, ExprPool *pool, Expr e, const PrintStyle *style);
