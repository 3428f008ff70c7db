// Unbounded integers, passed by value.
//
// An Int holds up to 127 bits in place, so that sums and products of 64-bit bounds allocate
// nothing. A larger one points to immutable GMP limbs in the arena that the operation was given.
//
// The two infinities serve as ends of intervals. Comparison, negation, addition, multiplication
// (0 * infinity is 0) and division by a finite number accept them; nothing else does.
#pragma once

#include "base/text.h"

#include <gmp.h>

__extension__ typedef __int128 Int128;
__extension__ typedef unsigned __int128 UInt128;

typedef struct {
  uint64_t low;
  int64_t high; // INT_INDIRECT, with the number's sign: `low` is the address of a large value
} Int;

// These lie beyond every number that is held in place, so they compare like any of those. Both
// signs of INT_INDIRECT have the same lower half, which is quick to test.
#define INT_INDIRECT INT64_C(0x7FFFFFFF80000000)
#define INT_INFINITY ((Int){0, INT64_MAX})
#define INT_MINUS_INFINITY ((Int){0, -INT64_MAX})
#define INT_ZERO ((Int){0, 0})
#define INT_ONE ((Int){1, 0})

// The widest integer type that any reader accepts.
enum { MAX_INTEGER_WIDTH = 1 << 16 };

static inline Int int_of(int64_t value) {
  return (Int){(uint64_t)value, value < 0 ? -1 : 0};
}

static inline Int int_of_unsigned(uint64_t value) {
  return (Int){value, 0};
}

static inline bool int_is_finite(Int a) {
  return a.high != INT_INFINITY.high && a.high != INT_MINUS_INFINITY.high;
}

// False for every number that is held in place, but for a few of more than 95 bits.
static inline bool int_may_be_indirect(Int a) {
  return __builtin_expect((uint32_t)a.high == (uint32_t)INT_INDIRECT, false);
}

static inline bool int_fits_int64(Int a) {
  return a.high == ((int64_t)a.low < 0 ? -1 : 0);
}

// The value of an integer that fits.
static inline int64_t int_to_int64(Int a) {
  return (int64_t)a.low;
}

static inline bool int_is(Int a, int64_t value) {
  return !((a.low ^ (uint64_t)value) | (uint64_t)(a.high ^ (value < 0 ? -1 : 0)));
}

static inline Int128 int_inline_value(Int a) {
  return (Int128)((UInt128)(uint64_t)a.high << 64 | a.low);
}

static inline Int int_inline(Int128 value) {
  return (Int){(uint64_t)value, (int64_t)(value >> 64)};
}

// The general cases behind the inline functions below.
__attribute__((cold)) int int_compare_general(Int a, Int b);
Int int_add_general(Arena *arena, Int a, Int b);
Int int_mul_general(Arena *arena, Int a, Int b);
Int int_floordiv_general(Arena *arena, Int a, Int b);
Int int_gcd_general(Arena *arena, Int a, Int b);

static inline int int_compare(Int a, Int b) {
  if (int_may_be_indirect(a))
    return int_compare_general(a, b);
  Int128 x = int_inline_value(a), y = int_inline_value(b);
  return (x > y) - (x < y);
}

static inline bool int_equal(Int a, Int b) {
  if (int_may_be_indirect(a))
    return int_compare_general(a, b) == 0;
  return int_inline_value(a) == int_inline_value(b);
}

static inline bool int_less(Int a, Int b) {
  if (int_may_be_indirect(a))
    return int_compare_general(a, b) < 0;
  return int_inline_value(a) < int_inline_value(b);
}

static inline bool int_at_most(Int a, Int b) {
  return !int_less(b, a);
}

static inline bool int_is_negative(Int a) {
  return a.high < 0;
}

static inline int int_sign(Int a) {
  return (int)(a.high >> 63) | ((a.low | (uint64_t)a.high) != 0);
}

static inline Int int_min(Int a, Int b) {
  return int_less(b, a) ? b : a;
}

static inline Int int_max(Int a, Int b) {
  return int_less(a, b) ? b : a;
}

// Whether both are finite and have at most 94 bits. Their sum is then held in place, and so is
// their product with a number of 32 bits.
static inline bool ints_are_modest(Int a, Int b) {
  const uint64_t half = 1 << 30;
  return __builtin_expect((((uint64_t)a.high + half) | ((uint64_t)b.high + half)) < 2 * half, true);
}

static inline Int int_add(Arena *arena, Int a, Int b) {
  if (ints_are_modest(a, b))
    return int_inline(int_inline_value(a) + int_inline_value(b));
  return int_add_general(arena, a, b);
}

// sum + factor * a
static inline Int int_add_times(Arena *arena, Int sum, int64_t factor, Int a) {
  if (ints_are_modest(sum, a) && __builtin_expect(factor == (int32_t)factor, true))
    return int_inline(int_inline_value(sum) + factor * int_inline_value(a));
  return int_add_general(arena, sum, int_mul_general(arena, a, int_of(factor)));
}

static inline Int int_mul(Arena *arena, Int a, Int b) {
  if (__builtin_expect(int_fits_int64(a) && int_fits_int64(b), true))
    return int_inline((Int128)int_to_int64(a) * int_to_int64(b));
  return int_mul_general(arena, a, b);
}

