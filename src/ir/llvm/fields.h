// Where the parts of a value of LLVM IR lie in memory.
#pragma once

#include "ir/ir.h"

// The offset in bytes of a field of the struct or array that `load` reads; false if not known.
bool llvm_field_offset(const Op *load, uint32_t field, uint64_t *offset);
bool llvm_is_big_endian(const Function *function);
