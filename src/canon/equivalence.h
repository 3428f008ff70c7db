// Whether two pieces of IR do the same, by their form.
#pragma once

#include "ir/edit.h"

// The same operation on the same operands, in either order if it is commutative, with equivalent
// regions. A call, or an unknown operation with effects, is equivalent to no other.
bool ops_equivalent(Ir *ir, const Op *a, const Op *b);
// The same operations in the same order, which differ only in the values that the blocks define.
bool blocks_equivalent(Ir *ir, const Block *a, const Block *b);

// Equal for equivalent operations. It does not look into regions.
uint64_t op_hash(const Op *op);
// Equal for equivalent blocks.
uint64_t block_hash(const Block *block);

// c, if `value` is the 1-bit scalar `c xor true`; else NULL.
Value *negated_condition(const Value *value);
// Whether of two 1-bit scalars each holds just when the other does not.
bool conditions_opposite(const Value *a, const Value *b);
