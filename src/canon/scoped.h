// A hash table whose entries leave in the reverse of the order in which they came, as a walk down
// the dominator tree needs. `(ScopedTable){.arena = a}` is empty.
#pragma once

#include "base/vec.h"

typedef struct {
  uint64_t key;
  void *item;
  uint32_t older; // the entry before it in its bucket, counted from 1; or 0
} ScopedEntry;

typedef struct {
  Arena *arena;
  Vec(ScopedEntry) entries;
  uint32_t *buckets; // the newest entry of each, counted from 1; or 0
  uint32_t bucket_count;
} ScopedTable;

// The low bits of `key` choose the bucket. An older entry of the same key stays, behind this one.
void scoped_add(ScopedTable *table, uint64_t key, void *item);
// The newest entry of `key`, or the next one behind `entry`; NULL if there is none.
ScopedEntry *scoped_find(const ScopedTable *table, uint64_t key);
ScopedEntry *scoped_find_older(const ScopedTable *table, const ScopedEntry *entry);
// Keeps the oldest `count` entries.
void scoped_truncate(ScopedTable *table, uint32_t count);
