// The values that a structured operation forwards, as MLIR's RegionBranchOpInterface describes
// them: from the operands of its predecessors, which are the operation itself and the terminators
// of its regions, to its inputs, which are its results and the parameters of its regions. One
// position in all those lists can be merged with another or dropped in the same way for every `if`
// and loop.
#pragma once

#include "ir/edit.h"

// The values that are forwarded together. They are the last `count` entries of each list.
typedef struct {
  Op *op;
  uint32_t count;
  Block *block;     // whose parameters receive them, or NULL
  Region *source;   // whose terminators forward them; NULL for all regions
  bool has_initial; // the operands of `op` forward them too
  bool has_results; // the results of `op` receive them
} Forwarding;

enum { MAX_FORWARDINGS = 2 };

// Returns how many `op` has. An scf.while has two: one into each region.
uint32_t op_forwardings(Op *op, Forwarding forwardings[MAX_FORWARDINGS]);
// How many of the last operands of `op` are only forwarded.
uint32_t op_forwarded_count(Op *op);

// The one after `predecessor`, or the first if that is NULL; NULL after the last.
Op *next_predecessor(const Forwarding *flow, const Op *predecessor);

#define each_predecessor(predecessor, flow)                                                        \
  for (Op *predecessor = next_predecessor(flow, NULL); predecessor;                                \
       predecessor = next_predecessor(flow, predecessor))

static inline Value *forwarded_operand(const Forwarding *flow, const Op *predecessor,
                                       uint32_t position) {
  return predecessor->operands[predecessor->operand_count - flow->count + position];
}

// These two give NULL if the flow has no such input.
static inline Value *input_result(const Forwarding *flow, uint32_t position) {
  const Op *op = flow->op;
  return flow->has_results ? op->results[op->result_count - flow->count + position] : NULL;
}

static inline Value *input_parameter(const Forwarding *flow, uint32_t position) {
  const Block *block = flow->block;
  return block ? block->parameters.at[block->parameters.count - flow->count + position] : NULL;
}

// Removes the positions whose inputs are all unneeded, and returns whether there were any.
bool drop_unneeded_inputs(Builder *b, const Forwarding *flow,
                          bool (*is_needed)(const void *context, const Value *input),
                          const void *context);

// For a parameter of the second region of the scf.while `op`, what the first region passes for it.
// Any other value, or a value of another operation, is returned as it is.
Value *value_before_test(const Op *op, Value *value);
