// The low bits of a sum or a product depend only on those of its operands, so most nodes are
// computed in just as many limbs as their user needs. The others need their operands in full, and
// are restated where that saves a limb: b - a >= 0 does not fit the type of a and b, but b >= a
// does.
#include "lower/machine.h"

typedef struct {
  uint32_t count; // of limbs
  Signedness signedness;
} Format;

enum { TOO_WIDE = MAX_EXACT_BITS + 1 }; // as a number of bits, or of limbs

static Limbs residue(Machine *m, Expr e, uint32_t count);
static Word truth(Machine *m, Expr condition);

static ExprPool *pool_of(const Machine *m) {
  return facts_pool(m->facts);
}

static Interval range_of(const Machine *m, Expr e) {
  return expr_is_const(e) ? (Interval){e->value, e->value} : facts_range(m->facts, e);
}

// The least b with -2^b <= x < 2^b throughout the range.
static uint32_t bits_of(const Machine *m, Interval range) {
  Int most = int_max(range.high, int_sub(m->words.arena, int_of(-1), range.low));
  uint32_t bits = int_is_finite(most) ? int_bit_length(most) : TOO_WIDE;
  return bits < TOO_WIDE ? bits : TOO_WIDE;
}

static Format format_of(const Machine *m, Interval range) {
  bool has_sign = int_is_negative(range.low);
  uint32_t bits = bits_of(m, range) + has_sign;
  return (Format){bits < TOO_WIDE ? limbs_for_bits(&m->words, bits) : TOO_WIDE,
                  has_sign ? SIGNED : UNSIGNED};
}

static _Noreturn void refuse_as_too_wide(const Machine *m) {
  fail(m->words.arena->failure, FAILURE_LIMIT, NO_POSITION,
       "a part of the expression may have more than %d bits", MAX_EXACT_BITS);
}

static uint32_t limbs_of_bits(const Machine *m, uint32_t bits) {
  if (bits >= TOO_WIDE)
    refuse_as_too_wide(m);
  return limbs_for_bits(&m->words, bits);
}

static Limbs constant(Machine *m, int64_t value, uint32_t count) {
  return limbs_constant(&m->words, int_of(value), count);
}

static Limbs zero_unless(Machine *m, Word condition, Limbs x) {
  return limbs_select(&m->words, condition, x, constant(m, 0, x.count));
}

static Limbs negated_if(Machine *m, Word condition, Limbs x) {
  return limbs_select(&m->words, condition, limbs_sub(&m->words, constant(m, 0, x.count), x), x);
}

static Word is_at_least(Machine *m, Expr e, int64_t bound) {
  return truth(m, expr_le(pool_of(m), expr_int(pool_of(m), bound), e));
}

static Word is_negative(Machine *m, Expr e) {
  return word_not(&m->words, is_at_least(m, e, 0));
}

// ---- Conditions ----

// A comparison of `left` with `right`.
typedef struct {
  Expr left, right;
  bool is_strict;
  Format format;
} Sides;

// `e` as the difference of two sums with positive coefficients. The constant is on the left.
static Sides sides_of(ExprPool *pool, Expr e) {
  Expr right = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (int_is_negative(expr_term(e, i).coefficient))
      right = expr_without(pool, right, expr_term(e, i));
  return (Sides){expr_add(pool, e, right), .right = right};
}

// The narrowest way to say e >= 0. It is also e + 1 > 0, and the constant may be on either side.
static Sides inequality_sides(Machine *m, Expr e) {
  ExprPool *pool = pool_of(m);
  Sides plain = sides_of(pool, e), best = {e, pool->zero, false, format_of(m, range_of(m, e))};
  Expr terms = expr_without_constant(pool, plain.left);
  for (int way = 0; way < 4; way++) {
    bool is_strict = way / 2 != int_is_negative(e->value);
    Expr offset = expr_plus(pool, expr_const(pool, e->value), is_strict);
    Sides sides = way % 2 == (terms == pool->zero)
                      ? (Sides){terms, expr_sub(pool, plain.right, offset), .is_strict = is_strict}
                      : (Sides){expr_add(pool, terms, offset), plain.right, .is_strict = is_strict};
    sides.format = format_of(m, interval_hull(range_of(m, sides.left), range_of(m, sides.right)));
    if (sides.format.count == 1)
      return sides;
    if (sides.format.count < best.format.count)
      best = sides;
  }
  return best;
}

