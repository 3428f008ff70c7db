// The values that a structured operation passes on: from its operands and the terminators of its
// regions, which send them, to its results and the parameters of its regions, which receive them.
// A channel is one position in all those lists. It can be merged with another or dropped whatever
// the operation is, so that this is written once for every `if`, loop and switch.
#pragma once

#include "ir/edit.h"

// Channels that run side by side. They are the last `count` entries of each list.
typedef struct {
  Op *op;
  uint32_t count;
  Block *block;     // whose parameters receive them, or NULL
  Region *source;   // whose terminators send them; NULL for all regions
  bool has_initial; // the operands of `op` send them too
  bool has_results; // the results of `op` receive them
} Bundle;

enum { MAX_BUNDLES = 2 };

// Returns how many `op` has. An scf.while has two: one into each region.
uint32_t op_bundles(Op *op, Bundle bundles[MAX_BUNDLES]);
// How many of the last operands of `op` only enter channels.
uint32_t op_sent_count(Op *op);

// The sender after `sender`, or the first if that is NULL; NULL after the last.
Op *bundle_next_sender(const Bundle *bundle, const Op *sender);

#define bundle_each_sender(sender, bundle)                                                         \
  for (Op *sender = bundle_next_sender(bundle, NULL); sender;                                      \
       sender = bundle_next_sender(bundle, sender))

static inline Value *channel_sent(const Bundle *bundle, const Op *sender, uint32_t channel) {
  return sender->operands[sender->operand_count - bundle->count + channel];
}

// These two give NULL if the bundle has no such receiver.
static inline Value *channel_result(const Bundle *bundle, uint32_t channel) {
  const Op *op = bundle->op;
  return bundle->has_results ? op->results[op->result_count - bundle->count + channel] : NULL;
}

static inline Value *channel_parameter(const Bundle *bundle, uint32_t channel) {
  const Block *block = bundle->block;
  return block ? block->parameters.at[block->parameters.count - bundle->count + channel] : NULL;
}

// Removes the channels whose receivers are all unneeded, and returns whether there were any.
bool bundle_drop_unneeded(Builder *b, const Bundle *bundle,
                          bool (*is_needed)(const void *context, const Value *receiver),
                          const void *context);

// For a parameter of the second region of the scf.while `op`, what the first region passes for it.
// Any other value, or a value of another operation, is returned as it is.
Value *value_before_test(const Op *op, Value *value);
