// A set of dense ids that is emptied in constant time. `(IdSet){.arena = a}` is empty.
#pragma once

#include "base/vec.h"

typedef struct {
  Arena *arena;
  uint32_t *stamps; // an id is in the set if its stamp is above `emptied`
  uint32_t capacity, emptied;
} IdSet;

static inline bool id_set_has(const IdSet *set, uint32_t id) {
  return id < set->capacity && set->stamps[id] > set->emptied;
}

// Makes room for the ids below `count`.
static inline void id_set_reserve(IdSet *set, uint32_t count) {
  if (count <= set->capacity)
    return;
  uint32_t *stamps = arena_array(set->arena, uint32_t, count + count / 2);
  set->stamps = set->stamps ? memcpy(stamps, set->stamps, set->capacity * sizeof *stamps) : stamps;
  set->capacity = count + count / 2;
}

// Returns whether `id` is new.
static inline bool id_set_add(IdSet *set, uint32_t id) {
  if (id_set_has(set, id))
    return false;
  id_set_reserve(set, id + 1);
  set->stamps[id] = set->emptied + 1;
  return true;
}

// `id` must be in the set.
static inline void id_set_remove(IdSet *set, uint32_t id) {
  set->stamps[id] = 0;
}

static inline void id_set_clear(IdSet *set) {
  set->emptied++;
}
