// A branch on poison is undefined, so no value that its condition is made of has overflowed.
#pragma once

#include "scev/state.h"

// Adds what holds because a branch that saw `condition` be `outcome` did not branch on poison.
// It is simplified at the current place. Returns how many of the conditions, counted from the
// first, hold whatever the outcome.
uint32_t add_definedness(Analysis *a, const Value *condition, bool outcome, ExprVec *conditions);
