#include "base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#ifndef MADV_POPULATE_WRITE // both are hints of Linux
#define MADV_POPULATE_WRITE MADV_NORMAL
#define MADV_HUGEPAGE MADV_NORMAL
#endif

struct ArenaChunk {
  ArenaChunk *next;
  size_t size;
  char bytes[];
};

enum { SMALL_CHUNK = 1 << 16, LARGE_CHUNK = 1 << 18, HUGE_PAGE = 1 << 21 };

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

// A large chunk gets all its pages in one call, unless it is for a single allocation, which may
// stay untouched.
static void *from_system(size_t bytes, size_t unit) {
  void *memory = aligned_alloc(unit == HUGE_PAGE ? HUGE_PAGE : (size_t)getpagesize(), bytes);
  if (memory && (unit == HUGE_PAGE || bytes == LARGE_CHUNK))
    madvise(memory, bytes, unit == HUGE_PAGE ? MADV_HUGEPAGE : MADV_POPULATE_WRITE);
  return memory;
}

// A huge page costs less than two large chunks do, if it was in use a moment ago. A virtual machine
// gives the other free ones back to its host, which makes their first use dear, so few are taken.
static size_t unit_of_growth(const Arena *arena) {
  enum { MOST_IN_HUGE_PAGES = 6 * HUGE_PAGE };
  if (!arena->held || arena->parent)
    return SMALL_CHUNK;
  bool is_large = arena->expects_much || arena->held > 2 * LARGE_CHUNK;
  return is_large && arena->held < MOST_IN_HUGE_PAGES ? HUGE_PAGE : LARGE_CHUNK;
}

static ArenaChunk *new_chunk(Arena *arena, size_t size) {
  size_t unit = unit_of_growth(arena);
  size_t bytes = ((sizeof(ArenaChunk) + size) / unit + 1) * unit;
  ArenaChunk *chunk = NULL;
  if (size < PTRDIFF_MAX)
    chunk = arena->parent ? arena_take(arena->parent, bytes) : from_system(bytes, unit);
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
