// Checks that MLIR operations have the layouts of ops.def, and that definitions dominate uses.
#pragma once

#include "ir/ir.h"

// Fails, with the position of the operation at fault, unless `root` and all within it are valid.
void ir_verify(Ir *ir, Op *root);

// Whether two types are the same, or may be two spellings of one.
bool types_agree(const Type *a, const Type *b);
// Whether both are scalars, or both are the same kind of container with the same sizes.
bool types_have_one_shape(const Type *a, const Type *b);
