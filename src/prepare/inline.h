// Copies a small function without loops as straight-line code.
#pragma once

#include "ir/ir.h"

// Both arms of a branch are copied and joined by a SELECT, which keeps the poison of the arm not
// taken from spreading. So a load may be made that the function would not make, and the copy is
// right only where every address that it touches is that of a slot. An arm that never comes back
// becomes a GUARD.
typedef struct {
  Ir *ir;
  Block *block;
  Op *before;    // where operations go; NULL for the end of the block
  OpVec *made;   // takes each of them, also if the copy is given up; or NULL
  Value *result; // what the function returns, if anything
} Inliner;

// False if `function` is too large, or does more than compute with integers, load and store.
// `scratch` is for tables.
bool inline_function(Inliner *inliner, Arena *scratch, const Function *function,
                     Value *const *arguments, uint32_t argument_count);

// A new operation with the code, flags, data and position of `model`. `type` is NULL for no result.
Op *inline_add(Inliner *inliner, const Op *model, Value *const *operands, uint32_t operand_count,
               const Type *type);
Value *inline_select(Inliner *inliner, const Op *at, Value *condition, Value *then,
                     Value *otherwise);
