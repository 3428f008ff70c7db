// The exact trips of a plain walk over a string or a list.
#pragma once

#include "cost/basis.h"

// For the loop that is the scope of the basis, if it takes one byte or node at a time from the
// start, and leaves only at the end: strlen(s) or length(list), give or take one. Else NULL.
Expr trips_of_walk(Basis *basis);
