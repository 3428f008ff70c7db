// A loop whose count has a condition may be known to run for ever without it. This is about whether
// it can, and what happens then.
#pragma once

#include "scev/state.h"

// Drops the condition if the loop is known to end: for everyone if that is proved, and for
// compilers if anything else would be undefined. Also settles the constant bounds.
void rule_out_endless_runs(Analysis *a, LoopState *state);

// Whether the test waits for a pointer that moves one element at a time to equal another.
bool awaits_pointer(Analysis *a, const LoopState *state, const ExitTest *test);

// Sets `overflowing` in the answer.
void find_overflowing_variable(Analysis *a, LoopState *state);
