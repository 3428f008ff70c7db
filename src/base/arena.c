#include "base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

struct ArenaChunk {
  ArenaChunk *next;
  size_t size;
  char bytes[];
};

enum { FIRST_CHUNK = 1 << 15, HUGE_PAGE = 1 << 21 };

// An arena that has outgrown small chunks asks for huge pages: the faults of ordinary ones would
// take a quarter of the time.
static ArenaChunk *allocate(size_t bytes) {
  if (bytes < HUGE_PAGE)
    return malloc(bytes);
  void *memory;
  if (posix_memalign(&memory, HUGE_PAGE, bytes))
    return NULL;
#ifdef MADV_HUGEPAGE
  madvise(memory, bytes, MADV_HUGEPAGE);
#endif
  return memory;
}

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

static ArenaChunk *new_chunk(Arena *arena, size_t size) {
  size_t usual = arena->used ? 2 * arena->used->size : FIRST_CHUNK;
  if (usual >= HUGE_PAGE)
    usual = 2 * (size_t)HUGE_PAGE - sizeof(ArenaChunk);
  size_t capacity = size < usual ? usual : size + ARENA_ALIGNMENT;
  ArenaChunk *chunk = size < PTRDIFF_MAX ? allocate(sizeof *chunk + capacity) : NULL;
  if (!chunk)
    fail(arena->failure, FAILURE_MEMORY, NO_POSITION, "out of memory");
  chunk->size = capacity;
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
