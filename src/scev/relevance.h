// Which values counting has any use for. Most of a function is arithmetic that no exit depends on,
// and branches that say nothing about what one does depend on.
#pragma once

#include "scev/state.h"

enum {
  DECIDES = 1,           // an exit of a loop, or an address that may bound one, is computed from it
  INFORMS = 2,           // it is computed from such a value, so a branch on it may be a guard
  FOLLOWS_PARAMETER = 4, // it is computed from a parameter of a block in a loop
};

// Fills in `Analysis.relevance`.
void find_relevant_values(Analysis *a);

static inline bool is_relevant(const Analysis *a, const Value *value) {
  return a->tracks_everything || a->relevance[value->id] & DECIDES;
}

static inline bool is_of_interest(const Analysis *a, const Value *value) {
  return a->tracks_everything || a->relevance[value->id] & (DECIDES | INFORMS);
}

static inline bool branch_is_of_interest(const Analysis *a, const Block *block) {
  return block_edge_count(block) > 1 && block->last->operand_count &&
         is_of_interest(a, block->last->operands[0]);
}
