// Hash tables in an arena. A zeroed one is empty, and an absent key reads as NULL.
#pragma once

#include "base/str.h"

typedef struct {
  struct MapEntry *entries;
  uint32_t count, capacity;
} Map;

// Keys are any number but UINT64_MAX: an id, a pair of ids, an address.
void *map_get(const Map *map, uint64_t key);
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
void strmap_reserve(Arena *arena, StrMap *map, uint32_t count);

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 32);
}
