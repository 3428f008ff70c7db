// The ranges that a lowering asks for, all of which are answered before it changes anything.
#pragma once

#include "ir/ir.h"

// The range of `x` - `y` as `at` sees them; `y` may be NULL for 0.
typedef struct {
  Op *at;
  const Value *x, *y;
  Signedness signedness;
  Interval answer;
} RangeQuery;

typedef Vec(RangeQuery) RangeQueryVec;

// The queries are in the order of the text. Without `scratch`, the analysis is not asked.
void answer_queries(Arena *arena, Arena *scratch, RangeQueryVec queries);
