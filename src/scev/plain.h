// The function as it is written, for a client that finds its own invariants.
//
// These expressions have no recurrences in them: the parameters of blocks, loads and calls are
// symbols. They hold unless a value is poison.
#pragma once

#include "scev/analysis.h"

Expr analysis_plain_value(Analysis *analysis, const Value *value, Signedness signedness);
// When the terminator takes the edge; NULL if no value decides that. It may mention values of
// blocks that did not run, but only where they do not matter.
Expr analysis_plain_edge(Analysis *analysis, const Edge *edge);
// The same for the branch of its immediate dominator that leads to the block, if one does.
Expr analysis_plain_entry(Analysis *analysis, const Block *block);
// All that `analysis_assume` was given.
ExprVec analysis_assumptions(const Analysis *analysis);

// Whether a pass through the loop that leaves it from this block is a trip.
bool analysis_exit_ends_a_trip(Analysis *analysis, const Loop *loop, const Block *block);
