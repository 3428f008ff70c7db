#include "apint/bits.h"
#include "apint/range.h"
#include "support/support.h"

enum { MODULUS = 16 };

static WrappedRange numbered_range(int number) {
  return (WrappedRange){int_of(number % MODULUS), int_of(number / MODULUS)};
}

static bool has(int number, int64_t x) {
  return ((x - number % MODULUS) & (MODULUS - 1)) <= number / MODULUS;
}

Test(wrapped_range, a_meet_holds_what_both_hold) {
  TEST_ARENA(arena);
  for (int a = 0; a < MODULUS * MODULUS; a++)
    for (int b = 0; b < MODULUS * MODULUS; b++) {
      WrappedRange meet;
      bool meets =
          wrapped_meet(arena, numbered_range(a), numbered_range(b), int_of(MODULUS), &meet);
      bool shares = false;
      for (int x = 0; x < MODULUS; x++) {
        shares |= has(a, x) && has(b, x);
        require(!has(a, x) || !has(b, x) ||
                    (meets && wrapped_contains(arena, meet, int_of(MODULUS), int_of(x))),
                "%d %d %d", a, b, x);
      }
      require(meets == shares, "%d %d", a, b);
      require(!meets || int_to_int64(meet.span) <= (a < b ? a : b) / MODULUS, "%d %d", a, b);
    }
}

Test(wrapped_range, clipping_is_exact) {
  TEST_ARENA(arena);
  for (int a = 0; a < MODULUS * MODULUS; a++)
    for (int low = -8; low < 16; low++)
      for (int high = low; high < 24; high++) {
        int first = low, last = high;
        while (!has(a, first))
          first++;
        while (!has(a, last))
          last--;
        Interval clipped = wrapped_clip(arena, numbered_range(a), int_of(MODULUS),
                                        (Interval){int_of(low), int_of(high)});
        require(int_is(clipped.low, first) && int_is(clipped.high, last), "%d %d %d", a, low, high);
      }
}

Test(wrapped_range, the_first_hit_is_the_first) {
  TEST_ARENA(arena);
  for (int a = 0; a < MODULUS * MODULUS; a++)
    for (int start = 0; start < MODULUS; start++)
      for (int step = -MODULUS / 2; step < MODULUS / 2; step++) {
        int64_t expected = 0;
        while (expected < MODULUS && !has(a, start + step * expected))
          expected++;
        Int k;
        bool hits = wrapped_first_hit(arena, numbered_range(a), int_of(MODULUS), int_of(start),
                                      int_of(step), &k);
        require(hits ? int_is(k, expected) : expected == MODULUS, "%d %d %d", a, start, step);
      }
}

Test(known_bits, operations_cover_every_result) {
  TEST_ARENA(arena);
  Random random = {1};
  for (int round = 0; round < 30000; round++) {
    uint32_t width = (uint32_t)random_between(&random, 1, round % 2 ? 5 : 300);
    Int values[2];
    KnownBits bits[2];
    for (int i = 0; i < 2; i++) {
      Int divisor = int_of(random_between(&random, 1, 8));
      values[i] = int_mul(arena, divisor,
                          int_wrap(arena, random_bits(&random, arena, width), width, SIGNED));
      Interval range = {int_plus(arena, values[i], random_between(&random, -3, 0)),
                        int_plus(arena, values[i], random_between(&random, 0, 3))};
      bits[i] = bits_of(arena, range, divisor);
    }
    KnownBits known[] = {bits_and(arena, bits[0], bits[1]), bits_or(arena, bits[0], bits[1]),
                         bits_xor(arena, bits[0], bits[1])};
    Int results[] = {int_and(arena, values[0], values[1]), int_or(arena, values[0], values[1]),
                     int_xor(arena, values[0], values[1])};
    for (int i = 0; i < 3; i++)
      require(int_equal(int_and(arena, results[i], known[i].certain), known[i].certain) &&
                  int_equal(int_and(arena, results[i], known[i].possible), results[i]) &&
                  interval_contains(bits_range(known[i]), results[i]),
              "round %d", round);
    arena_reset(arena);
  }
}
