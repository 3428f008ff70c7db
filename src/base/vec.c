#include "base/vec.h"

void *vec_grown(Arena *arena, const void *elements, uint32_t *capacity, size_t element_size) {
  enum { FIRST_CAPACITY = 4 };
  if (*capacity > UINT32_MAX / 2)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  uint32_t old = *capacity, doubled = old ? 2 * old : FIRST_CAPACITY;
  void *grown = arena_take(arena, doubled * element_size);
  *capacity = doubled;
  return old ? memcpy(grown, elements, old * element_size) : grown;
}
