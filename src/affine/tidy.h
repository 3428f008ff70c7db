// The last polish of a formula or a condition that a person is going to read.
#pragma once

#include "facts/facts.h"

// An equal expression where the facts hold, and no longer: max(0, n - 1) + 1 becomes max(1, n), and
// n + 1 <= 255 of a byte becomes n != 255. `e` is already simplified.
Expr tidy(Facts *facts, Expr e);
// e + addend, for an `e` that is already tidy.
Expr tidy_plus(Facts *facts, Expr e, int64_t addend);
