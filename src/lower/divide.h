// Division that rounds down or up, and its remainder, in the cheapest operations of arith.
#pragma once

#include "ir/build.h"

// `code` is FLOOR_SDIV, CEIL_SDIV or FLOOR_SMOD, and `y` is positive. An `x` that is read as
// UNSIGNED needs no correction for its sign; for CEIL_SDIV its top bit must then be clear.
Value *build_division(Builder *b, OpCode code, Value *x, Value *y, Signedness signedness);

// Whether `build_division` can do better for a dividend that is not negative.
bool division_depends_on_sign(OpCode code, const Value *y);
