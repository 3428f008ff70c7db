#include "support/support.h"

#include <math.h>
#include <stdlib.h>

// Criterion runs each test in a process of its own. Its arenas stay on this list to the end.
typedef struct TestArena {
  Arena arena;
  Failure failure;
  struct TestArena *next;
} TestArena;

static TestArena *all_arenas;

Arena *test_arena_unarmed(void) {
  TestArena *made = calloc(1, sizeof *made);
  if (!made)
    abort();
  made->arena.failure = &made->failure;
  made->next = all_arenas;
  all_arenas = made;
  return &made->arena;
}

uint64_t test_rounds(uint64_t usual) {
  const char *effort = getenv("SCEV_TEST_EFFORT");
  return effort ? (uint64_t)ceil((double)usual * strtod(effort, NULL)) : usual;
}

uint64_t random_next(Random *random) {
  uint64_t z = random->state += 0x9E3779B97F4A7C15U;
  z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
  z = (z ^ z >> 27) * 0x94D049BB133111EBU;
  return z ^ z >> 31;
}

int64_t random_between(Random *random, int64_t low, int64_t high) {
  return low + (int64_t)(random_next(random) % (uint64_t)(high - low + 1));
}

Int random_bits(Random *random, Arena *arena, uint32_t width) {
  Int value = INT_ZERO;
  if (random_next(random) % 2) {
    Int edge = int_pow2(arena, (uint32_t)random_between(random, 0, width));
    value = int_plus(arena, edge, random_between(random, -2, 2));
  } else {
    for (uint32_t bits = 0; bits < width; bits += 64)
      value = int_add(arena, int_mul(arena, value, int_pow2(arena, 64)),
                      int_of_unsigned(random_next(random)));
  }
  return int_wrap(arena, random_next(random) % 4 ? value : int_neg(arena, value), width, UNSIGNED);
}

const char *int_text(Arena *arena, Int value) {
  Text text = {.arena = arena};
  int_print(&text, value);
  return text_str(&text).at;
}
