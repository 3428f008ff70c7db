// Which function of a baseline became which, and how their orders compare, although files,
// parameters and fields may have been renamed.
#pragma once

#include "report/baseline.h"

// For each of the `count` functions of `now`, the one of the baseline; or NULL.
const StoredCost **counterparts_find(Arena *arena, const Baseline *baseline, const StoredCost *now,
                                     uint32_t count);

typedef enum { ORDER_SAME, ORDER_FELL, ORDER_GREW } OrderChange;

// Both have an order. It has grown unless it is proved to be within the earlier one.
OrderChange counterparts_compare(Arena *arena, const StoredCost *before, const StoredCost *now);
