// What the parts of the public builder share. Each fails if the call does not fit.
#pragma once

#include "api/function.h"
#include "ir/build.h"

Ir *ir_to_change(const scev_function *function);
// At the end of a block that has not ended.
Builder builder_for(const scev_block *block);

const Type *type_of_width(const scev_function *function, unsigned width);
const Type *pointer_of_width(scev_function *function, unsigned width);

// `kind` is that of an integer or of a pointer.
Value *value_of_kind(const scev_function *function, const scev_value *value, TypeKind kind);
scev_value *named_handle(scev_function *function, Value *value, const char *name);
