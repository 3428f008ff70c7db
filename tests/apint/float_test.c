// Floats against what the hardware and the C library compute.
#include "apint/float.h"
#include "support/check.h"

#include <float.h>
#include <math.h>
#include <mpfr.h>
#include <stdlib.h>

static const FloatFormat *const formats[] = {&FLOAT_F16, &FLOAT_BF16, &FLOAT_F32,
                                             &FLOAT_F64, &FLOAT_F80,  &FLOAT_F128};

static void to_native(void *native, const FloatFormat *format, Int bits) {
  IntView view;
  memset(native, 0, format->width / 8);
  mpz_export(native, NULL, -1, 1, 0, 0, int_view(&view, bits));
}

static Int from_native(Arena *arena, const FloatFormat *format, const void *native) {
  mpz_t bits;
  mpz_init(bits);
  mpz_import(bits, format->width / 8, -1, 1, 0, 0, native);
  return int_take(arena, bits);
}

// Often at the ends of the exponent's range, or of a size to cancel or tie with its like.
static Int random_float(Random *random, Arena *arena, const FloatFormat *format) {
  int64_t top = (1 << format->exponent_bits) - 1, precision = format->precision;
  int64_t exponents[] = {random_between(random, 0, 1), random_between(random, top - 2, top),
                         top / 2 + random_between(random, -precision, precision),
                         random_between(random, 0, top)};
  int64_t exponent = exponents[random_next(random) % countof(exponents)];
  int64_t sign = random_between(random, 0, 1) * (top + 1);
  Int head = int_of(sign + exponent);
  if (format == &FLOAT_F80)
    head = int_of(2 * (sign + exponent) + (exponent != 0));
  return int_add(arena, int_mul(arena, head, int_pow2(arena, format->precision - 1)),
                 random_bits(random, arena, format->precision - 1));
}

// Machines differ in which NaN they give.
static bool is_same(const FloatFormat *format, Int a, Int b) {
  return int_equal(a, b) ||
         (float_classify(format, a) == FLOAT_NAN && float_classify(format, b) == FLOAT_NAN);
}

// `Wide` is a native type that holds every value of the others.
#ifdef __SIZEOF_FLOAT128__
__extension__ typedef __float128 Wide;
#else
typedef long double Wide;
#endif

#define NATIVE_TEST(name, Native, format, remainder)                                               \
  Test(floats, name##_computes_as_the_machine_does) {                                              \
    TEST_ARENA(arena);                                                                             \
    Random random = {sizeof(Native)};                                                              \
    for (uint64_t round = 0; round < test_rounds(4000); round++, arena_reset(arena)) {             \
      Int a = random_float(&random, arena, format), b = random_float(&random, arena, format);      \
      Int c = random_float(&random, arena, &FLOAT_F128);                                           \
      Int integer = int_wrap(arena, random_bits(&random, arena, 64), 64, SIGNED);                  \
      Native x, y;                                                                                 \
      Wide z;                                                                                      \
      to_native(&x, format, a);                                                                    \
      to_native(&y, format, b);                                                                    \
      to_native(&z, &FLOAT_F128, c);                                                               \
      Native natives[] = {x + y,                                                                   \
                          x - y,                                                                   \
                          x * y,                                                                   \
                          x / y,                                                                   \
                          (Native)(remainder),                                                     \
                          (Native)z,                                                               \
                          (Native)int_to_int64(integer)};                                          \
      Int ours[] = {float_compute(arena, format, FLOAT_ADD, a, b),                                 \
                    float_compute(arena, format, FLOAT_SUB, a, b),                                 \
                    float_compute(arena, format, FLOAT_MUL, a, b),                                 \
                    float_compute(arena, format, FLOAT_DIV, a, b),                                 \
                    float_compute(arena, format, FLOAT_REM, a, b),                                 \
                    float_convert(arena, &FLOAT_F128, format, c),                                  \
                    float_from_int(arena, format, integer)};                                       \
      for (size_t i = 0; i < countof(ours); i++)                                                   \
        check(is_same(format, ours[i], from_native(arena, format, &natives[i])));                  \
      check(float_compare(format, a, b) == (x < y    ? FLOAT_LESS                                  \
                                            : x > y  ? FLOAT_GREATER                               \
                                            : x == y ? FLOAT_EQUAL                                 \
                                                     : FLOAT_UNORDERED));                          \
      z = x;                                                                                       \
      check(is_same(&FLOAT_F128, float_convert(arena, format, &FLOAT_F128, a),                     \
                    from_native(arena, &FLOAT_F128, &z)));                                         \
      check(!(z > -9e18 && z < 9e18) || int_is(float_to_int(arena, format, a), (int64_t)z));       \
    }                                                                                              \
  }

// Not every compiler's headers declare it.
Wide fmodf128(Wide, Wide);

#ifdef __FLT16_MAX__
__extension__ typedef _Float16 Half;
NATIVE_TEST(f16, Half, &FLOAT_F16, fmodf(x, y))
#endif
NATIVE_TEST(f32, float, &FLOAT_F32, fmodf(x, y))
NATIVE_TEST(f64, double, &FLOAT_F64, fmod(x, y))
NATIVE_TEST(f128, Wide, &FLOAT_F128, fmodf128(x, y))
#if LDBL_MANT_DIG == 64
NATIVE_TEST(f80, long double, &FLOAT_F80, fmodl(x, y))
#endif

