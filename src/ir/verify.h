// Checks that MLIR operations have the layouts of ops.def, and that definitions dominate uses.
#pragma once

#include "ir/ir.h"

// Fails, with the position of the operation at fault, unless `root` and all within it are valid.
void ir_verify(Ir *ir, Op *root);
// The same in pieces, so that a reader can check each function while it is still in the cache. The
// first leaves out the functions within `root`. The second is for a function whose operations were
// all made after it, and whose blocks have ids from `first_block` on.
void ir_verify_around_functions(Ir *ir, Op *root);
void ir_verify_new_function(Ir *ir, Op *function, uint32_t first_block);

// Whether two types are the same, or may be two spellings of one.
bool types_agree(const Type *a, const Type *b);
// Whether both are scalars, or both are the same kind of container with the same sizes.
bool types_have_one_shape(const Type *a, const Type *b);
