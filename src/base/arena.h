// Bump allocation. Nothing is freed alone; an arena is reset or freed whole.
#pragma once

#include "base/failure.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef struct ArenaChunk ArenaChunk;

// `(Arena){.failure = f}` is an empty arena. Running out of memory fails through `failure`.
typedef struct Arena {
  char *cursor;
  size_t room;
  ArenaChunk *used, *spare;
  size_t held; // bytes in both
  Failure *failure;
  struct Arena *parent; // if not NULL, it lends the memory, and this arena is never freed
} Arena;

enum { ARENA_ALIGNMENT = 8 };

__attribute__((cold)) void arena_grow(Arena *arena, size_t size);
// Forgets every allocation, and keeps the memory for the next ones.
void arena_reset(Arena *arena);
// The same for the allocations since `mark`, which is an earlier copy of the arena.
void arena_rewind(Arena *arena, const Arena *mark);
void arena_free(Arena *arena);

// `size` bytes with any content.
static inline void *arena_take(Arena *arena, size_t size) {
  size = (size + ARENA_ALIGNMENT - 1) & ~(size_t)(ARENA_ALIGNMENT - 1);
  if (size >= arena->room)
    arena_grow(arena, size);
  void *memory = arena->cursor;
  arena->cursor += size;
  arena->room -= size;
  return memory;
}

static inline void *arena_zeroed(Arena *arena, size_t size) {
  return memset(arena_take(arena, size), 0, size);
}

static inline void *arena_copy(Arena *arena, const void *source, size_t size) {
  void *memory = arena_take(arena, size);
  return size ? memcpy(memory, source, size) : memory;
}

#define arena_new(arena, T) ((T *)arena_zeroed(arena, sizeof(T)))
#define arena_array(arena, T, count) ((T *)arena_zeroed(arena, sizeof(T) * (size_t)(count)))

#define countof(array) (sizeof(array) / sizeof((array)[0]))
