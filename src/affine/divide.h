// Other ways to write one quotient or remainder. They need not be cheaper.
#pragma once

#include "affine/facts.h"

// A FLOORDIV or MOD with less in its dividend, or merged with a quotient in it; NULL if no rule
// applies. No chain of these steps goes on for ever, but one may be long.
Expr division_reduced(Facts *facts, Expr division);

// A quotient by a constant, with its dividend chosen among all that are congruent to it or to its
// negation. So quotients that differ by a sum without divisions get the same atom.
Expr quotient_canonical(ExprPool *pool, Expr quotient);
