#include "apint/range.h"

// How far `x` lies beyond the first member, going upwards.
static Int offset_of(Arena *arena, WrappedRange range, Int modulus, Int x) {
  return int_mod(arena, int_sub(arena, x, range.first), modulus);
}

bool wrapped_contains(Arena *arena, WrappedRange range, Int modulus, Int x) {
  return int_at_most(offset_of(arena, range, modulus, x), range.span);
}

// For a modulus that is a power of two up to 2^64, and so `mask` + 1.
static Interval clip_words(WrappedRange range, uint64_t mask, Interval window) {
  uint64_t low = (window.low.low - range.first.low) & mask, span = range.span.low;
  uint64_t high = (window.high.low - range.first.low) & mask;
  return (Interval){int_inline(int_inline_value(window.low) + (span < low ? -low & mask : 0)),
                    int_inline(int_inline_value(window.high) - (span < high ? high - span : 0))};
}

Interval wrapped_clip(Arena *arena, WrappedRange range, Int modulus, Interval window) {
  Int mask = int_plus(arena, modulus, -1);
  if (!(mask.high | range.span.high) && !(mask.low & modulus.low) &&
      ints_are_modest(window.low, window.high) && !int_may_be_indirect(range.first))
    return clip_words(range, mask.low, window);
  Int low = offset_of(arena, range, modulus, window.low);
  Int high = offset_of(arena, range, modulus, window.high);
  if (int_less(range.span, low))
    window.low = int_add(arena, window.low, int_sub(arena, modulus, low));
  if (int_less(range.span, high))
    window.high = int_sub(arena, window.high, int_sub(arena, high, range.span));
  return window;
}

static Interval unrolled(Arena *arena, WrappedRange range, Int modulus) {
  Int span = int_min(range.span, int_plus(arena, modulus, -1));
  return (Interval){range.first, int_add(arena, range.first, span)};
}

bool wrapped_meet(Arena *arena, WrappedRange a, WrappedRange b, Int modulus, WrappedRange *result) {
  // The common part may be two pieces, which either range joins in its own way.
  Interval in_a = wrapped_clip(arena, b, modulus, unrolled(arena, a, modulus));
  Interval in_b = wrapped_clip(arena, a, modulus, unrolled(arena, b, modulus));
  if (interval_is_empty(in_a))
    return false;
  WrappedRange along_a = wrapped_of(arena, in_a), along_b = wrapped_of(arena, in_b);
  *result = int_at_most(along_a.span, along_b.span) ? along_a : along_b;
  return true;
}

// The least k >= 0 with step * k mod modulus in `target`, which lies within (0, modulus).
//
// If no multiple of the step is in the target, the answer lies after some number of laps, and the
// laps that hit are those for which modulus * laps mod step is in a mirrored target: the same
// problem on the smaller numbers of Euclid's algorithm.
static bool first_multiple(Arena *arena, Int step, Int modulus, Interval target, Int *k) {
  if (int_is(step, 0))
    return false;
  *k = int_ceildiv(arena, target.low, step);
  if (int_at_most(int_mul(arena, *k, step), target.high))
    return true;
  Interval mirrored = {int_mod(arena, int_neg(arena, target.high), step),
                       int_mod(arena, int_neg(arena, target.low), step)};
  Int laps;
  if (!first_multiple(arena, int_mod(arena, modulus, step), step, mirrored, &laps))
    return false;
  *k = int_ceildiv(arena, int_add(arena, target.low, int_mul(arena, laps, modulus)), step);
  return true;
}

bool wrapped_first_hit(Arena *arena, WrappedRange range, Int modulus, Int start, Int step, Int *k) {
  *k = INT_ZERO;
  if (wrapped_contains(arena, range, modulus, start))
    return true;
  Int distance = int_mod(arena, int_sub(arena, range.first, start), modulus);
  Interval target = {distance, int_add(arena, distance, range.span)};
  return first_multiple(arena, int_mod(arena, step, modulus), modulus, target, k);
}
