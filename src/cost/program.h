// The costs of all functions of a whole program, callees first. Each is analyzed once, whatever
// number of paths leads to it.
#pragma once

#include "cost/summary.h"

typedef struct {
  void *context;
  // Told of the functions that are reached, each after its callees, or together with them in a
  // recursion. The frames do not outlive the call.
  void (*take)(void *context, Frame *const *frames, uint32_t count);
  bool wants_parts; // as in `ProgramCosts`
} CostClient;

// They live in the arena of the program, and `scratch` is reset.
ProgramCosts *program_costs_new(WholeProgram *program, Arena *scratch, CostClient client);
