// Upper bounds over one run of a scope, which is a loop or a whole function, in terms of its
// inputs.
//
// A term is over the values of the analysis, plain or as recurrences, and the data of the basis.
// Each function returns NULL if it finds no bound under the licence of the basis. What a bound
// assumes is added to its `stable` and `condition`.
#pragma once

#include "cost/stall.h"

typedef struct Totals Totals;

Totals *totals_new(Basis *basis);
Basis *totals_basis(const Totals *totals);

// Which transition systems are built from now on.
typedef enum { EFFORT_FULL, EFFORT_SMALL_NESTS, EFFORT_NONE } Effort;
void totals_limit(Totals *totals, Effort effort);

// The trips of a loop of the scope, over all the times that it is entered. Never negative.
Expr total_trips(Totals *totals, const Loop *loop);
// The sum of max(0, term) over all the times that the block runs. Never negative.
Expr total_at(Totals *totals, Expr term, const Block *block);
// The greatest value that the term has in the block.
Expr upper_at(Totals *totals, Expr term, const Block *block);

// Once `total_trips` has found no bound for the loop that is the scope, the step that is at fault.
Stall totals_stall(Totals *totals);
