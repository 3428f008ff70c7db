// Seeded random functions of LLVM IR with loops, narrow enough to be run on all their arguments.
#pragma once

#include "support/support.h"

// The text of a function @f of two or three integers with at most ten bits in all. It may use two
// globals, and call the functions that support/claims.h stands in for.
const char *random_loops(Arena *arena, uint64_t seed);
// The same for one of two pointers and an integer, whose variables are globals, fields and slots.
// It has arrays beside them, pointers in memory, copies, and calls with and without a body.
const char *random_memory(Arena *arena, uint64_t seed);
