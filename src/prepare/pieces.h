// Loads and stores of the pieces of a value.
#pragma once

#include "ir/edit.h"

Value *address_plus(Builder *b, Value *address, int64_t offset);
// Replaces a load or a store of an integer by one of its first `bytes` bytes and one of the rest.
// False if it cannot.
bool access_split(const Function *function, Op *access, uint32_t bytes);