static Word inequality(Machine *m, Expr e) {
  Interval range = range_of(m, e);
  if (!int_is_negative(range.low) || int_is_negative(range.high))
    return word_constant(&m->words, 1, !int_is_negative(range.low));
  Sides sides = inequality_sides(m, e);
  if (sides.format.count == TOO_WIDE)
    refuse_as_too_wide(m);
  Limbs left = residue(m, sides.left, sides.format.count);
  Limbs right = residue(m, sides.right, sides.format.count);
  Signedness signedness = sides.format.signedness;
  return sides.is_strict ? limbs_less(&m->words, right, left, signedness)
                         : word_not(&m->words, limbs_less(&m->words, left, right, signedness));
}

// Where |e| < 2^b, it is 0 just if its low b bits are.
static uint32_t magnitude_bits(Machine *m, Expr e) {
  Interval range = range_of(m, e);
  return bits_of(m, interval_hull(range, interval_scale(m->words.arena, range, int_of(-1))));
}

static Word is_zero(Machine *m, Expr e) {
  if (!interval_contains(range_of(m, e), INT_ZERO))
    return word_constant(&m->words, 1, false);
  uint32_t count = limbs_of_bits(m, magnitude_bits(m, e));
  Sides sides = sides_of(pool_of(m), e);
  Limbs left = residue(m, sides.left, count);
  return limbs_equal(&m->words, left, residue(m, sides.right, count));
}

static Word compute_truth(Machine *m, Expr e) {
  Words *words = &m->words;
  if (expr_is_const(e))
    return word_constant(words, 1, int_is(e->value, 1));
  if (e->kind == EXPR_SYMBOL)
    return m->leaf(m, e);
  if (e->kind == EXPR_TRUNC)
    return machine_word(m, e->args[0], 1);
  if (e->kind == EXPR_NONNEGATIVE)
    return inequality(m, e->args[0]);
  if (expr_is_comparison(e))
    return e->kind == EXPR_ZERO ? is_zero(m, e->args[0]) : word_not(words, is_zero(m, e->args[0]));
  Word result = truth(m, e->args[0]);
  for (uint32_t i = 1; i < e->count; i++)
    result = word_binary(words, e->kind == EXPR_ALL ? OP_AND : OP_OR, result, truth(m, e->args[i]));
  return result;
}

static Word truth(Machine *m, Expr condition) {
  uint64_t key = (uint64_t)condition->id << 32;
  Word word = map_get(&m->built, key);
  if (!word) {
    word = compute_truth(m, condition);
    *map_slot(m->words.arena, &m->built, key) = (void *)word;
  }
  return word;
}

// ---- Sums, products and choices ----

static Limbs add_terms(Machine *m, Limbs total, Expr e, int sign) {
  Words *words = &m->words;
  for (uint32_t i = 0; i < e->count; i++) {
    if (int_sign(e->coefficients[i]) != sign)
      continue;
    Limbs factor = limbs_constant(words, int_abs(words->arena, e->coefficients[i]), total.count);
    Limbs term = limbs_mul(words, residue(m, e->args[i], total.count), factor);
    total = (sign > 0 ? limbs_add : limbs_sub)(words, total, term);
  }
  return total;
}

static Limbs sum(Machine *m, Expr e, uint32_t count) {
  Limbs positive = add_terms(m, constant(m, 0, count), e, 1);
  positive = limbs_add(&m->words, positive, limbs_constant(&m->words, e->value, count));
  return add_terms(m, positive, e, -1);
}

// A product, or an operation on bits.
static Limbs combination(Machine *m, Expr e, uint32_t count) {
  OpCode code = e->kind == EXPR_BITAND ? OP_AND : e->kind == EXPR_BITOR ? OP_OR : OP_XOR;
  Limbs result = residue(m, e->args[0], count);
  for (uint32_t i = 1; i < e->count; i++) {
    Limbs operand = residue(m, e->args[i], count);
    result = e->kind == EXPR_PRODUCT ? limbs_mul(&m->words, result, operand)
                                     : limbs_bitwise(&m->words, code, result, operand);
  }
  return result;
}

static Limbs choice(Machine *m, Word condition, Expr then, Expr otherwise, uint32_t count) {
  if (condition->code == OP_CONST)
    return residue(m, word_is(condition, 1) ? then : otherwise, count);
  Limbs first = residue(m, then, count);
  return limbs_select(&m->words, condition, first, residue(m, otherwise, count));
}

