#include "base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct ArenaChunk {
  ArenaChunk *next;
  size_t size;
  char bytes[];
};

enum { FIRST_CHUNK = 1 << 15, LARGEST_CHUNK = 1 << 20 };

static ArenaChunk *take_spare(Arena *arena, size_t size) {
  for (ArenaChunk **link = &arena->spare; *link; link = &(*link)->next) {
    ArenaChunk *chunk = *link;
    if (chunk->size > size) {
      *link = chunk->next;
      return chunk;
    }
  }
  return NULL;
}

// An arena that has come to the largest chunks will fill the next one too, and one call for all its
// pages costs less than a fault for each.
static void bring_in(ArenaChunk *chunk) {
#ifdef MADV_POPULATE_WRITE
  size_t page = (size_t)getpagesize(), skipped = -(uintptr_t)chunk & (page - 1);
  madvise((char *)chunk + skipped, (chunk->size - skipped) & -page, MADV_POPULATE_WRITE);
#else
  (void)chunk;
#endif
}

static ArenaChunk *new_chunk(Arena *arena, size_t size) {
  size_t usual = arena->used ? 2 * arena->used->size : FIRST_CHUNK;
  if (usual > LARGEST_CHUNK)
    usual = LARGEST_CHUNK;
  size_t capacity = size < usual ? usual : size + ARENA_ALIGNMENT;
  ArenaChunk *chunk = size < PTRDIFF_MAX ? malloc(sizeof *chunk + capacity) : NULL;
  if (!chunk)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  chunk->size = capacity;
  if (capacity == LARGEST_CHUNK)
    bring_in(chunk);
  return chunk;
}

void arena_grow(Arena *arena, size_t size) {
  ArenaChunk *chunk = take_spare(arena, size);
  if (!chunk)
    chunk = new_chunk(arena, size);
  chunk->next = arena->used;
  arena->used = chunk;
  arena->cursor = chunk->bytes;
  arena->room = chunk->size;
}

void arena_reset(Arena *arena) {
  while (arena->used) {
    ArenaChunk *chunk = arena->used;
    arena->used = chunk->next;
    chunk->next = arena->spare;
    arena->spare = chunk;
  }
  arena->cursor = NULL;
  arena->room = 0;
}

void arena_free(Arena *arena) {
  arena_reset(arena);
  while (arena->spare) {
    ArenaChunk *chunk = arena->spare;
    arena->spare = chunk->next;
    free(chunk);
  }
}
