#include "base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

#ifndef MADV_HUGEPAGE // a hint of Linux
#define MADV_HUGEPAGE MADV_NORMAL
#endif

struct ArenaChunk {
  ArenaChunk *next;
  size_t size;
  char bytes[];
};

enum { SMALL_CHUNK = 1 << 16, HUGE_PAGE = 1 << 21 };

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

static void *huge_pages(size_t bytes) {
  void *memory = aligned_alloc(HUGE_PAGE, bytes);
  if (memory)
    madvise(memory, bytes, MADV_HUGEPAGE);
  return memory;
}

// A huge page takes one fault in place of 512, which saves scevq 8% of its time. Only the first few
// pay: a virtual machine has given the others back to its host, and is slow to get them again.
static ArenaChunk *new_chunk(Arena *arena, size_t size) {
  bool is_large = !arena->parent && arena->held >= 4 * SMALL_CHUNK && arena->held < 6 * HUGE_PAGE;
  size_t unit = is_large ? HUGE_PAGE : SMALL_CHUNK;
  size_t bytes = ((sizeof(ArenaChunk) + size) / unit + 1) * unit;
  ArenaChunk *chunk = NULL;
  if (size < PTRDIFF_MAX)
    chunk =
        arena->parent ? arena_take(arena->parent, bytes) : (is_large ? huge_pages : malloc)(bytes);
  if (!chunk)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  arena->held += bytes;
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

void arena_rewind(Arena *arena, const Arena *mark) {
  while (arena->used != mark->used) {
    ArenaChunk *chunk = arena->used;
    arena->used = chunk->next;
    chunk->next = arena->spare;
    arena->spare = chunk;
  }
  arena->cursor = mark->cursor;
  arena->room = mark->room;
}

void arena_reset(Arena *arena) {
  arena_rewind(arena, &(Arena){0});
}

void arena_free(Arena *arena) {
  arena_reset(arena);
  while (arena->spare) {
    ArenaChunk *chunk = arena->spare;
    arena->spare = chunk->next;
    free(chunk);
  }
  arena->held = 0;
}
