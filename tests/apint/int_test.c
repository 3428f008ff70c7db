// Unbounded integers against plain GMP, above all where they outgrow their inline form.
#include "base/vec.h"
#include "support/check.h"

#include <stdlib.h>

typedef void GmpBinary(mpz_ptr, mpz_srcptr, mpz_srcptr);

static const struct {
  const char *name;
  Int (*ours)(Arena *, Int, Int);
  GmpBinary *gmp;
  bool divides;
} binary_operations[] = {
    {"add", int_add, mpz_add, false},           {"sub", int_sub, mpz_sub, false},
    {"mul", int_mul, mpz_mul, false},           {"floordiv", int_floordiv, mpz_fdiv_q, true},
    {"ceildiv", int_ceildiv, mpz_cdiv_q, true}, {"truncdiv", int_truncdiv, mpz_tdiv_q, true},
    {"mod", int_mod, mpz_fdiv_r, true},         {"gcd", int_gcd, mpz_gcd, false},
    {"and", int_and, mpz_and, false},           {"or", int_or, mpz_ior, false},
    {"xor", int_xor, mpz_xor, false},
};

// Equal numbers must also be alike in form, which the hash tells.
static bool is_same(Int a, Int b) {
  return int_equal(a, b) && int_hash(a) == int_hash(b);
}

static void check_pair(Arena *arena, Int a, Int b) {
  IntView left, right;
  mpz_srcptr x = int_view(&left, a), y = int_view(&right, b);
  for (size_t i = 0; i < countof(binary_operations); i++) {
    if (binary_operations[i].divides && !mpz_sgn(y))
      continue;
    mpz_t expected;
    mpz_init(expected);
    binary_operations[i].gmp(expected, x, y);
    if (!is_same(binary_operations[i].ours(arena, a, b), int_take(arena, expected)))
      cr_assert_fail("%s of %s and %s", binary_operations[i].name, int_text(arena, a),
                     int_text(arena, b));
  }
  int order = mpz_cmp(x, y);
  check(int_compare(a, b) == (order > 0) - (order < 0));
  check(is_same(int_add_product(arena, a, b, a), int_mul(arena, a, int_plus(arena, b, 1))));
  check(int_divides(arena, b, a) == (mpz_divisible_p(x, y) != 0));
}

static void check_single(Arena *arena, Int a) {
  IntView view;
  mpz_srcptr x = int_view(&view, a);
  char digits[128];
  Int parsed;
  check(!strcmp(int_text(arena, a), mpz_get_str(digits, 10, x)));
  check(int_parse(arena, str_from(digits), &parsed) && is_same(parsed, a));
  check(is_same(int_copy(arena, a), a));
  check(int_fits_int64(a) == (mpz_fits_slong_p(x) != 0));
  check(int_bit_length(a) == (mpz_sgn(x) ? mpz_sizeinbase(x, 2) : 0));
  check(int_trailing_zeros(a) == (mpz_sgn(x) ? mpz_scan1(x, 0) : 0));
  check(int_is_pow2(a) == (mpz_sgn(x) > 0 && mpz_popcount(x) == 1));
  Int magnitude = int_abs(arena, a), root = int_sqrt(arena, magnitude);
  check(int_popcount(a) == mpz_popcount(int_view(&view, magnitude)));
  check(int_at_most(int_pow(arena, root, 2), magnitude));
  check(int_less(magnitude, int_pow(arena, int_plus(arena, root, 1), 2)));
}

// Built by GMP alone: sign * (2^exponent + offset).
static Int near_power(Arena *arena, uint32_t exponent, int offset, int sign) {
  mpz_t number;
  mpz_init(number);
  mpz_setbit(number, exponent);
  (offset < 0 ? mpz_sub_ui : mpz_add_ui)(number, number, (unsigned long)abs(offset));
  mpz_mul_si(number, number, sign);
  return int_take(arena, number);
}

Test(integers, agree_with_gmp_at_every_boundary_of_the_inline_form) {
  TEST_ARENA(arena);
  static const uint32_t exponents[] = {0, 2, 62, 63, 64, 65, 94, 95, 124, 125, 126, 127, 128};
  Vec(Int) values = {0};
  for (size_t i = 0; i < countof(exponents); i++)
    for (int sign = -1; sign <= 1; sign += 2)
      for (int offset = -1; offset <= 1; offset++)
        vec_push(arena, &values, near_power(arena, exponents[i], offset, sign));
  // Below this, the high word would be the mark of an indirect value.
  Int last_inline = int_sub(arena, int_pow2(arena, 64), int_pow2(arena, 127));
  for (int offset = -1; offset <= 1; offset++) {
    vec_push(arena, &values, int_plus(arena, last_inline, offset));
    vec_push(arena, &values, int_sub(arena, int_of(offset), last_inline));
  }
  vec_each (a, &values) {
    check_single(arena, *a);
    vec_each (b, &values)
      check_pair(arena, *a, *b);
  }
}

