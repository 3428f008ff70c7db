#include "lower/limbs.h"

static Limbs zeros(Words *words, uint32_t count) {
  Limbs x = {arena_array(words->arena, Word, count), count};
  Word zero = word_constant(words, words->width, 0);
  for (uint32_t i = 0; i < count; i++)
    x.at[i] = zero;
  return x;
}

static Word widened(Words *words, Word bit) {
  return word_resize(words, bit, words->width, UNSIGNED);
}

Limbs limbs_constant(Words *words, Int value, uint32_t count) {
  Arena *arena = words->arena;
  Limbs x = {arena_array(arena, Word, count), count};
  for (uint32_t i = 0; i < count; i++) {
    if (i)
      value = int_floordiv(arena, value, int_pow2(arena, words->width));
    x.at[i] = word_constant(words, words->width, int_wrap(arena, value, 64, UNSIGNED).low);
  }
  return x;
}

Limbs limbs_of_word(Words *words, Word word, Signedness signedness) {
  Limbs x = zeros(words, limbs_for_bits(words, word->width));
  for (uint32_t i = 0; i < x.count; i++) {
    Word part = word_with(words, signedness == SIGNED ? OP_ASHR : OP_LSHR, word,
                          (uint64_t)i * words->width);
    x.at[i] = word_resize(words, part, words->width, signedness);
  }
  return x;
}

Word limbs_to_word(Words *words, Limbs x, uint32_t width) {
  Word whole = word_resize(words, x.at[0], width, UNSIGNED);
  for (uint32_t i = 1; i < limbs_for_bits(words, width); i++) {
    if (word_is(x.at[i], 0))
      continue;
    Word part = word_resize(words, x.at[i], width, UNSIGNED);
    whole = word_binary(words, OP_OR, whole,
                        word_with(words, OP_SHL, part, (uint64_t)i * words->width));
  }
  return whole;
}

Limbs limbs_resize(Words *words, Limbs x, uint32_t count, Signedness signedness) {
  if (count <= x.count)
    return (Limbs){x.at, count};
  Limbs wide = zeros(words, count);
  memcpy(wide.at, x.at, x.count * sizeof(Word));
  for (uint32_t i = x.count; signedness == SIGNED && i < count; i++)
    wide.at[i] = word_with(words, OP_ASHR, x.at[x.count - 1], words->width - 1);
  return wide;
}

// Whether `x code y`, which gave `result`, carries or borrows.
static Word carries(Words *words, OpCode code, Word x, Word y, Word result) {
  return code == OP_ADD ? word_compare(words, CMP_ULT, result, x)
                        : word_compare(words, CMP_ULT, x, y);
}

static Limbs with_carry(Words *words, OpCode code, Limbs x, Limbs y) {
  Limbs result = zeros(words, x.count);
  Word carry = result.at[0];
  for (uint32_t i = 0; i < x.count; i++) {
    Word plain = word_binary(words, code, x.at[i], y.at[i]);
    result.at[i] = word_binary(words, code, plain, carry);
    if (i + 1 < x.count)
      carry =
          widened(words, word_binary(words, OP_OR, carries(words, code, x.at[i], y.at[i], plain),
                                     carries(words, code, plain, carry, result.at[i])));
  }
  return result;
}

Limbs limbs_add(Words *words, Limbs x, Limbs y) {
  return with_carry(words, OP_ADD, x, y);
}

Limbs limbs_sub(Words *words, Limbs x, Limbs y) {
  return with_carry(words, OP_SUB, x, y);
}

static Word low_half(Words *words, Word x) {
  return word_with(words, OP_AND, x, (UINT64_C(1) << words->width / 2) - 1);
}

static Word high_half(Words *words, Word x) {
  return word_with(words, OP_LSHR, x, words->width / 2);
}

// x*y + z, which fits in a word if each of the three fits in half of one.
static Word multiply_add(Words *words, Word x, Word y, Word z) {
  return word_binary(words, OP_ADD, word_binary(words, OP_MUL, x, y), z);
}