static uint32_t cost_in_limbs(Machine *m, Expr condition) {
  return condition->kind == EXPR_NONNEGATIVE ? inequality_sides(m, condition->args[0]).format.count
                                             : 1;
}

static Limbs extremum(Machine *m, Expr e, uint32_t count) {
  Words *words = &m->words;
  ExprPool *pool = pool_of(m);
  bool is_max = e->kind == EXPR_MAX;
  Interval hull = range_of(m, e->args[0]);
  for (uint32_t i = 1; i < e->count; i++)
    hull = interval_hull(hull, range_of(m, e->args[i]));
  Format format = format_of(m, hull);
  if (e->count == 2 && format.count > 1) {
    // A tie may go either way, and one of them may be narrower.
    Expr weak = expr_le(pool, e->args[0], e->args[1]),
         strict = expr_lt(pool, e->args[0], e->args[1]);
    Word is_less = truth(m, cost_in_limbs(m, strict) < cost_in_limbs(m, weak) ? strict : weak);
    return choice(m, is_less, e->args[is_max], e->args[!is_max], count);
  }
  if (format.count == TOO_WIDE)
    refuse_as_too_wide(m);
  Limbs best = residue(m, e->args[0], format.count);
  for (uint32_t i = 1; i < e->count; i++) {
    Limbs pair[] = {best, residue(m, e->args[i], format.count)};
    best = limbs_select(words, limbs_less(words, pair[0], pair[1], format.signedness), pair[is_max],
                        pair[!is_max]);
  }
  return limbs_resize(words, best, count, format.signedness);
}

static Limbs lift(Machine *m, Expr e, uint32_t count) {
  Words *words = &m->words;
  Expr bits = e->args[0];
  Signedness signedness = e->kind == EXPR_SEXT ? SIGNED : UNSIGNED;
  if (bits->kind != EXPR_TRUNC)
    return limbs_resize(words, limbs_of_word(words, m->leaf(m, bits), signedness), count,
                        signedness);
  if (count * words->width <= bits->width)
    return residue(m, bits->args[0], count);
  // The sign is flipped, and its weight taken away.
  Int sign = int_pow2(words->arena, bits->width - 1);
  Limbs x = residue(m, bits->args[0], limbs_for_bits(words, bits->width));
  Int mask = int_plus(words->arena, int_pow2(words->arena, bits->width), -1);
  if (bits->width % words->width) {
    x = limbs_bitwise(words, OP_AND, x, limbs_constant(words, mask, x.count));
    Limbs weight = limbs_constant(words, sign, x.count);
    x = limbs_sub(words, limbs_bitwise(words, OP_XOR, x, weight), weight);
  }
  return limbs_resize(words, x, count, SIGNED);
}

// ---- Divisions ----

static Limbs shifted_right(Machine *m, Expr x, uint32_t amount, uint32_t count) {
  Format format = format_of(m, range_of(m, x));
  uint32_t needed = limbs_for_bits(&m->words, count * m->words.width + amount);
  Limbs bits = residue(m, x, format.count < needed ? format.count : needed);
  return limbs_resize(&m->words, limbs_shift_right(&m->words, bits, amount, format.signedness),
                      count, format.signedness);
}

// floor(x / d) where d > 0. For a negative x that is ~(~x / d), so x needs no room for its sign.
// Taking out one d narrows the dividend of a ceiling, x + d - 1.
static Limbs positive_quotient(Machine *m, Expr x, Expr d, uint32_t count) {
  Words *words = &m->words;
  if (expr_is_const(d) && int_is_pow2(d->value))
    return shifted_right(m, x, int_trailing_zeros(d->value), count);
  Expr less = expr_sub(pool_of(m), x, d);
  uint32_t bits = bits_of(m, range_of(m, x)), fewer = bits_of(m, range_of(m, less));
  bool takes_one = limbs_for_bits(words, fewer) < limbs_for_bits(words, bits);
  x = takes_one ? less : x;
  bits = takes_one ? fewer : bits;
  Limbs dividend = residue(m, x, limbs_of_bits(m, bits));
  Limbs divisor =
      residue(m, d, limbs_of_bits(m, bits_of(m, (Interval){INT_ZERO, range_of(m, d).high})));
  Limbs sign = limbs_of_word(words, is_negative(m, x), SIGNED);
  dividend =
      limbs_bitwise(words, OP_XOR, dividend, limbs_resize(words, sign, dividend.count, SIGNED));
  Limbs result = limbs_resize(words, limbs_divide(words, dividend, bits, divisor), count, UNSIGNED);
  result = limbs_bitwise(words, OP_XOR, result, limbs_resize(words, sign, count, SIGNED));
  return limbs_add(words, result, constant(m, takes_one, count));
}

