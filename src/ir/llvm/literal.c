// The bits of floating-point literals.
#include "apint/float.h"
#include "ir/llvm/body.h"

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
             : !float_parse(arena, &FLOAT_F64, text, bits))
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
