#include "base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

struct ArenaChunk {
  ArenaChunk *next;
  size_t size;
  char bytes[];
};

enum { SMALL_CHUNK = 120 << 10, HUGE_PAGE = 2 << 20 };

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

// Clearing one huge page costs no more than the faults of a few dozen small ones.
static void *huge_pages(size_t bytes) {
  void *pages = aligned_alloc(HUGE_PAGE, bytes);
#ifdef MADV_HUGEPAGE
  if (pages)
    madvise(pages, bytes, MADV_HUGEPAGE);
#endif
  return pages;
}

// Only an arena's first chunk is small.
static ArenaChunk *new_chunk(Arena *arena, size_t size) {
  size_t unit = !arena->used && size < SMALL_CHUNK / 2 ? SMALL_CHUNK : HUGE_PAGE;
  size_t bytes = ((sizeof(ArenaChunk) + size) / unit + 1) * unit;
  ArenaChunk *chunk = size > PTRDIFF_MAX  ? NULL
                      : unit == HUGE_PAGE ? huge_pages(bytes)
                                          : malloc(bytes);
  if (!chunk)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  chunk->size = bytes - sizeof *chunk;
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
