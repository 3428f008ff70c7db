// Whether the last pass through a loop is a trip: a run of its body.
//
// It is none if it leaves through the statement's own condition, or through a test that comes
// before any work. Where the input does not show the statement, work is a side effect.
#pragma once

#include "scev/state.h"

// Whether a pass that leaves from this block is a trip.
bool ends_a_trip(Analysis *a, LoopState *state, const Block *block);
// Whether no pass that leaves from this block, or from an earlier one, is. NULL is the last block.
bool only_tests_until(Analysis *a, LoopState *state, const Block *block);

// Whether no side effect can come between the header and the end of `block`.
bool has_no_effect_until(Analysis *a, const Loop *loop, const Block *block);
