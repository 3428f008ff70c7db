#include "apint/bits.h"

static Int complement(Arena *arena, Int a) {
  return int_sub(arena, int_of(-1), a);
}

KnownBits bits_of(Arena *arena, Interval range, Int divisor) {
  KnownBits bits = {INT_ZERO, int_of(-1)};
  // Between two numbers of one sign, the bits above their highest difference stay the same.
  if (interval_is_finite(range) && (int_sign(range.low) < 0) == (int_sign(range.high) < 0)) {
    Int unit = int_pow2(arena, int_bit_length(int_xor(arena, range.low, range.high)));
    bits.certain = int_and(arena, range.low, int_neg(arena, unit));
    bits.possible = int_add(arena, bits.certain, int_plus(arena, unit, -1));
  }
  Int alignment = int_pow2(arena, int_trailing_zeros(divisor));
  bits.possible = int_and(arena, bits.possible, int_neg(arena, alignment));
  return bits;
}

Interval bits_range(KnownBits bits) {
  bool knows_sign = (int_sign(bits.certain) < 0) == (int_sign(bits.possible) < 0);
  return knows_sign ? (Interval){bits.certain, bits.possible} : INTERVAL_ALL;
}

KnownBits bits_and(Arena *arena, KnownBits a, KnownBits b) {
  return (KnownBits){int_and(arena, a.certain, b.certain), int_and(arena, a.possible, b.possible)};
}

KnownBits bits_or(Arena *arena, KnownBits a, KnownBits b) {
  return (KnownBits){int_or(arena, a.certain, b.certain), int_or(arena, a.possible, b.possible)};
}

KnownBits bits_xor(Arena *arena, KnownBits a, KnownBits b) {
  KnownBits both = bits_and(arena, a, b);
  KnownBits not_both = {complement(arena, both.possible), complement(arena, both.certain)};
  return bits_and(arena, bits_or(arena, a, b), not_both);
}
