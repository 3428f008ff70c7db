// Arenas, and the vectors and maps that live in them.
#include "base/map.h"
#include "base/vec.h"
#include "support/check.h"

Test(arena, allocations_are_aligned_and_apart) {
  TEST_ARENA(arena);
  static const size_t sizes[] = {1, 0, 13, 40000, 8, 3000000, 5};
  unsigned char *blocks[countof(sizes)];
  for (size_t i = 0; i < countof(sizes); i++)
    blocks[i] = memset(arena_take(arena, sizes[i]), (int)i, sizes[i]);
  for (size_t i = 0; i < countof(sizes); i++) {
    cr_assert_eq((uintptr_t)blocks[i] % ARENA_ALIGNMENT, 0);
    cr_assert(!sizes[i] || (blocks[i][0] == i && blocks[i][sizes[i] - 1] == i));
  }
  arena_free(arena);
}

Test(arena, memory_is_used_again_after_a_reset) {
  TEST_ARENA(arena);
  char *first = memset(arena_take(arena, 100), 'x', 100);
  arena_reset(arena);
  char *second = arena_zeroed(arena, 100);
  cr_assert_eq(first, second);
  cr_assert_eq(second[99], 0);
}

Test(arena, an_impossible_size_fails) {
  Arena *arena = test_arena_unarmed();
  expect_failure(arena, arena_take(arena, SIZE_MAX - 100));
  cr_assert_eq(arena->failure->kind, FAILURE_MEMORY);
}

Test(vec, keeps_its_elements_as_it_grows) {
  TEST_ARENA(arena);
  Vec(int) numbers = {0};
  int expected = 0;
  vec_each (number, &numbers)
    expected++;
  for (int i = 0; i < 1000; i++)
    vec_push(arena, &numbers, i);
  vec_each (number, &numbers)
    check(*number == expected++);
  cr_assert_eq(vec_pop(&numbers), 999);
  cr_assert_eq(vec_last(&numbers), 998);
}

static Str key_text(Arena *arena, uint64_t key) {
  Text text = {.arena = arena};
  if (key)
    text_number(&text, key);
  return text_str(&text);
}

Test(map, finds_what_was_put_in_and_nothing_else) {
  TEST_ARENA(arena);
  static char targets[2000];
  Map by_number = {0};
  StrMap by_text = {0};
  cr_assert(!map_get(&by_number, 0) && !strmap_get(&by_text, STR("")));
  for (uint64_t step = 0; step < 2 * countof(targets); step += 2) {
    uint64_t i = step % countof(targets);
    *map_slot(arena, &by_number, i << 32) = &targets[i];
    *strmap_slot(arena, &by_text, key_text(arena, i)) = &targets[i];
  }
  cr_assert(by_number.count == 1000 && by_text.count == 1000);
  for (uint64_t i = 0; i < countof(targets); i++) {
    check(map_get(&by_number, i << 32) == (i % 2 ? NULL : &targets[i]));
    check(strmap_get(&by_text, key_text(arena, i)) == (i % 2 ? NULL : &targets[i]));
  }
}

Test(arena, a_child_lives_in_its_parent) {
  enum { SIZE = 100000 };
  TEST_ARENA(arena);
  Arena child = {.failure = arena->failure, .parent = arena};
  char *lent = memset(arena_take(&child, SIZE), 'c', SIZE);
  memset(arena_take(arena, SIZE), 'p', SIZE);
  cr_assert_null(memchr(lent, 'p', SIZE));
  arena_reset(&child);
  cr_assert_eq(arena_take(&child, SIZE), lent);
  arena_free(arena);
}
