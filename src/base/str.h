// Slices of text that somebody else owns, mostly of the input file.
#pragma once

#include "base/vec.h"

typedef struct {
  const char *at;
  size_t length;
} Str;

typedef Vec(Str) StrVec;

#define STR(literal) ((Str){literal, sizeof(literal) - 1})
// For "%.*s".
#define STR_ARG(s) (int)(s).length, ((s).at ? (s).at : "")

static inline Str str_from(const char *terminated) {
  return (Str){terminated, strlen(terminated)};
}

static inline bool str_equal(Str a, Str b) {
  return a.length == b.length && (!a.length || !memcmp(a.at, b.at, a.length));
}

static inline bool str_is(Str s, const char *terminated) {
  return str_equal(s, str_from(terminated));
}

static inline bool str_starts_with(Str s, const char *prefix) {
  size_t length = strlen(prefix);
  return s.length >= length && str_is((Str){s.at, length}, prefix);
}

bool str_contains(Str s, const char *part);
uint64_t str_hash(Str s);
// A copy with a NUL after its last byte.
Str str_copy(Arena *arena, Str s);
Str str_without_byte_order_mark(Str s);

typedef struct {
  uint32_t line, column; // from 1; columns count bytes
} LineColumn;

LineColumn str_locate(Str text, size_t position);
