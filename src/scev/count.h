// Counts one loop, and sums counts over nests.
#pragma once

#include "scev/state.h"

// The recurrences of the loop's header, and those of the loops around it, have been found.
void count_loop(Analysis *a, LoopState *state);
// Keeps formulas from growing without end along a chain of loops that each start where one ended.
void name_large_recurrences(Analysis *a, LoopState *state);

// The number of iterations that get as far as the block with this order: a count of backedges, to
// which the last iteration adds one if it leaves from that block or a later one. The facts are
// those on entry, with the count's condition.
Expr passes_reaching(Analysis *a, const LoopState *state, uint32_t order);
Count count_of_trips(Analysis *a, LoopState *state);

// The sum of one of the loop's counts over a run of the outermost loop, with that loop's reads.
Claim total_of(Analysis *a, const LoopState *state, Count count);

// Fills in the answer from the state.
void write_answer(Analysis *a, LoopState *state);
// A count as a claim about the loop; empty if it needs a value that has no name there.
Claim claim_of(Analysis *a, const LoopState *state, Count count);
