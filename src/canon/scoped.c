#include "canon/scoped.h"

enum { FIRST_BUCKET_COUNT = 256 };

static uint32_t *bucket_of(const ScopedTable *table, uint64_t key) {
  return &table->buckets[key & (table->bucket_count - 1)];
}

static void link_entry(ScopedTable *table, uint32_t index) {
  uint32_t *bucket = bucket_of(table, table->entries.at[index].key);
  table->entries.at[index].older = *bucket;
  *bucket = index + 1;
}

void scoped_add(ScopedTable *table, uint64_t key, void *item) {
  if (table->entries.count == table->bucket_count) {
    table->bucket_count = table->bucket_count ? 4 * table->bucket_count : FIRST_BUCKET_COUNT;
    table->buckets = arena_array(table->arena, uint32_t, table->bucket_count);
    for (uint32_t i = 0; i < table->entries.count; i++)
      link_entry(table, i);
  }
  vec_push(table->arena, &table->entries, (ScopedEntry){.key = key, .item = item});
  link_entry(table, table->entries.count - 1);
}

static ScopedEntry *search_from(const ScopedTable *table, uint32_t place, uint64_t key) {
  for (; place; place = table->entries.at[place - 1].older)
    if (table->entries.at[place - 1].key == key)
      return &table->entries.at[place - 1];
  return NULL;
}

ScopedEntry *scoped_find(const ScopedTable *table, uint64_t key) {
  return table->entries.count ? search_from(table, *bucket_of(table, key), key) : NULL;
}

ScopedEntry *scoped_find_older(const ScopedTable *table, const ScopedEntry *entry) {
  return search_from(table, entry->older, entry->key);
}

void scoped_truncate(ScopedTable *table, uint32_t count) {
  while (table->entries.count > count) {
    ScopedEntry entry = vec_pop(&table->entries);
    *bucket_of(table, entry.key) = entry.older;
  }
}
