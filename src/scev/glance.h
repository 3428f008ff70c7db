// A look at the few operations that define an integer of MLIR, and at the guards around a place.
// It is far quicker than the analysis, settles what plain ranges settle, and tells whether the
// analysis is likely to know more.
#pragma once

#include "ir/ir.h"

enum { MAX_GLANCE_GUARDS = 8 };

// The innermost comparisons that hold at an operation.
typedef struct {
  struct Guard {
    const Value *x, *y;
    Predicate predicate;
  } guards[MAX_GLANCE_GUARDS];
  uint32_t count;
  bool has_more; // that are not understood here
} Viewpoint;

typedef struct {
  // Bounds of the signed value, unless it is poison. They say nothing if it is over 64 bits wide.
  int64_t low, high;
  // A bit, by id, for each value that it rises or falls with; and for each that it is a digit of.
  uint64_t roots, wholes;
  bool is_scaled; // it is a sum with a product or a quotient among its terms, and does not wrap
  bool is_deep;   // it follows a recurrence, comes through memory or a merge, or cancels within
} Glance;

void viewpoint_at(Viewpoint *view, const Op *at);
Glance glance(const Viewpoint *view, const Value *value);
Interval glance_range(Arena *arena, const Value *value, Glance g, Signedness signedness);
// Whether more than their ranges may tell how two values compare.
bool glance_may_relate(const Viewpoint *view, Glance x, Glance y);
