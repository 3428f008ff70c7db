// Closed intervals of unbounded integers. Either end may be infinite.
#pragma once

#include "apint/int.h"

typedef struct {
  Int low, high;
} Interval;

#define INTERVAL_ALL ((Interval){INT_MINUS_INFINITY, INT_INFINITY})

// Every value of a `width`-bit integer.
static inline Interval interval_of_type(Arena *arena, uint32_t width, Signedness signedness) {
  if (width && width <= 64) {
    uint64_t most = UINT64_MAX >> (64 - width) >> (signedness == SIGNED);
    return (Interval){signedness == SIGNED ? (Int){~most, -1} : INT_ZERO, int_of_unsigned(most)};
  }
  Int end = int_pow2(arena, width - (signedness == SIGNED));
  return (Interval){signedness == SIGNED ? int_neg(arena, end) : INT_ZERO,
                    int_plus(arena, end, -1)};
}

static inline bool interval_is_empty(Interval a) {
  return int_less(a.high, a.low);
}

static inline bool interval_is_point(Interval a) {
  return int_equal(a.low, a.high);
}

static inline bool interval_is_finite(Interval a) {
  return int_is_finite(a.low) && int_is_finite(a.high);
}

static inline bool interval_contains(Interval a, Int x) {
  return int_at_most(a.low, x) && int_at_most(x, a.high);
}

static inline bool interval_within(Interval inner, Interval outer) {
  return int_at_most(outer.low, inner.low) && int_at_most(inner.high, outer.high);
}

static inline Interval interval_meet(Interval a, Interval b) {
  return (Interval){int_max(a.low, b.low), int_min(a.high, b.high)};
}

static inline Interval interval_hull(Interval a, Interval b) {
  return (Interval){int_min(a.low, b.low), int_max(a.high, b.high)};
}

static inline Interval interval_add(Arena *arena, Interval a, Interval b) {
  return (Interval){int_add(arena, a.low, b.low), int_add(arena, a.high, b.high)};
}

// The end of `a` at which its product with `factor` is least, and that at which it is greatest.
static inline Int interval_end_of_least(const Interval *a, bool factor_is_negative) {
  return *(factor_is_negative ? &a->high : &a->low);
}

static inline Int interval_end_of_most(const Interval *a, bool factor_is_negative) {
  return *(factor_is_negative ? &a->low : &a->high);
}

// sum + factor * a
static inline Interval interval_add_scaled(Arena *arena, Interval sum, Int factor,
                                           const Interval *a) {
  bool is_negative = int_is_negative(factor);
  return (Interval){int_add_product(arena, sum.low, factor, interval_end_of_least(a, is_negative)),
                    int_add_product(arena, sum.high, factor, interval_end_of_most(a, is_negative))};
}

static inline Interval interval_scale(Arena *arena, Interval a, Int factor) {
  return interval_add_scaled(arena, (Interval){INT_ZERO, INT_ZERO}, factor, &a);
}

static inline Interval interval_mul(Arena *arena, Interval a, Interval b) {
  return interval_hull(interval_scale(arena, a, b.low), interval_scale(arena, a, b.high));
}
