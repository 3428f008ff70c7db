// A table for things that the input numbers, such as `%12`, `#3` and `!7`. Compilers number them
// densely, so it is an array, with a hash table for numbers that lie far out.
#pragma once

#include "base/map.h"

// A zeroed one is empty. Entries are never 0.
typedef struct {
  uint32_t *dense;
  uint32_t count, capacity;
  Map sparse;
} Numbered;

static inline uint32_t numbered_get(const Numbered *table, uint64_t number) {
  if (number < table->capacity && table->dense[number])
    return table->dense[number];
  return table->sparse.count ? (uint32_t)(uintptr_t)map_get(&table->sparse, number) : 0;
}

static inline void numbered_set(Arena *arena, Numbered *table, uint64_t number, uint32_t entry) {
  enum { SLACK = 256, SPREAD = 8 };
  table->count++;
  if (number >= table->capacity && number < (uint64_t)table->count * SPREAD + SLACK &&
      number < UINT32_MAX / 4) {
    uint32_t capacity = 2 * (uint32_t)number + SLACK;
    uint32_t *dense = arena_array(arena, uint32_t, capacity);
    if (table->capacity)
      memcpy(dense, table->dense, table->capacity * sizeof *dense);
    table->dense = dense;
    table->capacity = capacity;
  }
  if (number < table->capacity)
    table->dense[number] = entry;
  else
    *map_slot(arena, &table->sparse, number) = (void *)(uintptr_t)entry;
}
