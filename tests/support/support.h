// What every test may want: memory that outlives it, and repeatable random numbers.
#pragma once

#include "apint/int.h"

#include <criterion/criterion.h>

// Declares a new arena. A `fail` through it fails the test, so the declaring function must still
// be running then.
#define TEST_ARENA(name)                                                                           \
  Arena *const name = test_arena_unarmed();                                                        \
  if (setjmp((name)->failure->resume))                                                             \
  cr_assert_fail("at byte %zu: %s", (name)->failure->position, (name)->failure->message)

Arena *test_arena_unarmed(void);

// Runs the statement, which must fail through `arena`; the failure is then in `arena->failure`.
#define expect_failure(arena, statement)                                                           \
  do {                                                                                             \
    if (!setjmp((arena)->failure->resume)) {                                                       \
      statement;                                                                                   \
      cr_assert_fail("no failure: " #statement);                                                   \
    }                                                                                              \
  } while (0)

// Like cr_assert with a message, but quick enough for an inner loop.
#define require(condition, ...)                                                                    \
  do {                                                                                             \
    if (!(condition))                                                                              \
      cr_assert_fail(__VA_ARGS__);                                                                 \
  } while (0)

// How many cases a seeded test tries: `usual`, times the number in SCEV_TEST_EFFORT if that is set.
uint64_t test_rounds(uint64_t usual);

typedef struct {
  uint64_t state; // the seed, at first
} Random;

uint64_t random_next(Random *random);
// Uniform, both ends included.
int64_t random_between(Random *random, int64_t low, int64_t high);
// An unsigned `width`-bit number, often one near a place where bits carry.
Int random_bits(Random *random, Arena *arena, uint32_t width);

const char *int_text(Arena *arena, Int value);
