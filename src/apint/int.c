#include "apint/int.h"

#include "base/map.h"

_Static_assert(GMP_NUMB_BITS == 64, "limbs are 64-bit words");

typedef struct {
  mp_size_t size; // negative for a negative number, as in GMP
  mp_limb_t limbs[];
} Large;

static UInt128 magnitude(Int a) {
  return a.high < 0 ? -(UInt128)int_inline_value(a) : (UInt128)int_inline_value(a);
}

// This goes by the magnitude, so that the negation of such a number is one too.
static bool is_inline(Int a) {
  return magnitude(a) >> 64 < INT_INDIRECT - 1;
}

// Whether `a` is so far inside the inline range that the sum of two such stays inside.
static bool has_headroom(Int a) {
  return a.high > INT64_MIN / 4 && a.high < INT64_MAX / 4;
}

static Int infinity_with_sign(int sign) {
  return sign > 0 ? INT_INFINITY : sign < 0 ? INT_MINUS_INFINITY : INT_ZERO;
}

// +1 or -1 for the infinities, 0 for a number.
static int infinite_sign(Int a) {
  return int_is_finite(a) ? 0 : a.high > 0 ? 1 : -1;
}

mpz_srcptr int_view(IntView *storage, Int a) {
  if (!is_inline(a)) {
    const Large *large = (const Large *)(uintptr_t)a.low;
    return mpz_roinit_n(storage->number, large->limbs, large->size);
  }
  storage->limbs[0] = (mp_limb_t)magnitude(a);
  storage->limbs[1] = (mp_limb_t)(magnitude(a) >> 64);
  return mpz_roinit_n(storage->number, storage->limbs, a.high < 0 ? -2 : 2);
}

static Int from_gmp(Arena *arena, mpz_srcptr number) {
  size_t size = mpz_size(number);
  if (size <= 2 && mpz_getlimbn(number, 1) < INT_INDIRECT - 1) {
    Int128 value = (Int128)((UInt128)mpz_getlimbn(number, 1) << 64 | mpz_getlimbn(number, 0));
    return int_inline(mpz_sgn(number) < 0 ? -value : value);
  }
  Large *large = arena_take(arena, sizeof(Large) + size * sizeof(mp_limb_t));
  large->size = mpz_sgn(number) * (mp_size_t)size;
  memcpy(large->limbs, mpz_limbs_read(number), size * sizeof(mp_limb_t));
  return (Int){(uintptr_t)large, mpz_sgn(number) * INT_INDIRECT};
}

Int int_take(Arena *arena, mpz_ptr number) {
  Int result = from_gmp(arena, number);
  mpz_clear(number);
  return result;
}

Int int_copy(Arena *arena, Int a) {
  IntView view;
  return is_inline(a) || !int_is_finite(a) ? a : from_gmp(arena, int_view(&view, a));
}

static Int by_gmp(Arena *arena, void operation(mpz_ptr, mpz_srcptr, mpz_srcptr), Int a, Int b) {
  IntView x, y;
  mpz_t result;
  mpz_init(result);
  operation(result, int_view(&x, a), int_view(&y, b));
  return int_take(arena, result);
}

static Int by_gmp_with_count(Arena *arena, void operation(mpz_ptr, mpz_srcptr, unsigned long),
                             Int a, uint32_t count) {
  IntView x;
  mpz_t result;
  mpz_init(result);
  operation(result, int_view(&x, a), count);
  return int_take(arena, result);
}

int int_compare_general(Int a, Int b) {
  IntView x, y;
  int order = infinite_sign(a) - infinite_sign(b);
  if (int_is_finite(a) && int_is_finite(b))
    order = mpz_cmp(int_view(&x, a), int_view(&y, b));
  return (order > 0) - (order < 0);
}

Int int_add_general(Arena *arena, Int a, Int b) {
  Int128 sum;
  if (!int_is_finite(a) || !int_is_finite(b))
    return int_is_finite(a) ? b : a;
  if (is_inline(a) && is_inline(b) &&
      !__builtin_add_overflow(int_inline_value(a), int_inline_value(b), &sum) &&
      is_inline(int_inline(sum)))
    return int_inline(sum);
  return by_gmp(arena, mpz_add, a, b);
}

static bool fits_int32(Int a) {
  return int_is(a, (int32_t)a.low);
}

