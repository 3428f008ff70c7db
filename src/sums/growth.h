// How fast a formula grows with the names in it.
#pragma once

#include "expr/text/print.h"

// Writes a bound such as `O(n^2)`, `O(n*m)` or `O(n*log(n))`, which holds as the names grow large
// and positive.
void growth_print(Text *out, ExprPool *pool, Expr e, const PrintStyle *style);
