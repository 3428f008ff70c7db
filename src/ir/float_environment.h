// Which results of float operations the input fixes.
//
// `op_evaluate` gives the result of IEEE 754's default arithmetic. Fast-math flags, the target and
// the floating-point environment may allow others, and a count must hold for all of them.
#pragma once

#include "ir/ir.h"

typedef enum {
  RESULT_FIXED,
  RESULT_CONTRACTIBLE, // it was rounded, but a user for which `op_may_contract` holds may skip that
  RESULT_OPEN,
} FloatResult;

// Takes the operands as `op_evaluate` does. An operation that involves no floats is FIXED.
FloatResult op_float_result(Arena *arena, FloatEnvironment environment, const Op *op,
                            const Int *operands);
// Whether `op` may be fused with the operation that gives one of its operands.
bool op_may_contract(const Op *op);

// The functions and intrinsics that change the rounding mode, the precision or the handling of
// subnormals. The list ends in NULL.
extern const char *const float_mode_setters[];
// Whether a piece of inline assembly names an instruction or a register that does.
bool assembly_sets_float_mode(Str text);
