// Holds the cost of a function against the steps that the interpreter counts.
#pragma once

#include "cost/function.h"
#include "support/claims.h"

typedef struct {
  Analyzed analyzed;
  Cost cost;
} Costed;

// A call takes the steps of the C library, and `work(n)` takes n.
Costed cost_of_analyzed(Analyzed analyzed);
// `source` is in the notation of support/loop_notation.h.
Costed cost_of_notation(Arena *arena, const char *source, uint32_t width);
// As in "n*m", "n if stable" or "unknown".
const char *costed_order(const Costed *costed);

// Runs the function on seeded arguments, and fails the test if one run takes more steps than its
// cost allows. A step is a backedge, or what `work` and `strlen` are charged. The pointer `p` is a
// string and `q` a list whose links come first in its nodes. Returns the most steps that a run
// took.
uint64_t check_steps(const Costed *costed, uint64_t runs);