static Int random_number(Random *random, Arena *arena) {
  uint32_t width = (uint32_t)random_between(random, 1, 300);
  return int_wrap(arena, random_bits(random, arena, width), width, SIGNED);
}

Test(integers, agree_with_gmp_on_random_numbers) {
  TEST_ARENA(arena);
  Random random = {1};
  for (uint64_t round = 0; round < test_rounds(5000); round++) {
    Int a = random_number(&random, arena);
    check_single(arena, a);
    check_pair(arena, a, random_number(&random, arena));
    arena_reset(arena);
  }
}

Test(integers, a_large_logarithm_takes_little_memory) {
  TEST_ARENA(arena);
  Int power = int_pow(arena, int_of(3), 65536);
  cr_expect_eq(int_log(arena, power, int_of(3)), 65536);
  cr_expect_eq(int_log(arena, int_plus(arena, power, -1), int_of(3)), 65535);
  cr_expect_lt(arena->held, 1 << 20);
}

Test(integers, logarithms_and_inverses_meet_their_definitions) {
  TEST_ARENA(arena);
  Random random = {2};
  for (uint64_t round = 0; round < test_rounds(2000); round++) {
    Int a = int_plus(arena, int_abs(arena, random_number(&random, arena)), 2);
    Int base = int_of(random_between(&random, 2, round % 2 ? 9 : 100000));
    uint32_t exponent = int_log(arena, a, base);
    check(int_at_most(int_pow(arena, base, exponent), a));
    check(int_less(a, int_pow(arena, base, exponent + 1)));
    if (int_is(int_gcd(arena, a, base), 1))
      check(int_is(int_mod(arena, int_mul(arena, base, int_inverse(arena, base, a)), a), 1));
  }
  cr_assert(int_is(int_binomial(arena, int_of(10), 3), 120));
  cr_assert(int_is(int_binomial(arena, int_of(-2), 3), -4));
}

Test(integers, division_by_zero_is_total) {
  TEST_ARENA(arena);
  Int dividends[] = {int_of(-7), int_pow2(arena, 200)};
  for (size_t i = 0; i < countof(dividends); i++) {
    cr_assert(int_is(int_floordiv(arena, dividends[i], INT_ZERO), 0));
    cr_assert(int_is(int_ceildiv(arena, dividends[i], INT_ZERO), 0));
    cr_assert(int_equal(int_mod(arena, dividends[i], INT_ZERO), dividends[i]));
  }
}

static void check_with_infinities(Arena *arena, Int a) {
  Int minus_a = int_neg(arena, a);
  check(int_less(a, INT_INFINITY) && int_less(INT_MINUS_INFINITY, minus_a));
  check(is_same(int_sub(arena, INT_INFINITY, a), INT_INFINITY));
  check(is_same(int_sub(arena, a, INT_INFINITY), INT_MINUS_INFINITY));
  check(is_same(int_mul(arena, minus_a, INT_MINUS_INFINITY), INT_INFINITY));
  check(is_same(int_add_product(arena, a, minus_a, INT_INFINITY), INT_MINUS_INFINITY));
  check(is_same(int_add_product(arena, a, minus_a, INT_MINUS_INFINITY), INT_INFINITY));
  check(is_same(int_add_product(arena, a, INT_ZERO, INT_INFINITY), a));
  check(is_same(int_add_product(arena, INT_INFINITY, minus_a, a), INT_INFINITY));
  check(is_same(int_floordiv(arena, INT_INFINITY, minus_a), INT_MINUS_INFINITY));
  check(is_same(int_ceildiv(arena, INT_MINUS_INFINITY, a), INT_MINUS_INFINITY));
  check(int_is(int_mul(arena, INT_ZERO, INT_INFINITY), 0));
  check(!int_is_pow2(INT_INFINITY));
}

Test(integers, infinities_lie_beyond_every_number_and_absorb_it) {
  TEST_ARENA(arena);
  check_with_infinities(arena, INT_ONE);
  check_with_infinities(arena, int_of(3));
  check_with_infinities(arena, int_pow2(arena, 200));
  cr_assert_str_eq(int_text(arena, INT_MINUS_INFINITY), "-infinity");
}

Test(integers, literals_are_decimal_or_hexadecimal_and_nothing_else) {
  TEST_ARENA(arena);
  Int value;
  cr_assert(int_parse(arena, STR("-0xfF"), &value) && int_is(value, -255));
  cr_assert(int_parse(arena, STR("0x10000000000000000"), &value));
  cr_assert(int_equal(value, int_pow2(arena, 64)));
  static const char *const malformed[] = {"", "-", "0x", "12a", "1 2", "+1", "--1", "0xg"};
  for (size_t i = 0; i < countof(malformed); i++)
    cr_assert_not(int_parse(arena, str_from(malformed[i]), &value), "%s", malformed[i]);
}
