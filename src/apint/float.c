// Bits are decoded into MPFR numbers on the stack, computed with, and encoded again. Nothing is
// allocated from an arena while MPFR's state is borrowed, so a failure cannot leave it changed.
#include "apint/float.h"

#include <mpfr.h>
#include <stdlib.h>

const FloatFormat FLOAT_F16 = {16, 11, 5}, FLOAT_BF16 = {16, 8, 8}, FLOAT_F32 = {32, 24, 8},
                  FLOAT_F64 = {64, 53, 11}, FLOAT_F80 = {80, 64, 15}, FLOAT_F128 = {128, 113, 15};

// The fields of a float. The leading bit of the significand is spelled out in every format.
typedef struct {
  bool negative;
  uint32_t exponent; // biased
  UInt128 significand;
} Fields;

static UInt128 bit(uint32_t index) {
  return (UInt128)1 << index;
}

static UInt128 leading_bit(const FloatFormat *format) {
  return bit(format->precision - 1);
}

static UInt128 quiet_bit(const FloatFormat *format) {
  return bit(format->precision - 2);
}

static uint32_t stored_bits(const FloatFormat *format) {
  return format->width - 1 - format->exponent_bits;
}

// The exponent field of infinities and NaNs.
static uint32_t top_exponent(const FloatFormat *format) {
  return (1U << format->exponent_bits) - 1;
}

static long bias(const FloatFormat *format) {
  return top_exponent(format) / 2;
}

static Fields unpack(const FloatFormat *format, Int a) {
  IntView view;
  mpz_srcptr number = int_view(&view, a);
  UInt128 bits = (UInt128)mpz_getlimbn(number, 1) << 64 | mpz_getlimbn(number, 0);
  Fields fields = {bits >> (format->width - 1),
                   (uint32_t)(bits >> stored_bits(format)) & top_exponent(format),
                   bits & (bit(stored_bits(format)) - 1)};
  if (fields.exponent && stored_bits(format) < format->precision)
    fields.significand |= leading_bit(format);
  return fields;
}

static Int pack(Arena *arena, const FloatFormat *format, Fields fields) {
  // The largest patterns of 127 bits are beyond what is held in place.
  Int magnitude =
      int_add(arena, int_mul(arena, int_of(fields.exponent), int_pow2(arena, stored_bits(format))),
              int_inline((Int128)(fields.significand & (bit(stored_bits(format)) - 1))));
  return fields.negative ? float_negate(arena, format, magnitude) : magnitude;
}

static FloatClass classify(const FloatFormat *format, Fields fields) {
  if (fields.exponent == top_exponent(format))
    return fields.significand == leading_bit(format) ? FLOAT_INFINITE : FLOAT_NAN;
  // The x87 takes a stored leading bit that is wrongly clear for a NaN.
  if (fields.exponent && fields.significand < leading_bit(format))
    return FLOAT_NAN;
  return fields.significand ? FLOAT_NONZERO : FLOAT_ZERO;
}

static Fields quiet_nan(const FloatFormat *format, bool negative, UInt128 payload) {
  return (Fields){negative, top_exponent(format),
                  payload | leading_bit(format) | quiet_bit(format)};
}

FloatClass float_classify(const FloatFormat *format, Int a) {
  return classify(format, unpack(format, a));
}

bool float_is_tiny(const FloatFormat *format, Int a) {
  Fields fields = unpack(format, a);
  return fields.significand && fields.exponent <= 1 && fields.significand <= leading_bit(format);
}

bool float_is_negative(const FloatFormat *format, Int a) {
  return int_bit_length(a) == format->width;
}

Int float_negate(Arena *arena, const FloatFormat *format, Int a) {
  return int_xor(arena, a, int_pow2(arena, format->width - 1));
}

Int float_infinity(Arena *arena, const FloatFormat *format) {
  return pack(arena, format, (Fields){false, top_exponent(format), leading_bit(format)});
}

Int float_nan(Arena *arena, const FloatFormat *format) {
  return pack(arena, format, quiet_nan(format, false, 0));
}

// The host program may use MPFR too, so its flags and exponent range are put back after each use.
typedef struct {
  mpfr_flags_t flags;
  mpfr_exp_t least, greatest;
} HostState;

static HostState borrow_mpfr(void) {
  HostState host = {mpfr_flags_save(), mpfr_get_emin(), mpfr_get_emax()};
  mpfr_set_emin(MPFR_EMIN_DEFAULT);
  mpfr_set_emax(MPFR_EMAX_DEFAULT);
  return host;
}

static void return_mpfr(HostState host) {
  mpfr_set_emin(host.least);
  mpfr_set_emax(host.greatest);
  mpfr_flags_restore(host.flags, MPFR_FLAGS_ALL);
  mpfr_free_pool(); // it belongs to the thread, and would be lost when that ends
}

