// Searches text for any of a few bytes, sixteen bytes at a time.
#pragma once

#include "base/map.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

enum { CHUNK_SIZE = 16, WORD_SIZE = 8 };

// Comparing a chunk with a byte gives a chunk whose lanes are -1 or 0.
typedef signed char Chunk __attribute__((vector_size(CHUNK_SIZE)));

__attribute__((cold, noinline, unused)) static Chunk chunk_load_last(const char *at,
                                                                     const char *end) {
  Chunk chunk = {0};
  for (int i = 0; i < end - at; i++)
    chunk[i] = (signed char)at[i];
  return chunk;
}

static inline Chunk chunk_at(const char *at) {
  Chunk chunk;
  memcpy(&chunk, at, CHUNK_SIZE);
  return chunk;
}

// What lies at or beyond `end` reads as 0.
static inline Chunk chunk_load(const char *at, const char *end) {
  return end - at >= CHUNK_SIZE ? chunk_at(at) : chunk_load_last(at, end);
}

static inline Str text_between(const char *start, const char *end) {
  return (Str){start, (size_t)(end - start)};
}

// Eight bytes, the first of them lowest.
static inline uint64_t word_at(const char *at) {
  uint64_t word;
  memcpy(&word, at, sizeof word);
  return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

// Reads up to seven digits, and gives how many there are: 0 if there are more. Eight bytes must be
// there.
static inline int scan_digits(const char *at, uint64_t *number) {
  *number = 0;
  for (int count = 0; count < WORD_SIZE; count++) {
    if (at[count] < '0' || at[count] > '9')
      return count;
    *number = *number * 10 + (uint64_t)(at[count] - '0');
  }
  return 0;
}

// Shifting the range to the lowest signed bytes makes it one comparison.
static inline Chunk chunk_between(Chunk c, char first, char last) {
  typedef unsigned char Bytes __attribute__((vector_size(CHUNK_SIZE)));
  return (Chunk)((Bytes)c + (unsigned char)(128 - first)) < (signed char)(last - first - 127);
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

static inline uint32_t chunk_find(Chunk c, const char bytes[4]) {
  return chunk_bits((c == (signed char)bytes[0]) | (c == (signed char)bytes[1]) |
                    (c == (signed char)bytes[2]) | (c == (signed char)bytes[3]));
}

// The same in two chunks.
static inline uint32_t chunk_pair_find(const char *at, const char bytes[4]) {
  uint32_t second = chunk_find(chunk_at(at + CHUNK_SIZE), bytes);
  return chunk_find(chunk_at(at), bytes) | second << CHUNK_SIZE;
}

// The first of these four bytes at or after `at`, or `end`.
static inline const char *scan_for(const char *at, const char *end, const char bytes[4]) {
  for (; end - at >= 2 * CHUNK_SIZE; at += 2 * CHUNK_SIZE) {
    uint32_t bits = chunk_pair_find(at, bytes);
    if (bits)
      return at + __builtin_ctz(bits);
  }
  while (at < end && !memchr(bytes, *at, 4))
    at++;
  return at;
}

// These two take slices at whose every byte, and at whose end, a chunk can be read.

// Its top bits are the good ones.
static inline uint64_t padded_hash(Str s) {
  static const char masks[2 * CHUNK_SIZE] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                             -1, -1, -1, -1, -1, -1, -1, -1};
  uint64_t hash = 0;
  for (; s.length > CHUNK_SIZE; s.at += CHUNK_SIZE, s.length -= CHUNK_SIZE)
    hash = hash_mix(hash_mix(hash, word_at(s.at)), word_at(s.at + WORD_SIZE));
  const char *mask = masks + CHUNK_SIZE - s.length;
  uint64_t first = word_at(s.at) & word_at(mask);
  uint64_t second = word_at(s.at + WORD_SIZE) & word_at(mask + WORD_SIZE);
  return (hash ^ first) * 0x9E3779B97F4A7C15U + second * 0xC2B2AE3D27D4EB4FU;
}

static inline bool padded_equal(Str a, Str b) {
  if (a.length > CHUNK_SIZE)
    return str_equal(a, b);
  size_t alike = (size_t)__builtin_ctz(~chunk_bits(chunk_at(a.at) == chunk_at(b.at)));
  return (a.length == b.length) & (alike >= a.length);
}
