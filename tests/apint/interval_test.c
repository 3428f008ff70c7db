// Intervals against the sets of small integers that they stand for.
#include "apint/interval.h"
#include "support/check.h"

enum { REACH = 3, SIDE = 2 * REACH + 1 };

static Interval point(int64_t x) {
  return (Interval){int_of(x), int_of(x)};
}

static bool is_same(Interval a, Interval b) {
  return int_equal(a.low, b.low) && int_equal(a.high, b.high);
}

static void check_pair(Arena *arena, Interval a, Interval b) {
  Interval sums = {INT_INFINITY, INT_MINUS_INFINITY}, products = sums, common = sums;
  for (int64_t x = int_to_int64(a.low); x <= int_to_int64(a.high); x++)
    for (int64_t y = int_to_int64(b.low); y <= int_to_int64(b.high); y++) {
      sums = interval_hull(sums, point(x + y));
      products = interval_hull(products, point(x * y));
      common = x == y ? interval_hull(common, point(x)) : common;
    }
  check(is_same(interval_add(arena, a, b), sums));
  check(is_same(interval_mul(arena, a, b), products));
  Interval meet = interval_meet(a, b);
  check(interval_is_empty(common) ? interval_is_empty(meet) : is_same(meet, common));
  check(interval_within(a, b) == is_same(common, a));
}

static Interval numbered(int number) {
  return (Interval){int_of(number % SIDE - REACH), int_of(number / SIDE - REACH)};
}

Test(interval, operations_give_the_tightest_result) {
  TEST_ARENA(arena);
  for (int i = 0; i < SIDE * SIDE; i++)
    for (int j = 0; j < SIDE * SIDE; j++)
      if (!interval_is_empty(numbered(i)) && !interval_is_empty(numbered(j)))
        check_pair(arena, numbered(i), numbered(j));
}

Test(interval, infinite_ends_keep_their_signs) {
  TEST_ARENA(arena);
  Interval naturals = {INT_ZERO, INT_INFINITY}, opposites = {INT_MINUS_INFINITY, INT_ZERO};
  cr_assert(is_same(interval_mul(arena, naturals, opposites), opposites));
  cr_assert(is_same(interval_mul(arena, opposites, opposites), naturals));
  cr_assert(is_same(interval_add(arena, naturals, opposites), INTERVAL_ALL));
  cr_assert(is_same(interval_scale(arena, INTERVAL_ALL, INT_ZERO), point(0)));
  cr_assert_not(interval_is_finite(naturals));
}

Test(interval, a_type_holds_what_wrapping_leaves_alone) {
  TEST_ARENA(arena);
  for (uint32_t width = 1; width <= 300; width++)
    for (Signedness signedness = UNSIGNED; signedness <= SIGNED; signedness++) {
      Interval type = interval_of_type(arena, width, signedness);
      check(int_equal(int_wrap(arena, int_plus(arena, type.high, 1), width, signedness), type.low));
      check(
          int_equal(int_wrap(arena, int_plus(arena, type.low, -1), width, signedness), type.high));
    }
}