Int int_mul_general(Arena *arena, Int a, Int b) {
  Int128 product;
  if (ints_are_modest(a, b) && (fits_int32(a) || fits_int32(b)))
    return int_inline(int_inline_value(a) * int_inline_value(b));
  if (!int_is_finite(a) || !int_is_finite(b))
    return infinity_with_sign(int_sign(a) * int_sign(b));
  if (is_inline(a) && is_inline(b) &&
      !__builtin_mul_overflow(int_inline_value(a), int_inline_value(b), &product) &&
      is_inline(int_inline(product)))
    return int_inline(product);
  return by_gmp(arena, mpz_mul, a, b);
}

Int int_truncdiv(Arena *arena, Int a, Int b) {
  if (int_is(b, 1))
    return a;
  if (int_is(b, 0) || !int_is_finite(a))
    return infinity_with_sign(int_sign(a) * int_sign(b));
  if (has_headroom(a) && is_inline(b))
    return int_inline(int_inline_value(a) / int_inline_value(b));
  return by_gmp(arena, mpz_tdiv_q, a, b);
}

Int int_floordiv_general(Arena *arena, Int a, Int b) {
  if (ints_are_modest(a, b) && int_is_pow2(b))
    return int_inline(int_inline_value(a) >> int_trailing_zeros(b));
  Int quotient = int_truncdiv(arena, a, b);
  bool rounded_up = int_sign(a) * int_sign(b) < 0 && !int_equal(int_mul(arena, quotient, b), a);
  return rounded_up ? int_plus(arena, quotient, -1) : quotient;
}

Int int_ceildiv(Arena *arena, Int a, Int b) {
  return int_neg(arena, int_floordiv(arena, int_neg(arena, a), b));
}

Int int_mod_general(Arena *arena, Int a, Int b) {
  if (int_is(b, 0))
    return a;
  if (!has_headroom(a) || !has_headroom(b))
    return by_gmp(arena, mpz_fdiv_r, a, b);
  Int128 x = int_inline_value(a), y = int_inline_value(b);
  Int128 remainder = x % y;
  return int_inline(remainder && (remainder < 0) != (y < 0) ? remainder + y : remainder);
}

Int int_gcd_general(Arena *arena, Int a, Int b) {
  if (!has_headroom(a) || !has_headroom(b))
    return by_gmp(arena, mpz_gcd, a, b);
  UInt128 x = magnitude(a), y = magnitude(b);
  if (!x || !y)
    return int_inline((Int128)(x | y));
  if (!(x & (x - 1)) || !(y & (y - 1))) // a power of two shares the lowest set bit of either
    return int_inline((Int128)((x | y) & -(x | y)));
  while (y) {
    UInt128 remainder = x % y;
    x = y;
    y = remainder;
  }
  return int_inline((Int128)x);
}

static void invert(mpz_ptr result, mpz_srcptr a, mpz_srcptr modulus) {
  mpz_invert(result, a, modulus);
}

Int int_inverse(Arena *arena, Int a, Int modulus) {
  if (int_is(a, 1) || int_is(a, -1))
    return int_mod(arena, a, modulus);
  return by_gmp(arena, invert, a, modulus);
}

Int int_pow2_general(Arena *arena, uint32_t exponent) {
  return by_gmp_with_count(arena, mpz_mul_2exp, INT_ONE, exponent);
}

Int int_pow(Arena *arena, Int base, uint32_t exponent) {
  if (int_is(base, 2))
    return int_pow2(arena, exponent);
  return by_gmp_with_count(arena, mpz_pow_ui, base, exponent);
}

Int int_pow_mod(Arena *arena, Int base, Int exponent, Int modulus) {
  IntView x, y, m;
  mpz_t result;
  mpz_init(result);
  mpz_powm(result, int_view(&x, base), int_view(&y, exponent), int_view(&m, modulus));
  return int_take(arena, result);
}

Int int_binomial(Arena *arena, Int n, uint32_t k) {
  return by_gmp_with_count(arena, mpz_bin_ui, n, k);
}

static void root(mpz_ptr result, mpz_srcptr a, unsigned long degree) {
  mpz_root(result, a, degree);
}

Int int_sqrt(Arena *arena, Int a) {
  return int_sign(a) <= 0 ? INT_ZERO : by_gmp_with_count(arena, root, a, 2);
}

