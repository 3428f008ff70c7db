// The exits of a loop as tests of the iteration, and each test's own solution.
#pragma once

#include "scev/state.h"

void find_exit_tests(Analysis *a, LoopState *state);
void solve_exit_tests(Analysis *a, LoopState *state);
// The first iteration in which `leaves` holds, if that needs no assumption; else NULL.
Expr solve_outright(Analysis *a, const LoopState *state, Expr leaves);
// When the solution of a test is right, if no other exit comes first.
Expr solution_condition(Analysis *a, const LoopState *state, const Solution *solution);

// Assumes what holds in an iteration that takes a backedge.
void assume_loop_goes_on(Analysis *a, const LoopState *state);
// And that no value which its exits test has overflowed.
void assume_no_overflow(Analysis *a, const LoopState *state);
// And that the branch into the loop did not see poison.
void assume_guard_defined(Analysis *a, const LoopState *state);
// And that the iteration after it does not branch on poison either, where that is certain.
void assume_next_iteration_defined(Analysis *a, LoopState *state);
