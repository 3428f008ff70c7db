// Known bits of an integer in two's complement. The sign repeats for ever, in the masks too.
#pragma once

#include "apint/interval.h"

// Every bit of `certain` is set in the value, and no bit outside `possible` is.
typedef struct {
  Int certain, possible;
} KnownBits;

// Of a value in the interval that is a multiple of `divisor`.
KnownBits bits_of(Arena *arena, Interval range, Int divisor);
Interval bits_range(KnownBits bits);

KnownBits bits_and(Arena *arena, KnownBits a, KnownBits b);
KnownBits bits_or(Arena *arena, KnownBits a, KnownBits b);
KnownBits bits_xor(Arena *arena, KnownBits a, KnownBits b);
