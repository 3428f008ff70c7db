// A look at the few operations that define an integer of MLIR, far quicker than the analysis. It
// settles what plain ranges settle, and tells whether the analysis is likely to know more.
#pragma once

#include "ir/ir.h"

typedef struct {
  // Bounds of the signed value, unless it is poison. They say nothing if it is over 64 bits wide.
  int64_t low, high;
  // A bit, by id, for each value that it rises or falls with; and for each that it is a digit of.
  uint64_t roots, wholes;
  bool is_scaled; // a product or a quotient is among its terms
  bool is_deep;   // it comes round a loop, through a block's parameter or memory, or from afar
} Glance;

Glance glance(const Value *value);
Interval glance_range(Arena *arena, const Value *value, Glance g, Signedness signedness);
// Whether more than their ranges may tell how two values compare at `at`.
bool glance_may_relate(Glance x, Glance y, const Op *at);
