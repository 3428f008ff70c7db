// Exits that cannot be solved, but lie behind a test that does not vary, as that in
// `if (checks && a[i] < 0) break`. While the test fails, the other exits give the count.
#pragma once

#include "scev/state.h"

// If every unsolved exit is such a one, gives each the solution "never, if that test fails".
void assume_exits_dormant(Analysis *a, LoopState *state);