// The upper word of the unsigned product.
static Word multiply_high(Words *words, Word x, Word y) {
  if (word_is(y, 1))
    return word_constant(words, words->width, 0);
  if (y->code == OP_CONST && __builtin_popcountll(y->immediate) == 1)
    return word_with(words, OP_LSHR, x, words->width - (uint32_t)__builtin_ctzll(y->immediate));
  Word x0 = low_half(words, x), x1 = high_half(words, x);
  Word y0 = low_half(words, y), y1 = high_half(words, y);
  Word first = multiply_add(words, x1, y0, high_half(words, word_binary(words, OP_MUL, x0, y0)));
  Word second = multiply_add(words, x0, y1, low_half(words, first));
  return word_binary(words, OP_ADD, multiply_add(words, x1, y1, high_half(words, first)),
                     high_half(words, second));
}

Limbs limbs_mul(Words *words, Limbs x, Limbs y) {
  Limbs total = zeros(words, x.count);
  for (uint32_t i = 0; i < x.count; i++) {
    Limbs low = zeros(words, x.count), high = zeros(words, x.count);
    for (uint32_t j = 0; i + j < x.count; j++) {
      low.at[i + j] = word_binary(words, OP_MUL, x.at[i], y.at[j]);
      if (i + j + 1 < x.count)
        high.at[i + j + 1] = multiply_high(words, x.at[i], y.at[j]);
    }
    total = limbs_add(words, limbs_add(words, total, low), high);
  }
  return total;
}

static Limbs without_leading_zeros(Limbs x) {
  while (x.count > 1 && word_is(x.at[x.count - 1], 0))
    x.count--;
  return x;
}

// By a divisor of half a word, with half a word for a digit.
static Limbs short_division(Words *words, Limbs x, Word divisor) {
  Limbs quotient = zeros(words, x.count);
  Word rest = quotient.at[0];
  for (uint32_t half = 2 * x.count; half--;) {
    Word digit = (half % 2 ? high_half : low_half)(words, x.at[half / 2]);
    rest = word_binary(words, OP_OR, word_with(words, OP_SHL, rest, words->width / 2), digit);
    Word times = word_binary(words, OP_UDIV, rest, divisor), *limb = &quotient.at[half / 2];
    rest = word_binary(words, OP_SUB, rest, word_binary(words, OP_MUL, times, divisor));
    *limb = word_binary(words, OP_OR, word_with(words, OP_SHL, *limb, words->width / 2), times);
  }
  return quotient;
}

// Restoring division, a bit at a time. The rest stays below the divisor, so its double overflows
// by one bit at most, and is then surely the larger.
static Limbs long_division(Words *words, Limbs x, uint32_t bits, Limbs divisor) {
  Limbs quotient = zeros(words, x.count), rest = zeros(words, divisor.count);
  for (uint32_t bit = bits; bit--;) {
    Word overflows = limbs_test_bit(words, rest, rest.count * words->width - 1);
    rest = limbs_add(words, rest, rest);
    rest.at[0] =
        word_binary(words, OP_OR, rest.at[0], widened(words, limbs_test_bit(words, x, bit)));
    Word fits = word_binary(words, OP_OR, overflows,
                            word_not(words, limbs_less(words, rest, divisor, UNSIGNED)));
    rest = limbs_select(words, fits, limbs_sub(words, rest, divisor), rest);
    Word *limb = &quotient.at[bit / words->width];
    *limb = word_binary(words, OP_OR, *limb,
                        word_with(words, OP_SHL, widened(words, fits), bit % words->width));
  }
  return quotient;
}

