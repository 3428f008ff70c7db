// The cost and the depth of a recursion, from those of single activations of its functions.
#pragma once

#include "cost/summary.h"

// The functions that call each other, in the order of their nodes, each with its frame.
typedef struct {
  Frame **frames;
  uint32_t count;
  bool lacks_reads; // a call did not load a read of its callee. In new frames it will.
} Group;

// Each frame has been added up. Its parts then cover all activations that one call of it leads to,
// and one part takes the place of its recursive calls. False, with nothing changed, if there is no
// bound.
bool group_add_up(Group *group);
// Gives the frame's recursive calls one part, which has no bound.
void frame_give_up(Frame *frame);

// By function, a bound on the recursive calls that can be under way at once below one call of it.
// It is over the function's values on entry, and assumes nothing. NULL if there is none.
Expr *group_depths(Group *group);
