// Binary floating point, correctly rounded to nearest with ties to even. A float is its bits, as
// an unsigned Int.
//
// An operation on a NaN gives its first NaN operand, made quiet. An invalid operation, such as
// 0 / 0, gives the positive quiet NaN without a payload.
#pragma once

#include "apint/int.h"

typedef struct FloatFormat {
  uint32_t width;
  uint32_t precision;     // bits of the significand, the leading one included
  uint32_t exponent_bits; // where the three leave a bit over, the leading one is stored
} FloatFormat;

extern const FloatFormat FLOAT_F16, FLOAT_BF16, FLOAT_F32, FLOAT_F64, FLOAT_F80, FLOAT_F128;

typedef enum { FLOAT_ZERO, FLOAT_NONZERO, FLOAT_INFINITE, FLOAT_NAN } FloatClass;

FloatClass float_classify(const FloatFormat *format, Int a);
// Whether it is subnormal, or the least normal number, to which a subnormal result may round.
bool float_is_tiny(const FloatFormat *format, Int a);
// Whether the sign bit is set.
bool float_is_negative(const FloatFormat *format, Int a);
Int float_negate(Arena *arena, const FloatFormat *format, Int a);
// Both are positive.
Int float_infinity(Arena *arena, const FloatFormat *format);
Int float_nan(Arena *arena, const FloatFormat *format);

// All four kinds of minimum and maximum put -0 below +0.
typedef enum {
  FLOAT_ADD,
  FLOAT_SUB,
  FLOAT_MUL,
  FLOAT_DIV,
  FLOAT_REM, // C's fmod
  FLOAT_MINIMUM,
  FLOAT_MAXIMUM,
  FLOAT_MINNUM, // these two ignore a NaN, quiet or signalling
  FLOAT_MAXNUM,
} FloatOperation;

Int float_compute(Arena *arena, const FloatFormat *format, FloatOperation operation, Int a, Int b);
// Whether that result needs no rounding.
bool float_is_exact(const FloatFormat *format, FloatOperation operation, Int a, Int b);

// One bit each, so that a predicate is a set of them.
typedef enum {
  FLOAT_LESS = 1,
  FLOAT_EQUAL = 2,
  FLOAT_GREATER = 4,
  FLOAT_UNORDERED = 8,
} FloatOrder;

FloatOrder float_compare(const FloatFormat *format, Int a, Int b);

Int float_convert(Arena *arena, const FloatFormat *from, const FloatFormat *to, Int a);
// `number` may be negative, or infinite.
Int float_from_int(Arena *arena, const FloatFormat *format, Int number);
// Rounds toward zero; an infinity stays one. `a` must not be a NaN.
Int float_to_int(Arena *arena, const FloatFormat *format, Int a);

// Reads all of a decimal literal such as `-1.5e+10`, rounding once. For MLIR's double rounding,
// read a FLOAT_F64 and convert it.
bool float_parse(Arena *arena, const FloatFormat *format, Str literal, Int *result);
// Prints a literal like `1.500000e+00`, with as many digits as it takes to read back as `a`, both
// directly and by way of FLOAT_F64. Prints nothing and returns false if there is none: for
// infinities, NaNs and numbers that FLOAT_F64 cannot hold.
bool float_print(Text *text, const FloatFormat *format, Int a);