// An exponent in one word, which is from 0 to `most`.
static Expr clamped(Machine *m, Expr exponent, uint32_t most) {
  ExprPool *pool = pool_of(m);
  return expr_min(pool, expr_max(pool, exponent, pool->zero), expr_int(pool, most));
}

// x shifted by max(y, 0), however large that is.
static Limbs variable_shift(Machine *m, OpCode code, Word x, Expr y) {
  Words *words = &m->words;
  Word amount = residue(m, clamped(m, y, words->width - 1), 1).at[0];
  Word result = word_binary(words, code, x, word_with(words, OP_AND, amount, words->width - 1));
  Limbs shifted = limbs_of_word(words, result, UNSIGNED);
  return code == OP_ASHR
             ? shifted
             : zero_unless(m, word_not(words, is_at_least(m, y, words->width)), shifted);
}

static bool is_power_of_constant(Expr e) {
  return e->kind == EXPR_POW && expr_is_const(e->args[0]) && int_less(INT_ONE, e->args[0]->value);
}

// Once a power is above |x|, a higher one gives the same quotient.
static Limbs quotient_by_power(Machine *m, Expr x, Expr power, uint32_t count) {
  Interval range = range_of(m, x);
  Format format = format_of(m, range);
  if (format.count == 1 && expr_is(power->args[0], 2)) {
    Limbs result = variable_shift(m, format.signedness == SIGNED ? OP_ASHR : OP_LSHR,
                                  residue(m, x, 1).at[0], power->args[1]);
    return limbs_resize(&m->words, result, count, format.signedness);
  }
  Arena *arena = m->words.arena;
  uint32_t most = int_log(arena, int_pow2(arena, bits_of(m, range)), power->args[0]->value) + 1;
  Expr divisor =
      expr_binary(pool_of(m), EXPR_POW, power->args[0], clamped(m, power->args[1], most));
  return positive_quotient(m, x, divisor, count);
}

static Limbs floor_quotient(Machine *m, Expr x, Expr d, uint32_t count) {
  if (is_power_of_constant(d))
    return quotient_by_power(m, x, d, count);
  Limbs result = constant(m, 0, count);
  for (int sign = 1; sign >= -1; sign -= 2) {
    Expr divisor = expr_scale(pool_of(m), d, int_of(sign));
    Word applies = is_at_least(m, divisor, 1);
    if (word_is(applies, 0))
      continue;
    Limbs part = positive_quotient(m, expr_scale(pool_of(m), x, int_of(sign)), divisor, count);
    result = limbs_select(&m->words, applies, part, result);
  }
  return result;
}

static Limbs modulo(Machine *m, Expr x, Expr d, uint32_t count) {
  Words *words = &m->words;
  Limbs dividend = residue(m, x, count);
  if (expr_is_const(d) && int_is_pow2(d->value))
    return limbs_bitwise(words, OP_AND, dividend,
                         limbs_constant(words, int_plus(words->arena, d->value, -1), count));
  Limbs quotient = floor_quotient(m, x, d, count);
  return limbs_sub(words, dividend, limbs_mul(words, quotient, residue(m, d, count)));
}

static Limbs magnitude(Machine *m, Expr e) {
  Limbs bits = residue(m, e, limbs_of_bits(m, magnitude_bits(m, e)));
  return negated_if(m, is_negative(m, e), bits);
}

static Limbs truncated_quotient(Machine *m, Expr x, Expr d, uint32_t count) {
  Words *words = &m->words;
  Limbs dividend = magnitude(m, x);
  Limbs size = limbs_divide(words, dividend, magnitude_bits(m, x), magnitude(m, d));
  Word signs_differ = word_binary(words, OP_XOR, is_negative(m, x), is_negative(m, d));
  Limbs result = negated_if(m, signs_differ, limbs_resize(words, size, count, UNSIGNED));
  return zero_unless(m, word_not(words, is_zero(m, d)), result);
}

// ---- Other functions ----

