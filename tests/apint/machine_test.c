// Machine arithmetic against plain GMP: every pair at small widths, random pairs up to 300 bits.
#include "apint/machine.h"
#include "support/check.h"

static void shift_left(mpz_ptr result, mpz_srcptr x, mpz_srcptr y) {
  mpz_mul_2exp(result, x, mpz_get_ui(y));
}

static void shift_right(mpz_ptr result, mpz_srcptr x, mpz_srcptr y) {
  mpz_fdiv_q_2exp(result, x, mpz_get_ui(y));
}

static void minimum(mpz_ptr result, mpz_srcptr x, mpz_srcptr y) {
  mpz_set(result, mpz_cmp(x, y) < 0 ? x : y);
}

static void maximum(mpz_ptr result, mpz_srcptr x, mpz_srcptr y) {
  mpz_set(result, mpz_cmp(x, y) > 0 ? x : y);
}

// In the order of MachineOperation.
static void (*const reference[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
    mpz_add,    mpz_sub,     mpz_mul, mpz_tdiv_q, mpz_fdiv_q, mpz_cdiv_q, mpz_tdiv_r, mpz_fdiv_r,
    shift_left, shift_right, mpz_and, mpz_ior,    mpz_xor,    minimum,    maximum};

static void wrap(mpz_ptr result, mpz_srcptr x, uint32_t width, Signedness signedness) {
  (signedness == SIGNED && mpz_tstbit(x, width - 1) ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(result, x,
                                                                                         width);
}

static bool is_number(Int ours, mpz_srcptr expected) {
  IntView view;
  return !mpz_cmp(int_view(&view, ours), expected);
}

static void check_pair(Arena *arena, Int a, Int b, uint32_t width, Signedness signedness) {
  IntView view;
  mpz_t x, y, exact, wrapped;
  mpz_inits(x, y, exact, wrapped, NULL);
  wrap(x, int_view(&view, a), width, signedness);
  wrap(y, int_view(&view, b), width, signedness);
  int order = mpz_cmp(x, y);
  check(machine_compare(arena, a, b, width, signedness) == (order > 0) - (order < 0));
  for (MachineOperation operation = MACHINE_ADD; operation <= MACHINE_MAX; operation++) {
    bool is_shift = operation == MACHINE_SHIFT_LEFT || operation == MACHINE_SHIFT_RIGHT;
    bool is_division = operation >= MACHINE_TRUNCDIV && operation <= MACHINE_MOD;
    Int right = is_shift ? int_mod(arena, b, int_of(width)) : b;
    if (is_division && !mpz_sgn(y))
      continue;
    reference[operation](exact, x, is_shift ? int_view(&view, right) : y);
    wrap(wrapped, exact, width, UNSIGNED);
    check(is_number(machine_compute(arena, operation, a, right, width, signedness), wrapped));
    wrap(wrapped, exact, width, signedness);
    check(machine_overflows(arena, operation, a, right, width, signedness) ==
          (mpz_cmp(exact, wrapped) != 0));
  }
  uint32_t other_width = 1 + (uint32_t)(b.low % 300);
  wrap(wrapped, x, other_width, UNSIGNED);
  check(is_number(machine_cast(arena, a, width, other_width, signedness), wrapped));
  mpz_clears(x, y, exact, wrapped, NULL);
}

static void check_single(Arena *arena, Int a, uint32_t width) {
  IntView view;
  mpz_srcptr x = int_view(&view, a);
  uint32_t leading = 0, trailing = 0;
  while (leading < width && !mpz_tstbit(x, width - 1 - leading))
    leading++;
  while (trailing < width && !mpz_tstbit(x, trailing))
    trailing++;
  check(machine_leading_zeros(a, width) == leading);
  check(machine_trailing_zeros(a, width) == trailing);
  if (!trailing) {
    Int inverse = int_inverse(arena, a, int_pow2(arena, width));
    check(int_is(machine_compute(arena, MACHINE_MUL, a, inverse, width, UNSIGNED), 1));
  }
}

static void check_all(Arena *arena, Int a, Int b, uint32_t width) {
  check_single(arena, a, width);
  check_pair(arena, a, b, width, UNSIGNED);
  check_pair(arena, a, b, width, SIGNED);
  arena_reset(arena);
}

Test(machine, agrees_with_gmp_on_every_small_pair) {
  TEST_ARENA(arena);
  for (uint32_t width = 1; width <= 5; width++)
    for (int pair = 0; pair < 1 << 2 * width; pair++)
      check_all(arena, int_of(pair >> width), int_of(pair % (1 << width)), width);
}

Test(machine, agrees_with_gmp_at_widths_up_to_300) {
  TEST_ARENA(arena);
  Random random = {3};
  for (uint32_t width = 1; width <= 300; width++)
    for (int round = 0; round < (width % 64 <= 1 || width % 64 == 63 ? 100 : 8); round++) {
      Int a = random_bits(&random, arena, width);
      check_all(arena, a, random_bits(&random, arena, width), width);
    }
}

Test(machine, saturates_to_the_ends_of_the_type) {
  TEST_ARENA(arena);
  cr_assert(int_is(machine_saturate(arena, int_of(300), 8, UNSIGNED), 255));
  cr_assert(int_is(machine_saturate(arena, int_of(-1), 8, UNSIGNED), 0));
  cr_assert(int_is(machine_saturate(arena, int_of(-1), 8, SIGNED), 255));
  cr_assert(int_is(machine_saturate(arena, INT_INFINITY, 8, SIGNED), 127));
  cr_assert(int_is(machine_saturate(arena, INT_MINUS_INFINITY, 8, SIGNED), 128));
}
