// Open addressing with linear probing, at most half full. A tag of 0 marks a free entry.
#include "base/map.h"

struct StrMapEntry {
  uint64_t tag; // the key's length in the upper half, and its hash, made odd, in the lower
  const char *key;
  void *value;
};

enum { FIRST_CAPACITY = 8 };

static uint32_t capacity_for(uint32_t count) {
  uint32_t capacity = FIRST_CAPACITY;
  while (capacity / 2 < count)
    capacity *= 2;
  return capacity;
}

void map_reserve(Arena *arena, Map *map, uint32_t count) {
  if (count <= map->capacity / 2)
    return;
  Map old = *map;
  uint32_t capacity = capacity_for(count);
  *map = (Map){arena_array(arena, struct MapEntry, capacity), old.count, capacity};
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].tag)
      *map_find(map, old.entries[i].tag) = old.entries[i];
}

void **map_slot(Arena *arena, Map *map, uint64_t key) {
  if (2 * map->count >= map->capacity)
    map_reserve(arena, map, map->count + 1);
  struct MapEntry *entry = map_find(map, key + 1);
  map->count += !entry->tag;
  entry->tag = key + 1;
  return &entry->value;
}

static uint64_t tag_of(Str key) {
  return (uint64_t)key.length << 32 | (uint32_t)str_hash(key) | 1;
}

static inline struct StrMapEntry *find_text(const StrMap *map, uint64_t tag, const char *key) {
  size_t length = tag >> 32;
  for (uint64_t i = tag >> 1;; i++) {
    struct StrMapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->tag || (entry->tag == tag && (!length || !memcmp(entry->key, key, length))))
      return entry;
  }
}

void *strmap_get(const StrMap *map, Str key) {
  return map->count ? find_text(map, tag_of(key), key.at)->value : NULL;
}

static void strmap_reserve(Arena *arena, StrMap *map, uint32_t count) {
  if (count <= map->capacity / 2)
    return;
  StrMap old = *map;
  uint32_t capacity = capacity_for(count);
  *map = (StrMap){arena_array(arena, struct StrMapEntry, capacity), old.count, capacity};
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.entries[i].tag)
      *find_text(map, old.entries[i].tag, old.entries[i].key) = old.entries[i];
}

void **strmap_slot(Arena *arena, StrMap *map, Str key) {
  if (2 * map->count >= map->capacity)
    strmap_reserve(arena, map, map->count + 1);
  uint64_t tag = tag_of(key);
  struct StrMapEntry *entry = find_text(map, tag, key.at);
  if (!entry->tag) {
    *entry = (struct StrMapEntry){tag, key.at, NULL};
    map->count++;
  }
  return &entry->value;
}