// C(x, 2) is floor(x / 2) times the odd one of x and x - 1. In general d! = 2^t * u for an odd u:
// the falling power in t more bits is shifted right by t, and multiplied by the inverse of u.
static Limbs binomial(Machine *m, Expr x, int64_t degree, uint32_t count) {
  Words *words = &m->words;
  Arena *arena = words->arena;
  if (degree == 2) {
    Limbs one = constant(m, 1, count), below = limbs_sub(words, residue(m, x, count), one);
    Limbs odd = limbs_bitwise(words, OP_OR, below, one);
    return limbs_mul(words, shifted_right(m, x, 1, count), odd);
  }
  Int factorial = INT_ONE;
  for (int64_t i = 2; i <= degree; i++)
    factorial = int_mul(arena, factorial, int_of(i));
  uint32_t twos = int_trailing_zeros(factorial), wide = count + limbs_for_bits(words, twos);
  Limbs top = residue(m, x, wide), falling = top;
  for (int64_t i = 1; i < degree; i++)
    falling = limbs_mul(words, falling, limbs_sub(words, top, constant(m, i, wide)));
  Limbs halved = {limbs_shift_right(words, falling, twos, UNSIGNED).at, count};
  Int inverse = int_inverse(arena, int_floordiv(arena, factorial, int_pow2(arena, twos)),
                            int_pow2(arena, count * words->width));
  return limbs_mul(words, halved, limbs_constant(words, inverse, count));
}

// max(e, 0) in full, which is below 2^`*bits`.
static Limbs natural(Machine *m, Expr e, uint32_t *bits) {
  *bits = bits_of(m, (Interval){INT_ZERO, range_of(m, e).high});
  Limbs x = residue(m, e, limbs_of_bits(m, *bits));
  return zero_unless(m, is_at_least(m, e, 0), x);
}

// By repeated squaring.
static Limbs power(Machine *m, Expr base, Expr exponent, uint32_t count) {
  Words *words = &m->words;
  Limbs one = constant(m, 1, count), result = one;
  if (count == 1 && expr_is(base, 2))
    return variable_shift(m, OP_SHL, one.at[0], exponent);
  uint32_t bits;
  Limbs times = natural(m, exponent, &bits), square = residue(m, base, count);
  for (uint32_t bit = 0; bit < bits; bit++) {
    result = limbs_mul(words, result,
                       limbs_select(words, limbs_test_bit(words, times, bit), square, one));
    square = limbs_mul(words, square, square);
  }
  return result;
}

// All bits below the highest are set, and counted.
static Limbs binary_logarithm(Machine *m, Expr e, uint32_t count) {
  Words *words = &m->words;
  uint32_t bits;
  Limbs x = natural(m, e, &bits);
  for (uint32_t amount = 1; amount < bits; amount *= 2)
    x = limbs_bitwise(words, OP_OR, x, limbs_shift_right(words, x, amount, UNSIGNED));
  return limbs_popcount(words, limbs_shift_right(words, x, 1, UNSIGNED), count);
}

// Counts the divisions that leave something.
static Limbs logarithm(Machine *m, Expr e, Expr base, uint32_t count) {
  if (expr_is(base, 2))
    return binary_logarithm(m, e, count);
  Words *words = &m->words;
  uint32_t bits, base_bits;
  Limbs x = natural(m, e, &bits), divisor = natural(m, base, &base_bits);
  Limbs total = constant(m, 0, count);
  Int least = int_max(range_of(m, base).low, int_of(2)), most = int_pow2(words->arena, bits);
  while (int_at_most(least, most)) {
    x = limbs_divide(words, x, bits, divisor);
    most = int_floordiv(words->arena, most, least);
    bits = int_bit_length(most);
    Word is_left = word_not(words, limbs_equal(words, x, constant(m, 0, x.count)));
    total =
        limbs_add(words, total,
                  limbs_resize(words, limbs_of_word(words, is_left, UNSIGNED), count, UNSIGNED));
  }
  return zero_unless(m, is_at_least(m, base, 2), total);
}

// From the top, each bit of the root is kept if the square then still fits.
static Limbs square_root(Machine *m, Expr e, uint32_t count) {
  Words *words = &m->words;
  uint32_t bits;
  Limbs x = natural(m, e, &bits), root = constant(m, 0, x.count);
  for (uint32_t bit = (bits + 1) / 2; bit--;) {
    Limbs trial = limbs_bitwise(words, OP_OR, root,
                                limbs_constant(words, int_pow2(words->arena, bit), x.count));
    Word is_over = limbs_less(words, x, limbs_mul(words, trial, trial), UNSIGNED);
    root = limbs_select(words, is_over, root, trial);
  }
  return limbs_resize(words, root, count, UNSIGNED);
}

