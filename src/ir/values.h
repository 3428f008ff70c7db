// Views of the values that an operation or a block has in a row.
#pragma once

#include "ir/ir.h"

// A run of operands, results, parameters or edge arguments.
typedef struct {
  Value *const *at;
  uint32_t count;
} Values;

static inline Values values_between(Values all, uint32_t first, uint32_t end) {
  return first < end ? (Values){all.at + first, end - first} : (Values){0};
}

static inline Values operands_between(const Op *op, uint32_t first, uint32_t end) {
  return values_between((Values){op->operands, op->operand_count}, first, end);
}

static inline Values operands_from(const Op *op, uint32_t first) {
  return operands_between(op, first, op->operand_count);
}

static inline Values results_of(const Op *op) {
  return (Values){op->results, op->result_count};
}

static inline Values parameters_of(const Block *block) {
  return (Values){block->parameters.at, block->parameters.count};
}

// The parameters of the first region, from `first` on.
static inline Values parameters_from(const Op *op, uint32_t first) {
  Values all = parameters_of(op->regions[0]->first);
  return values_between(all, first, all.count);
}

// The signed number that a scalar constant of at most 64 bits stands for.
static inline bool value_as_int64(const Value *value, int64_t *number) {
  const Int *bits = value->width && value->width <= 64 ? value_constant(value) : NULL;
  if (bits)
    *number = (int64_t)(bits->low << (64 - value->width)) >> (64 - value->width);
  return bits != NULL;
}

// How many operands a list of sizes or bounds takes.
static inline uint32_t count_dynamic(MixedVec list) {
  uint32_t dynamic = 0;
  for (uint32_t i = 0; i < list.count; i++)
    dynamic += list.at[i] == DYNAMIC;
  return dynamic;
}
