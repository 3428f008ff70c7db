// Wrapped ranges: runs of consecutive residues, which may pass from the last residue to 0. One
// such range says what is known of a machine integer under both its signed and unsigned readings.
#pragma once

#include "apint/interval.h"

// first, first + 1, ... first + span, modulo a modulus that each function is given.
typedef struct {
  Int first, span;
} WrappedRange;

// The residues of a finite interval that is not empty.
static inline WrappedRange wrapped_of(Arena *arena, Interval interval) {
  return (WrappedRange){interval.low, int_sub(arena, interval.high, interval.low)};
}

bool wrapped_contains(Arena *arena, WrappedRange range, Int modulus, Int x);
// The smallest interval that holds every member of the finite `window` whose residue is in range.
Interval wrapped_clip(Arena *arena, WrappedRange range, Int modulus, Interval window);
// The smallest range that holds what both hold. False if that is nothing.
bool wrapped_meet(Arena *arena, WrappedRange a, WrappedRange b, Int modulus, WrappedRange *result);

// The least k >= 0 for which start + step * k is in the range. False if there is none.
bool wrapped_first_hit(Arena *arena, WrappedRange range, Int modulus, Int start, Int step, Int *k);
