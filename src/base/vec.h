// Growable arrays in an arena. A zeroed one is empty. Growing moves the elements.
#pragma once

#include "base/arena.h"

#define Vec(T)                                                                                     \
  struct {                                                                                         \
    T *at;                                                                                         \
    uint32_t count, capacity;                                                                      \
  }

void *vec_grown(Arena *arena, const void *elements, uint32_t *capacity, size_t element_size);

// For one more element.
#define vec_make_room(arena, vec)                                                                  \
  ((vec)->count == (vec)->capacity                                                                 \
       ? (void)((vec)->at = vec_grown(arena, (vec)->at, &(vec)->capacity, sizeof *(vec)->at))      \
       : (void)0)

// `vec` is a pointer, and is evaluated more than once. The element must not push to it.
#define vec_push(arena, vec, ...)                                                                  \
  do {                                                                                             \
    vec_make_room(arena, vec);                                                                     \
    (vec)->at[(vec)->count] = (__VA_ARGS__);                                                       \
    (vec)->count++;                                                                                \
  } while (0)

#define vec_pop(vec) ((vec)->at[--(vec)->count])
#define vec_last(vec) ((vec)->at[(vec)->count - 1])

// Declares `item` as a pointer to each element in turn. The vector must not change meanwhile.
#define vec_each(item, vec)                                                                        \
  for (__typeof__(&*(vec)->at) item = (vec)->at, item##_end = item ? item + (vec)->count : NULL;   \
       item != item##_end; item++)