// sum + factor * a, where the factor is likely to be small.
static inline Int int_add_product(Arena *arena, Int sum, Int factor, Int a) {
  if (__builtin_expect(int_fits_int64(factor), true))
    return int_add_times(arena, sum, int_to_int64(factor), a);
  return int_add_general(arena, sum, int_mul_general(arena, a, factor));
}

static inline Int int_neg(Arena *arena, Int a) {
  return int_may_be_indirect(a) ? int_mul_general(arena, a, int_of(-1))
                                : int_inline(-int_inline_value(a));
}

static inline Int int_sub(Arena *arena, Int a, Int b) {
  if (ints_are_modest(a, b))
    return int_inline(int_inline_value(a) - int_inline_value(b));
  return int_add_general(arena, a, int_neg(arena, b));
}

static inline Int int_plus(Arena *arena, Int a, int64_t b) {
  return int_add(arena, a, int_of(b));
}

static inline Int int_abs(Arena *arena, Int a) {
  return int_is_negative(a) ? int_neg(arena, a) : a;
}

// Division is total: a / 0 is 0 and a mod 0 is a, so that a = b * (a / b) + a mod b always.
static inline Int int_floordiv(Arena *arena, Int a, Int b) {
  return int_is(b, 1) ? a : int_floordiv_general(arena, a, b);
}

Int int_ceildiv(Arena *arena, Int a, Int b);
Int int_truncdiv(Arena *arena, Int a, Int b);
Int int_mod_general(Arena *arena, Int a, Int b);

// Has the sign of `b`, which is mostly a power of two.
static inline Int int_mod(Arena *arena, Int a, Int b) {
  UInt128 divisor = (UInt128)int_inline_value(b);
  if (!ints_are_modest(a, b) || divisor & (divisor - 1))
    return int_mod_general(arena, a, b);
  return int_inline(int_inline_value(a) & (Int128)(divisor - 1));
}

static inline bool int_divides(Arena *arena, Int divisor, Int a) {
  return int_is(int_mod(arena, a, divisor), 0);
}

// Never negative; gcd(0, 0) is 0.
static inline Int int_gcd(Arena *arena, Int a, Int b) {
  return int_is(a, 1) || int_is(b, 1) ? INT_ONE : int_gcd_general(arena, a, b);
}

// The x in [0, modulus) with a * x = 1 (mod modulus). `a` and `modulus` must be coprime.
Int int_inverse(Arena *arena, Int a, Int modulus);

Int int_pow2_general(Arena *arena, uint32_t exponent);

static inline Int int_pow2(Arena *arena, uint32_t exponent) {
  return exponent < 127 ? int_inline((Int128)1 << exponent) : int_pow2_general(arena, exponent);
}

Int int_pow(Arena *arena, Int base, uint32_t exponent);
// In [0, modulus), for an exponent that is not negative and a positive modulus.
Int int_pow_mod(Arena *arena, Int base, Int exponent, Int modulus);
Int int_binomial(Arena *arena, Int n, uint32_t k);
// The largest r with r * r <= a; 0 for a negative `a`.
Int int_sqrt(Arena *arena, Int a);
// The largest e with base^e <= a; 0 if a < 1 or base < 2.
uint32_t int_log(Arena *arena, Int a, Int base);

// Bits are those of two's complement, with the sign repeated for ever.
Int int_and(Arena *arena, Int a, Int b);
Int int_or(Arena *arena, Int a, Int b);
Int int_xor(Arena *arena, Int a, Int b);
// These three look at the magnitude, and give 0 for 0.
uint32_t int_bit_length(Int a);
uint32_t int_trailing_zeros(Int a);
uint32_t int_popcount(Int a);

static inline bool int_is_pow2(Int a) {
  if (int_may_be_indirect(a))
    return !int_is_negative(a) && int_popcount(a) == 1;
  return int_inline_value(a) > 0 && !(int_inline_value(a) & (int_inline_value(a) - 1));
}

// How the bits of a machine integer are read.
typedef enum { UNSIGNED, SIGNED } Signedness;

Int int_wrap_general(Arena *arena, Int a, uint32_t width, Signedness signedness);

// The number that the low `width` bits of `a` stand for.
static inline Int int_wrap(Arena *arena, Int a, uint32_t width, Signedness signedness) {
  if (int_may_be_indirect(a) || !width || width > 64)
    return int_wrap_general(arena, a, width, signedness);
  uint64_t top = a.low << (64 - width);
  return signedness == SIGNED ? int_of((int64_t)top >> (64 - width))
                              : int_of_unsigned(top >> (64 - width));
}

uint64_t int_hash(Int a);
// The same number, kept in `arena`.
Int int_copy(Arena *arena, Int a);
// Reads an optional minus sign and digits in base 10, or in base 16 after "0x".
bool int_parse(Arena *arena, Str digits, Int *result);
void int_print(Text *text, Int a);

// A read-only GMP view of `a`, which lives as long as `storage` does.
typedef struct {
  mpz_t number;
  mp_limb_t limbs[2];
} IntView;

mpz_srcptr int_view(IntView *storage, Int a);
// Takes the value of `number`, and clears it.
Int int_take(Arena *arena, mpz_ptr number);