Limbs limbs_divide(Words *words, Limbs x, uint32_t bits, Limbs y) {
  y = without_leading_zeros(y);
  y = limbs_select(words, limbs_equal(words, y, zeros(words, y.count)),
                   limbs_constant(words, INT_ONE, y.count), y);
  if (y.count == 1 && bits <= words->width) {
    Limbs quotient = zeros(words, x.count);
    quotient.at[0] = word_binary(words, OP_UDIV, x.at[0], y.at[0]);
    return quotient;
  }
  return y.count == 1 && word_is(high_half(words, y.at[0]), 0) ? short_division(words, x, y.at[0])
                                                               : long_division(words, x, bits, y);
}

Limbs limbs_bitwise(Words *words, OpCode code, Limbs x, Limbs y) {
  Limbs result = zeros(words, x.count);
  for (uint32_t i = 0; i < x.count; i++)
    result.at[i] = word_binary(words, code, x.at[i], y.at[i]);
  return result;
}

Limbs limbs_shift_right(Words *words, Limbs x, uint32_t amount, Signedness signedness) {
  uint32_t skipped = amount / words->width, bits = amount % words->width;
  Limbs wide = limbs_resize(words, x, x.count + skipped, signedness);
  Limbs result = zeros(words, x.count);
  for (uint32_t i = 0; i < x.count; i++) {
    const Word *from = &wide.at[i + skipped];
    bool is_top = i + 1 == x.count;
    result.at[i] =
        word_with(words, is_top && signedness == SIGNED ? OP_ASHR : OP_LSHR, *from, bits);
    if (bits && !is_top)
      result.at[i] = word_binary(words, OP_OR, result.at[i],
                                 word_with(words, OP_SHL, from[1], words->width - bits));
  }
  return result;
}

Limbs limbs_select(Words *words, Word condition, Limbs then, Limbs otherwise) {
  Limbs result = zeros(words, then.count);
  for (uint32_t i = 0; i < then.count; i++)
    result.at[i] = word_select(words, condition, then.at[i], otherwise.at[i]);
  return result;
}

// Adds neighbouring fields of 1 bit, then of 2, and so on. All ones divided by 2^s + 1 has the
// lower s bits of every 2s set.
static Word word_popcount(Words *words, Word x) {
  for (uint32_t size = 1; size < words->width; size *= 2) {
    uint64_t mask = UINT64_MAX / ((UINT64_C(1) << size) + 1);
    Word even = word_with(words, OP_AND, x, mask);
    Word odd = word_with(words, OP_AND, word_with(words, OP_LSHR, x, size), mask);
    x = word_binary(words, OP_ADD, even, odd);
  }
  return x;
}

Limbs limbs_popcount(Words *words, Limbs x, uint32_t count) {
  Limbs total = zeros(words, count);
  for (uint32_t i = 0; i < x.count; i++) {
    Limbs part = zeros(words, count);
    part.at[0] = word_popcount(words, x.at[i]);
    total = limbs_add(words, total, part);
  }
  return total;
}

Word limbs_less(Words *words, Limbs x, Limbs y, Signedness signedness) {
  Word result = NULL;
  for (uint32_t i = 0; i < x.count; i++) {
    bool has_sign = signedness == SIGNED && i + 1 == x.count;
    Word is_less = word_compare(words, has_sign ? CMP_SLT : CMP_ULT, x.at[i], y.at[i]);
    result = i ? word_select(words, word_compare(words, CMP_EQ, x.at[i], y.at[i]), result, is_less)
               : is_less;
  }
  return result;
}

Word limbs_equal(Words *words, Limbs x, Limbs y) {
  Word result = word_compare(words, CMP_EQ, x.at[0], y.at[0]);
  for (uint32_t i = 1; i < x.count; i++)
    result = word_binary(words, OP_AND, result, word_compare(words, CMP_EQ, x.at[i], y.at[i]));
  return result;
}

Word limbs_test_bit(Words *words, Limbs x, uint32_t bit) {
  Word masked =
      word_with(words, OP_AND, x.at[bit / words->width], UINT64_C(1) << bit % words->width);
  return word_compare(words, CMP_NE, masked, word_constant(words, words->width, 0));
}