typedef struct {
  mpfr_t number;
  mp_limb_t limbs[2];
} Real;

static mpfr_ptr real_init(Real *real, const FloatFormat *format) {
  mpfr_custom_init_set(real->number, MPFR_ZERO_KIND, 0, format->precision, real->limbs);
  return real->number;
}

// The weight of the significand's last bit, as a power of two.
static long scale(const FloatFormat *format, Fields fields) {
  return (fields.exponent ? fields.exponent : 1) - bias(format) - (format->precision - 1);
}

// `fields` must not be those of a NaN.
static mpfr_ptr decode(Real *real, const FloatFormat *format, Fields fields) {
  mpfr_ptr x = real_init(real, format);
  IntView view;
  if (fields.exponent == top_exponent(format))
    mpfr_set_inf(x, 1);
  else
    mpfr_set_z_2exp(x, int_view(&view, int_inline((Int128)fields.significand)),
                    scale(format, fields), MPFR_RNDN);
  mpfr_setsign(x, x, fields.negative, MPFR_RNDN);
  return x;
}

// Rounds to the format's range of exponents. It takes and gives the sign of the rounding error so
// far, which keeps subnormals from rounding twice.
static int fit_range(mpfr_ptr x, const FloatFormat *format, int error) {
  mpfr_set_emin(3 - bias(format) - format->precision);
  mpfr_set_emax(bias(format) + 1);
  return mpfr_subnormalize(x, mpfr_check_range(x, error, MPFR_RNDN), MPFR_RNDN);
}

static Fields encode(Real *real, const FloatFormat *format, int error) {
  mpfr_ptr x = real->number;
  fit_range(x, format, error);
  if (mpfr_nan_p(x))
    return quiet_nan(format, false, 0);
  bool negative = mpfr_signbit(x);
  if (mpfr_inf_p(x))
    return (Fields){negative, top_exponent(format), leading_bit(format)};
  if (mpfr_zero_p(x))
    return (Fields){negative, 0, 0};
  UInt128 aligned = format->precision > 64 ? (UInt128)real->limbs[1] << 64 | real->limbs[0]
                                           : (UInt128)real->limbs[0] << 64;
  UInt128 significand = aligned >> (128 - format->precision);
  long exponent = mpfr_get_exp(x) - 1 + bias(format);
  return exponent > 0 ? (Fields){negative, (uint32_t)exponent, significand}
                      : (Fields){negative, 0, significand >> (1 - exponent)};
}

static Fields compute_with_nan(const FloatFormat *format, FloatOperation operation, Fields a,
                               Fields b) {
  bool first_is_nan = classify(format, a) == FLOAT_NAN;
  Fields nan = first_is_nan ? a : b, other = first_is_nan ? b : a;
  bool ignores_nan = operation == FLOAT_MINNUM || operation == FLOAT_MAXNUM;
  if (ignores_nan && classify(format, other) != FLOAT_NAN)
    return other;
  return quiet_nan(format, nan.negative, nan.significand);
}

// Gives the sign of the rounding error. Neither operand may be a NaN.
static int compute(Real *result, const FloatFormat *format, FloatOperation operation, Fields left,
                   Fields right) {
  static int (*const functions[])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
      [FLOAT_ADD] = mpfr_add,     [FLOAT_SUB] = mpfr_sub,    [FLOAT_MUL] = mpfr_mul,
      [FLOAT_DIV] = mpfr_div,     [FLOAT_REM] = mpfr_fmod,   [FLOAT_MINIMUM] = mpfr_min,
      [FLOAT_MAXIMUM] = mpfr_max, [FLOAT_MINNUM] = mpfr_min, [FLOAT_MAXNUM] = mpfr_max};
  Real x, y;
  return functions[operation](real_init(result, format), decode(&x, format, left),
                              decode(&y, format, right), MPFR_RNDN);
}

Int float_compute(Arena *arena, const FloatFormat *format, FloatOperation operation, Int a, Int b) {
  Fields left = unpack(format, a), right = unpack(format, b);
  if (classify(format, left) == FLOAT_NAN || classify(format, right) == FLOAT_NAN)
    return pack(arena, format, compute_with_nan(format, operation, left, right));
  HostState host = borrow_mpfr();
  Real z;
  Fields result = encode(&z, format, compute(&z, format, operation, left, right));
  return_mpfr(host);
  return pack(arena, format, result);
}

bool float_is_exact(const FloatFormat *format, FloatOperation operation, Int a, Int b) {
  Fields left = unpack(format, a), right = unpack(format, b);
  if (classify(format, left) == FLOAT_NAN || classify(format, right) == FLOAT_NAN)
    return true;
  HostState host = borrow_mpfr();
  Real z;
  int error = compute(&z, format, operation, left, right);
  error = fit_range(z.number, format, error);
  return_mpfr(host);
  return !error;
}

