// LLVM functions in a notation like C's, so that a test of a loop fits on a line:
//
//   for (i = a; i <s b; i +nsw= 1) if (i == 5) break;
//
// Integers have one width unless they are cast, as in zext8(x), sext8(x), trunc3(x) or
// ptrtoint8(p). A name that is read before it is assigned is a parameter: a pointer if it is p or
// q, with the attributes that follow it in backquotes. Adding to a pointer counts bytes.
//
// Operators end in s, u or f where they differ for signed, unsigned and floating numbers, and may
// be followed by LLVM's flags. `&&`, `||` and `?:` are selects, and `if (x in 1, 2)` is a switch.
// umin(a, b), assume(c) and the like are intrinsics. Other functions return an integer, or nothing
// as a statement, and may have any effect unless they are declared. A `rotated` loop tests on entry
// and at its end, and a `finite` one must make progress. `continue` goes straight to the header.
//
// Everything up to the last line break is LLVM text, which is kept as it is.
#pragma once

#include "support/support.h"

const char *llvm_of_notation(Arena *arena, const char *source, uint32_t width);
