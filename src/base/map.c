// Open addressing with linear probing, at most half full. A tag of 0 marks a free entry.
#include "base/map.h"

struct MapEntry {
  uint64_t tag; // the key plus one
  void *value;
};

struct StrMapEntry {
  uint64_t tag; // the key's hash, made odd
  Str key;
  void *value;
};

enum { FIRST_CAPACITY = 16 };

static struct MapEntry *find(const Map *map, uint64_t tag) {
  for (uint64_t i = hash_mix(0, tag);; i++) {
    struct MapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (entry->tag == tag || !entry->tag)
      return entry;
  }
}

void *map_get(const Map *map, uint64_t key) {
  return map->count ? find(map, key + 1)->value : NULL;
}

void **map_slot(Arena *arena, Map *map, uint64_t key) {
  if (2 * map->count >= map->capacity) {
    Map old = *map;
    uint32_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    *map = (Map){arena_array(arena, struct MapEntry, capacity), old.count, capacity};
    for (uint32_t i = 0; i < old.capacity; i++)
      if (old.entries[i].tag)
        *find(map, old.entries[i].tag) = old.entries[i];
  }
  struct MapEntry *entry = find(map, key + 1);
  map->count += !entry->tag;
  entry->tag = key + 1;
  return &entry->value;
}

static struct StrMapEntry *find_text(const StrMap *map, uint64_t tag, Str key) {
  for (uint64_t i = tag >> 1;; i++) {
    struct StrMapEntry *entry = &map->entries[i & (map->capacity - 1)];
    if (!entry->tag || (entry->tag == tag && str_equal(entry->key, key)))
      return entry;
  }
}

void *strmap_get(const StrMap *map, Str key) {
  return map->count ? find_text(map, str_hash(key) | 1, key)->value : NULL;
}

void **strmap_slot(Arena *arena, StrMap *map, Str key) {
  if (2 * map->count >= map->capacity) {
    StrMap old = *map;
    uint32_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    *map = (StrMap){arena_array(arena, struct StrMapEntry, capacity), old.count, capacity};
    for (uint32_t i = 0; i < old.capacity; i++)
      if (old.entries[i].tag)
        *find_text(map, old.entries[i].tag, old.entries[i].key) = old.entries[i];
  }
  uint64_t tag = str_hash(key) | 1;
  struct StrMapEntry *entry = find_text(map, tag, key);
  if (!entry->tag) {
    *entry = (struct StrMapEntry){tag, key, NULL};
    map->count++;
  }
  return &entry->value;
}