Test(floats, bf16_is_the_rounded_upper_half_of_f32) {
  TEST_ARENA(arena);
  Random random = {4};
  for (uint64_t round = 0; round < test_rounds(20000); round++) {
    Int a = random_float(&random, arena, &FLOAT_F32);
    Int expected = int_of_unsigned((a.low + 0x7FFF + (a.low >> 16 & 1)) >> 16);
    if (float_classify(&FLOAT_F32, a) != FLOAT_NAN)
      check(int_equal(float_convert(arena, &FLOAT_F32, &FLOAT_BF16, a), expected));
  }
}

Test(floats, nans_and_zeros_follow_the_rules_of_each_operation) {
  TEST_ARENA(arena);
  enum { MINUS_ZERO = 0x8000, ONE = 0x3C00, INF = 0x7C00, QUIET = 0xFE05, SIGNALLING = 0x7C03 };
  static const struct {
    FloatOperation operation;
    int a, b, result;
  } cases[] = {
      {FLOAT_DIV, 0, MINUS_ZERO, 0x7E00},         {FLOAT_SUB, INF, INF, 0x7E00},
      {FLOAT_ADD, SIGNALLING, QUIET, 0x7E03},     {FLOAT_MUL, ONE, QUIET, QUIET},
      {FLOAT_MINIMUM, 0, MINUS_ZERO, MINUS_ZERO}, {FLOAT_MAXIMUM, MINUS_ZERO, 0, 0},
      {FLOAT_MINNUM, 0, MINUS_ZERO, MINUS_ZERO},  {FLOAT_MAXNUM, ONE, INF, INF},
      {FLOAT_MAXIMUM, ONE, QUIET, QUIET},         {FLOAT_MINNUM, QUIET, ONE, ONE},
      {FLOAT_MAXNUM, ONE, SIGNALLING, ONE},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Int result = float_compute(arena, &FLOAT_F16, cases[i].operation, int_of(cases[i].a),
                               int_of(cases[i].b));
    cr_assert(int_is(result, cases[i].result), "case %zu", i);
  }
  cr_assert(int_is(float_convert(arena, &FLOAT_F16, &FLOAT_F32, int_of(SIGNALLING)), 0x7FC06000));
  cr_assert_eq(float_classify(&FLOAT_F80, int_pow2(arena, 70)), FLOAT_NAN, "no leading bit");
}

Test(floats, literals_are_read_as_the_c_library_reads_them) {
  TEST_ARENA(arena);
  Random random = {5};
  Int bits;
  for (uint64_t round = 0; round < test_rounds(2000); round++) {
    Text text = {.arena = arena};
    text_format(&text, "%d.%ue%d", (int)random_between(&random, -99, 99),
                (unsigned)random_next(&random), (int)random_between(&random, -330, 310));
    Str literal = text_str(&text);
    double wide = strtod(literal.at, NULL);
    float narrow = strtof(literal.at, NULL);
    check(float_parse(arena, &FLOAT_F64, literal, &bits) &&
          int_equal(bits, from_native(arena, &FLOAT_F64, &wide)));
    check(float_parse(arena, &FLOAT_F32, literal, &bits) &&
          int_equal(bits, from_native(arena, &FLOAT_F32, &narrow)));
  }
  cr_assert(float_parse(arena, &FLOAT_F16, STR("1.0e99999999999999999999"), &bits));
  cr_assert(int_equal(bits, float_infinity(arena, &FLOAT_F16)));
  static const char *const malformed[] = {"", ".", "1.0e", "1.0 ", "inf", "1,5", "0x1p3"};
  for (size_t i = 0; i < countof(malformed); i++)
    cr_assert_not(float_parse(arena, &FLOAT_F32, str_from(malformed[i]), &bits), "%s",
                  malformed[i]);
}

Test(floats, what_is_printed_reads_back) {
  TEST_ARENA(arena);
  Random random = {6};
  for (uint64_t round = 0; round < test_rounds(1800); round++) {
    const FloatFormat *format = formats[round % countof(formats)];
    const FloatFormat *source = format->width > 64 ? &FLOAT_F64 : format;
    Int a = float_convert(arena, source, format, random_float(&random, arena, source)), back;
    Text text = {.arena = arena};
    bool is_finite = float_classify(format, a) < FLOAT_INFINITE;
    check(float_print(&text, format, a) == is_finite);
    check(!is_finite || (float_parse(arena, format, text_str(&text), &back) && int_equal(back, a)));
  }
  Text text = {.arena = arena};
  Int tenth;
  cr_assert(float_parse(arena, &FLOAT_F128, STR("0.1"), &tenth));
  cr_assert_not(float_print(&text, &FLOAT_F128, tenth));
  cr_assert(float_print(&text, &FLOAT_F32, float_convert(arena, &FLOAT_F128, &FLOAT_F32, tenth)));
  cr_assert(float_print(&text, &FLOAT_F16, int_of(0x8000)));
  cr_assert_str_eq(text_str(&text).at, "1.000000e-01-0.000000e+00");
}

Test(floats, the_state_of_mpfr_is_neither_heeded_nor_changed) {
  TEST_ARENA(arena);
  mpfr_set_emin(-3);
  mpfr_set_emax(4);
  mpfr_flags_restore(MPFR_FLAGS_DIVBY0, MPFR_FLAGS_ALL);
  cr_assert(int_is(float_from_int(arena, &FLOAT_F16, int_of(4097)), 0x6C00));
  cr_assert(mpfr_get_emin() == -3 && mpfr_get_emax() == 4);
  cr_assert_eq(mpfr_flags_save(), MPFR_FLAGS_DIVBY0);
}