uint32_t int_log(Arena *arena, Int a, Int base) {
  if (int_sign(a) <= 0 || int_less(base, int_of(2)))
    return 0;
  if (int_is_pow2(base))
    return (int_bit_length(a) - 1) / int_trailing_zeros(base);
  uint32_t exponent = 0;
  while (int_at_most(base, a)) {
    // base < 2^bits, so this is never too many; and it is most of what is left.
    uint32_t factors = (int_bit_length(a) - 1) / int_bit_length(base);
    factors += !factors;
    a = int_truncdiv(arena, a, int_pow(arena, base, factors));
    exponent += factors;
  }
  return exponent;
}

Int int_and(Arena *arena, Int a, Int b) {
  if (has_headroom(a) && has_headroom(b))
    return (Int){a.low & b.low, a.high & b.high};
  return by_gmp(arena, mpz_and, a, b);
}

Int int_or(Arena *arena, Int a, Int b) {
  return int_sub(arena, int_add(arena, a, b), int_and(arena, a, b));
}

Int int_xor(Arena *arena, Int a, Int b) {
  return int_sub(arena, int_or(arena, a, b), int_and(arena, a, b));
}

uint32_t int_bit_length(Int a) {
  IntView view;
  if (!is_inline(a))
    return (uint32_t)mpz_sizeinbase(int_view(&view, a), 2);
  uint64_t high = (uint64_t)(magnitude(a) >> 64), low = (uint64_t)magnitude(a);
  if (high)
    return 128 - (uint32_t)__builtin_clzll(high);
  return low ? 64 - (uint32_t)__builtin_clzll(low) : 0;
}

uint32_t int_trailing_zeros(Int a) {
  IntView view;
  if (!is_inline(a))
    return (uint32_t)mpz_scan1(int_view(&view, a), 0);
  if (a.low)
    return (uint32_t)__builtin_ctzll(a.low);
  return a.high ? 64 + (uint32_t)__builtin_ctzll((uint64_t)a.high) : 0;
}

uint32_t int_popcount(Int a) {
  if (is_inline(a))
    return (uint32_t)(__builtin_popcountll((uint64_t)magnitude(a)) +
                      __builtin_popcountll((uint64_t)(magnitude(a) >> 64)));
  IntView view;
  mpz_srcptr number = int_view(&view, a);
  return (uint32_t)mpn_popcount(mpz_limbs_read(number), (mp_size_t)mpz_size(number));
}

Int int_wrap_general(Arena *arena, Int a, uint32_t width, Signedness signedness) {
  Int modulus = int_pow2(arena, width), bits = int_mod(arena, a, modulus);
  return signedness == SIGNED && int_bit_length(bits) == width ? int_sub(arena, bits, modulus)
                                                               : bits;
}

uint64_t int_hash(Int a) {
  if (is_inline(a) || !int_is_finite(a))
    return hash_mix(hash_mix(0, a.low), (uint64_t)a.high);
  IntView view;
  mpz_srcptr number = int_view(&view, a);
  Str bytes = {(const char *)mpz_limbs_read(number), mpz_size(number) * sizeof(mp_limb_t)};
  return str_hash(bytes) + (uint64_t)mpz_sgn(number);
}

bool int_parse(Arena *arena, Str digits, Int *result) {
  bool negative = str_starts_with(digits, "-");
  Str rest = {digits.at + negative, digits.length - negative};
  bool hexadecimal = str_starts_with(rest, "0x");
  if (hexadecimal)
    rest = (Str){rest.at + 2, rest.length - 2};
  int64_t small = 0;
  for (size_t i = 0; i < rest.length; i++) {
    char c = rest.at[i], lower = (char)(c | ' ');
    bool is_letter = hexadecimal && lower >= 'a' && lower <= 'f';
    if (!is_letter && (c < '0' || c > '9'))
      return false;
    if (i < 15)
      small = small * (hexadecimal ? 16 : 10) + (is_letter ? lower - 'a' + 10 : c - '0');
  }
  *result = int_of(small);
  if (rest.length > 15) {
    const char *terminated = str_copy(arena, rest).at;
    mpz_t number;
    mpz_init_set_str(number, terminated, hexadecimal ? 16 : 10);
    *result = int_take(arena, number);
  }
  if (negative)
    *result = int_neg(arena, *result);
  return rest.length > 0;
}

void int_print(Text *text, Int a) {
  IntView view;
  if (int_is_negative(a))
    text_char(text, '-');
  a = int_abs(text->arena, a);
  if (a.high == 0)
    text_number(text, a.low);
  else if (!int_is_finite(a))
    text_put(text, "infinity");
  else
    text_put(text, mpz_get_str(arena_take(text->arena, int_bit_length(a) / 3 + 4), 10,
                               int_view(&view, a)));
}
