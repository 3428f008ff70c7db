// Closed forms of sums over an iteration.
#pragma once

#include "facts/facts.h"

// The sum of `f` as `iteration` runs from 0 to `count` - 1, where the facts hold; or NULL if none
// is found within a fixed amount of work. `count` must not be negative. Neither it nor any
// assumption may mention the iteration.
//
// `f` may be built from polynomials, minima, maxima and selections, divisions by small constants,
// and powers of constants. The result is of the same kind, so it can be summed in its turn.
Expr sum_over(Facts *facts, Expr f, Expr iteration, Expr count);
// The same, but a short sum of known length that has no closed form is added up term by term.
Expr sum_anyhow(Facts *facts, Expr f, Expr iteration, Expr count);
