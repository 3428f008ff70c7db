#include "base/vec.h"

static __attribute__((noinline)) void *doubled(Arena *arena, const void *elements,
                                               uint32_t *capacity, size_t element_size) {
  if (*capacity > UINT32_MAX / 2)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  size_t bytes = *capacity * element_size;
  void *grown = memcpy(arena_take(arena, 2 * bytes), elements, bytes);
  *capacity *= 2;
  return grown;
}

void *vec_grown(Arena *arena, const void *elements, uint32_t *capacity, size_t element_size) {
  enum { FIRST_CAPACITY = 4 };
  if (*capacity)
    return doubled(arena, elements, capacity, element_size);
  void *first = arena_take(arena, FIRST_CAPACITY * element_size);
  *capacity = FIRST_CAPACITY;
  return first;
}
