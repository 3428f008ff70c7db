// Arithmetic on numbers of several words, as code on single words. Operands have the same number of
// limbs, and results wrap to it. On one limb, each function makes just the obvious instruction.
#pragma once

#include "lower/words.h"

typedef struct {
  Word *at; // the least significant first
  uint32_t count;
} Limbs;

static inline uint32_t limbs_for_bits(const Words *words, uint32_t bits) {
  return bits ? (bits + words->width - 1) / words->width : 1;
}

Limbs limbs_constant(Words *words, Int value, uint32_t count);
// From and to a word of any width. `x` has enough limbs for `width` bits.
Limbs limbs_of_word(Words *words, Word word, Signedness signedness);
Word limbs_to_word(Words *words, Limbs x, uint32_t width);
Limbs limbs_resize(Words *words, Limbs x, uint32_t count, Signedness signedness);

Limbs limbs_add(Words *words, Limbs x, Limbs y);
Limbs limbs_sub(Words *words, Limbs x, Limbs y);
Limbs limbs_mul(Words *words, Limbs x, Limbs y);
// Unsigned. `x` is below 2^bits, and a divisor of 0 counts as 1.
Limbs limbs_divide(Words *words, Limbs x, uint32_t bits, Limbs y);
// AND, OR or XOR.
Limbs limbs_bitwise(Words *words, OpCode code, Limbs x, Limbs y);
Limbs limbs_shift_right(Words *words, Limbs x, uint32_t amount, Signedness signedness);
Limbs limbs_select(Words *words, Word condition, Limbs then, Limbs otherwise);
// The number of set bits, in `count` limbs.
Limbs limbs_popcount(Words *words, Limbs x, uint32_t count);

// These give one bit.
Word limbs_less(Words *words, Limbs x, Limbs y, Signedness signedness);
Word limbs_equal(Words *words, Limbs x, Limbs y);
Word limbs_test_bit(Words *words, Limbs x, uint32_t bit);
