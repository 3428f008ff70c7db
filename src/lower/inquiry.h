// Lets a walk over a module ask the analysis, which is run on a function when first needed there.
// The function must not change between two questions about it.
#pragma once

#include "scev/structured.h"

// `(Inquiry){.scratch = arena}` is a new one. Moving on to another function resets the arena.
typedef struct {
  Arena *scratch;
  const Op *func;
  Structured *analysis;
} Inquiry;

// The range of `x` - `y` as `at` sees them; `y` may be NULL for 0. With no `inquiry`, it is
// what a glance shows.
Interval inquire_difference(Inquiry *inquiry, Arena *arena, const Value *x, const Value *y,
                            Signedness signedness, const Op *at);
