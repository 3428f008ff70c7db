// The cost and the depth of a recursion, from those of single activations of its functions.
//
// A group has at most MAX_GROUP functions, in the order of their nodes. `frames` gets one for each,
// in the scratch arena of the program, which is reset first.
#pragma once

#include "cost/summary.h"

// The parts of each frame cover all activations that one call of it leads to, and one part takes
// the place of its recursive calls. If that has no bound, the others are those of one activation.
void group_add_up(ProgramCosts *costs, const NodeVec *members, Frame **frames);
// For a frame of a larger group, which has been added up: gives it such a part without a bound.
void frame_give_up(Frame *frame);

// By function, a bound on the recursive calls that can be under way at once below one call of it.
// It is over the function's values on entry, and assumes only the condition of its basis.
// NULL if there is none.
Expr *group_depths(ProgramCosts *costs, const NodeVec *members, Frame **frames);
