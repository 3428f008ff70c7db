// Counts one loop, and sums counts over nests.
#pragma once

#include "scev/state.h"

// The recurrences of the loop's header, and those of the loops around it, have been found.
void count_loop(Analysis *a, LoopState *state);
// Keeps formulas from growing without end along a chain of loops that each start where one ended.
void name_large_recurrences(Analysis *a, LoopState *state);

// The number of iterations that get as far as the block with this order: a count of backedges, to
// which the last iteration adds one if it leaves from that block or a later one. The facts are
// those on entry, with the count's condition. NULL if the formula is too large.
Expr passes_reaching(Analysis *a, LoopState *state, uint32_t order);
enum { TRIPS = 0 }; // in place of an order, which only the function's entry has
Count count_of_trips(Analysis *a, LoopState *state);
// The backedges, without a condition whose failure would be undefined.
Count count_for_compilers(Analysis *a, const LoopState *state);

// The sum of one of the loop's counts over a run of the outermost loop.
typedef enum { TOTAL_BACKEDGES, TOTAL_TRIPS } TotalKind;
Claim total_of(Analysis *a, LoopState *state, TotalKind kind);

// Fills in the answer from the state.
void write_answer(Analysis *a, LoopState *state);
// A count as a claim about the loop; empty if it needs a value that may not be defined there.
Claim claim_of(Analysis *a, const LoopState *state, Count count);
