// Spells the elements of Fortran's arrays, and what their descriptors hold: `a(i,2)`, `size(x)`.
#pragma once

#include "ir/llvm/part.h"

// For what has no debug type. An extent or a length is never negative, and so is read as unsigned.
const DebugNode *fortran_integer_type(Signedness signedness);
// Of an array, or of its descriptor if it has one.
Object fortran_select_in_array(Selector *selector, Object array, Access access);
// `data` is the address that a descriptor holds.
Object fortran_select_in_data(Selector *selector, Object data, Access access);
