// Bounds on the depth of the recursions that the gate covers.
#pragma once

#include "program/whole.h"
#include "report/coverage.h"

typedef struct {
  bool is_bounded; // by a formula that rests on nothing
  Int most;        // calls of its functions that can be under way at once; or infinity
} Depth;

// Whether there is a recursion that `depths_new` would try.
bool depths_are_wanted(const Coverage *coverage);
// By the index of a component, in the arena of the link. `scratch` is reset. The user's names that
// match go to `findings`, with copies in `lasting`.
Depth *depths_new(const Coverage *coverage, WholeProgram *program, Arena *scratch,
                  const Given *given, Findings *findings, Arena *lasting);
