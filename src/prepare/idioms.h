// Arithmetic that libraries spell out in several steps, and that the analysis knows as one.
#pragma once

#include "prepare/preparation.h"

// Of the block's parameters, `x % d > 0 ? x / d + 1 : x / d` becomes a division that rounds up. As
// a choice it would be split by the solver, and make two formulas of one. Whether there was any.
bool idioms_round_divisions_up(Preparation *preparation, const Block *block);
// What stands for `x + y < x` or `x + y >= x` in terms of an overflow; NULL for another comparison.
Value *idiom_overflow_test(Ir *ir, Op *test);
