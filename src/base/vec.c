#include "base/vec.h"

void *vec_grown(Arena *arena, const void *elements, uint32_t *capacity, size_t element_size) {
  uint32_t old = *capacity;
  if (old > UINT32_MAX / 2)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  uint32_t larger = old ? 2 * old : 4;
  void *grown = arena_take(arena, larger * element_size);
  if (old)
    memcpy(grown, elements, old * element_size);
  *capacity = larger;
  return grown;
}