// x & -x is the lowest set bit, and one less than that has the bits below it.
static Limbs trailing_zeros(Machine *m, Expr e, uint32_t count) {
  Words *words = &m->words;
  Limbs x = residue(m, e, limbs_of_bits(m, magnitude_bits(m, e)));
  Limbs lowest = limbs_bitwise(words, OP_AND, x, limbs_sub(words, constant(m, 0, x.count), x));
  Limbs below = limbs_sub(words, lowest, constant(m, 1, x.count));
  return zero_unless(m, word_not(words, is_zero(m, e)), limbs_popcount(words, below, count));
}

// Euclid's algorithm. Numbers of b bits take fewer than 1.5*b + 2 steps, by Lamé's theorem.
static Limbs common_divisor(Machine *m, Expr first, Expr second, uint32_t count) {
  Words *words = &m->words;
  uint32_t bits = magnitude_bits(m, first), other = magnitude_bits(m, second);
  bits = bits > other ? bits : other;
  Limbs x = limbs_resize(words, magnitude(m, first), limbs_of_bits(m, bits), UNSIGNED);
  Limbs y = limbs_resize(words, magnitude(m, second), x.count, UNSIGNED);
  for (uint32_t step = 0; step < bits + bits / 2 + 2; step++) {
    Word is_done = limbs_equal(words, y, constant(m, 0, y.count));
    Limbs rest = limbs_sub(words, x, limbs_mul(words, limbs_divide(words, x, bits, y), y));
    x = limbs_select(words, is_done, x, y);
    y = limbs_select(words, is_done, y, rest);
  }
  return limbs_resize(words, x, count, UNSIGNED);
}

static Limbs compute(Machine *m, Expr e, uint32_t count) {
  Words *words = &m->words;
  switch (e->kind) {
  case EXPR_SYMBOL:
  case EXPR_ITERATION: {
    Signedness signedness = e->kind == EXPR_SYMBOL ? SIGNED : UNSIGNED;
    return limbs_resize(words, limbs_of_word(words, m->leaf(m, e), signedness), count, signedness);
  }
  case EXPR_ZEXT:
  case EXPR_SEXT:
    return lift(m, e, count);
  case EXPR_SUM:
    return sum(m, e, count);
  case EXPR_FLOORDIV:
    return floor_quotient(m, e->args[0], e->args[1], count);
  case EXPR_MOD:
    return modulo(m, e->args[0], e->args[1], count);
  case EXPR_TRUNCDIV:
    return truncated_quotient(m, e->args[0], e->args[1], count);
  case EXPR_MIN:
  case EXPR_MAX:
    return extremum(m, e, count);
  case EXPR_SELECT:
    return choice(m, truth(m, e->args[0]), e->args[1], e->args[2], count);
  case EXPR_BINOMIAL:
    return binomial(m, e->args[0], int_to_int64(e->args[1]->value), count);
  case EXPR_POW:
    return power(m, e->args[0], e->args[1], count);
  case EXPR_ILOG:
    return logarithm(m, e->args[0], e->args[1], count);
  case EXPR_GCD:
    return common_divisor(m, e->args[0], e->args[1], count);
  case EXPR_ISQRT:
    return square_root(m, e->args[0], count);
  case EXPR_POPCOUNT:
    return limbs_popcount(words, natural(m, e->args[0], &(uint32_t){0}), count);
  case EXPR_CTTZ:
    return trailing_zeros(m, e->args[0], count);
  default:
    return combination(m, e, count);
  }
}

// The low `count` limbs of an unbounded node. One that fits in fewer is computed in those.
static Limbs residue(Machine *m, Expr e, uint32_t count) {
  if (expr_is_const(e))
    return limbs_constant(&m->words, e->value, count);
  Format format = count > 1 ? format_of(m, range_of(m, e)) : (Format){count, UNSIGNED};
  if (format.count < count && format.count != TOO_WIDE)
    return limbs_resize(&m->words, residue(m, e, format.count), count, format.signedness);
  uint64_t key = (uint64_t)e->id << 32 | count;
  Word *limbs = map_get(&m->built, key);
  if (!limbs) {
    limbs = compute(m, e, count).at;
    *map_slot(m->words.arena, &m->built, key) = limbs;
  }
  return (Limbs){limbs, count};
}

Word machine_word(Machine *m, Expr e, uint32_t width) {
  if (e->width)
    return word_resize(&m->words, truth(m, e), width, UNSIGNED);
  return limbs_to_word(&m->words, residue(m, e, limbs_for_bits(&m->words, width)), width);
}
