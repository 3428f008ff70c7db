// The bits of floating-point literals.
#include "apint/float.h"
#include "ir/llvm/body.h"

// Nearly every literal is `d.dddddde+dd`. Its digits and a power of ten up to 10^22 are exact
// doubles, so one multiplication or division rounds correctly, and far sooner than MPFR does.
static bool parse_short(Str text, Int *bits) {
  static const char shape[] = "0.000000e+00";
  enum { DIGITS = 7, EXPONENT = 10, MAX_EXACT_POWER = 22 };
  bool is_negative = text.at[0] == '-';
  const char *at = text.at + is_negative;
  if (text.length - is_negative != strlen(shape) || __FLT_EVAL_METHOD__ != 0)
    return false;
  int digits = 0, exponent = 0;
  for (int i = 0; shape[i]; i++) {
    int *number = i < EXPONENT ? &digits : &exponent;
    if (shape[i] == '0' && at[i] >= '0' && at[i] <= '9')
      *number = *number * 10 + (at[i] - '0');
    else if (at[i] != shape[i] && (at[i] != '-' || shape[i] != '+'))
      return false;
  }
  int scale = (at[EXPONENT - 1] == '-' ? -exponent : exponent) - (DIGITS - 1);
  if (scale < -MAX_EXACT_POWER || scale > MAX_EXACT_POWER)
    return false;
  double power = 1;
  for (int i = 0; i < scale || i < -scale; i++)
    power *= 10;
  double value = scale < 0 ? digits / power : digits * power;
  *bits = INT_ZERO;
  memcpy(&bits->low, &value, sizeof value);
  bits->low |= (uint64_t)is_negative << 63;
  return true;
}

// After `0x`, a letter names the format whose bits follow.
static bool parse_marked(Arena *arena, Str text, const Type *type, Int *bits) {
  enum { HALF = 16 };
  char mark = text.at[2];
  uint32_t width = mark == 'H' || mark == 'R' ? 16 : mark == 'K' ? 80 : 128;
  Str digits = {text.at + 3, text.length - 3};
  if (width != type->width || digits.length > width / 4)
    return false;
  Text hex = {.arena = arena};
  text_put(&hex, "0x");
  if (width == 128 && digits.length > HALF) { // the low word comes first
    text_add(&hex, (Str){digits.at + HALF, digits.length - HALF});
    digits.length = HALF;
  }
  text_add(&hex, digits);
  return int_parse(arena, text_str(&hex), bits);
}

// Any other literal is a double, whatever its type.
static bool parse_float(Arena *arena, Str text, const Type *type, Int *bits) {
  bool is_hex = str_starts_with(text, "0x");
  if (is_hex && text.length > 2 && text.at[2] >= 'H' && text.at[2] <= 'R')
    return parse_marked(arena, text, type, bits);
  if (is_hex ? text.length > strlen("0x") + 16 || !int_parse(arena, text, bits)
             : !parse_short(text, bits) && !float_parse(arena, &FLOAT_F64, text, bits))
    return false;
  if (type->format && type->format != &FLOAT_F64 && !int_is(*bits, 0))
    *bits = float_convert(arena, &FLOAT_F64, type->format, *bits);
  return true;
}

Int llvm_take_float(Lexer *in, const Type *type) {
  Int bits;
  if (!sees(in, TOKEN_FLOAT) || !parse_float(in->arena, in->token.text, type, &bits))
    llvm_fail_expected(in, "a floating-point number of this type");
  llvm_next(in);
  return bits;
}
