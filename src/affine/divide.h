// Other ways to write one quotient or remainder. They need not be cheaper.
#pragma once

#include "facts/facts.h"

// A FLOORDIV or MOD with less in its dividend, or merged with a quotient in it; NULL if no rule
// applies. No chain of these steps goes on for ever, but one may be long.
Expr division_reduced(Facts *facts, Expr division);

// floor(x / d) = -1 - floor((-1 - x) / d), for a positive d.
Expr quotient_mirrored(ExprPool *pool, Expr quotient);

// The quotient with its dividend chosen among those that are congruent to it or to its mirror
// image, so that quotients which differ by a sum without divisions get the same atom.
Expr quotient_canonical(Facts *facts, Expr quotient);
