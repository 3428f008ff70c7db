// Searches text for any of a few bytes, sixteen bytes at a time.
#pragma once

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { CHUNK_SIZE = 16 };

// Comparing a chunk with a byte gives a chunk whose lanes are -1 or 0.
typedef signed char Chunk __attribute__((vector_size(CHUNK_SIZE)));

// What lies at or beyond `end` reads as 0.
static inline Chunk chunk_load(const char *at, const char *end) {
  Chunk chunk;
  if (__builtin_expect(end - at >= CHUNK_SIZE, 1)) {
    memcpy(&chunk, at, CHUNK_SIZE);
    return chunk;
  }
  char padded[CHUNK_SIZE] = {0};
  for (int i = 0; i < end - at; i++)
    padded[i] = at[i];
  memcpy(&chunk, padded, CHUNK_SIZE);
  return chunk;
}

// Bit i is set if lane i of a comparison is.
static inline uint32_t chunk_bits(Chunk matches) {
#ifdef __SSE2__
  return (uint32_t)_mm_movemask_epi8((__m128i)matches);
#else
  uint32_t bits = 0;
  for (int i = 0; i < CHUNK_SIZE; i++)
    bits |= (uint32_t)(matches[i] & 1) << i;
  return bits;
#endif
}

// The first of these four bytes at or after `at`, or `end`.
static inline const char *scan_for(const char *at, const char *end, const char bytes[4]) {
  for (;; at += CHUNK_SIZE) {
    Chunk c = chunk_load(at, end);
    uint32_t bits = chunk_bits((c == (signed char)bytes[0]) | (c == (signed char)bytes[1]) |
                               (c == (signed char)bytes[2]) | (c == (signed char)bytes[3]));
    if (bits)
      return at + __builtin_ctz(bits);
    if (end - at <= CHUNK_SIZE)
      return end;
  }
}