// An integer that orders floats as their values do.
static Int128 rank(const FloatFormat *format, Fields fields) {
  UInt128 binade = fields.exponent ? fields.exponent - 1 : 0;
  Int128 magnitude = (Int128)(binade * leading_bit(format) + fields.significand);
  return fields.negative ? -magnitude : magnitude;
}

FloatOrder float_compare(const FloatFormat *format, Int a, Int b) {
  Fields left = unpack(format, a), right = unpack(format, b);
  if (classify(format, left) == FLOAT_NAN || classify(format, right) == FLOAT_NAN)
    return FLOAT_UNORDERED;
  Int128 x = rank(format, left), y = rank(format, right);
  return x < y ? FLOAT_LESS : x > y ? FLOAT_GREATER : FLOAT_EQUAL;
}

Int float_convert(Arena *arena, const FloatFormat *from, const FloatFormat *to, Int a) {
  Fields fields = unpack(from, a);
  if (classify(from, fields) == FLOAT_NAN) {
    UInt128 payload = fields.significand << (128 - from->precision) >> (128 - to->precision);
    return pack(arena, to, quiet_nan(to, fields.negative, payload));
  }
  HostState host = borrow_mpfr();
  Real x, y;
  fields = encode(&y, to, mpfr_set(real_init(&y, to), decode(&x, from, fields), MPFR_RNDN));
  return_mpfr(host);
  return pack(arena, to, fields);
}

Int float_from_int(Arena *arena, const FloatFormat *format, Int number) {
  Fields fields = {int_sign(number) < 0, top_exponent(format), leading_bit(format)};
  if (int_is_finite(number)) {
    HostState host = borrow_mpfr();
    IntView view;
    Real x;
    int error = mpfr_set_z(real_init(&x, format), int_view(&view, number), MPFR_RNDN);
    fields = encode(&x, format, error);
    return_mpfr(host);
  }
  return pack(arena, format, fields);
}

Int float_to_int(Arena *arena, const FloatFormat *format, Int a) {
  Fields fields = unpack(format, a);
  if (fields.exponent == top_exponent(format))
    return fields.negative ? INT_MINUS_INFINITY : INT_INFINITY;
  long shift = scale(format, fields);
  Int significand = int_inline((Int128)fields.significand);
  Int weight = int_pow2(arena, (uint32_t)labs(shift));
  Int magnitude = (shift < 0 ? int_truncdiv : int_mul)(arena, significand, weight);
  return fields.negative ? int_neg(arena, magnitude) : magnitude;
}

bool float_parse(Arena *arena, const FloatFormat *format, Str literal, Int *result) {
  const char *start = str_copy(arena, literal).at;
  if (!literal.length || strspn(start, "0123456789+-.eE") != literal.length)
    return false;
  HostState host = borrow_mpfr();
  Real x;
  char *end;
  int error = mpfr_strtofr(real_init(&x, format), start, &end, 10, MPFR_RNDN);
  Fields fields = encode(&x, format, error);
  return_mpfr(host);
  *result = pack(arena, format, fields);
  return end == start + literal.length;
}

enum { FEWEST_DIGITS = 7, MOST_DIGITS = 36 }; // the most tell all floats of any format apart

static Str scientific(Arena *arena, const FloatFormat *format, Int a, uint32_t digit_count) {
  HostState host = borrow_mpfr();
  Real x;
  char digits[MOST_DIGITS + 2];
  mpfr_exp_t exponent;
  Fields fields = unpack(format, a);
  mpfr_get_str(digits, &exponent, 10, digit_count, decode(&x, format, fields), MPFR_RNDN);
  return_mpfr(host);
  Text text = {.arena = arena};
  int before_point = 1 + fields.negative;
  text_format(&text, "%.*s.%se%+03ld", before_point, digits, digits + before_point,
              fields.significand ? exponent - 1 : 0);
  return text_str(&text);
}

static bool reads_back(Arena *arena, const FloatFormat *format, Str literal, Int a) {
  Int direct, as_double;
  return float_parse(arena, format, literal, &direct) && int_equal(direct, a) &&
         float_parse(arena, &FLOAT_F64, literal, &as_double) &&
         int_equal(float_convert(arena, &FLOAT_F64, format, as_double), a);
}

bool float_print(Text *text, const FloatFormat *format, Int a) {
  Arena *arena = text->arena;
  Int as_double = float_convert(arena, format, &FLOAT_F64, a);
  if (float_classify(format, a) >= FLOAT_INFINITE ||
      !int_equal(float_convert(arena, &FLOAT_F64, format, as_double), a))
    return false;
  uint32_t digit_count = FEWEST_DIGITS;
  Str literal = scientific(arena, format, a, digit_count);
  while (digit_count < MOST_DIGITS && !reads_back(arena, format, literal, a))
    literal = scientific(arena, format, a, ++digit_count);
  text_add(text, literal);
  return true;
}
