// Checks a rewrite of MLIR by running the program before and after it.
#pragma once

#include "interpreter/interpret.h"
#include "support/support.h"

typedef struct {
  // Runs of each function, 64 by default. If its parameters have no more combinations than that,
  // each is tried; otherwise they are drawn at random, mostly small or near the ends of their type.
  uint32_t runs;
  uint64_t seed;
  uint64_t fuel;    // blocks for each run of the original, 2000 by default
  bool with_poison; // arguments may be poison too
  bool always_runs_do_loops;
} Trials;

// Runs each function of `before` that has a body, and the function of that name in `after`, on the
// same arguments. The test fails, showing both texts and the arguments, unless they return the
// same, leave the same in their memref arguments, and make the same calls of declared functions and
// unknown operations in the same order. Anything may take the place of poison, of a run with
// undefined behaviour, and of the rest of a run that is out of fuel; one NaN is as good as another.
// Returns how many runs of `before` returned, so that a test can see that it has checked something.
uint32_t expect_refinement(const char *before, const char *after, Trials trials);

// The same, but it returns a description of the first difference, or NULL if there is none.
const char *find_difference(Arena *arena, const char *before, const char *after, Trials trials,
                            uint32_t *returned_runs);
