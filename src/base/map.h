// Hash tables in an arena. A zeroed one is empty, and an absent key reads as NULL.
#pragma once

#include "base/str.h"

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 32);
}

struct MapEntry {
  uint64_t tag; // the key plus one
  void *value;
};

typedef struct {
  struct MapEntry *entries;
  uint32_t count, capacity;
} Map;

// The entry with this tag, or else a free one.
static inline struct MapEntry *map_find(const Map *map, uint64_t tag) {
  for (uint64_t i = hash_mix(0, tag);; i++) {
    struct MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (entry->tag == tag || !entry->tag)
      return entry;
  }
}

// Keys are any number but UINT64_MAX: an id, a pair of ids, an address.
static inline void *map_get(const Map *map, uint64_t key) {
  return map->count ? map_find(map, key + 1)->value : NULL;
}

// Where the key's value is kept, valid until the next insertion.
void **map_slot(Arena *arena, Map *map, uint64_t key);
// Makes room for `count` keys at once.
void map_reserve(Arena *arena, Map *map, uint32_t count);

typedef struct {
  struct StrMapEntry *entries;
  uint32_t count, capacity;
} StrMap;

// Keys are shorter than 4 GB, and are not copied.
void *strmap_get(const StrMap *map, Str key);
void **strmap_slot(Arena *arena, StrMap *map, Str key);
