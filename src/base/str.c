#include "base/str.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t str_hash(Str s) {
  return XXH3_64bits(s.at, s.length);
}

Str str_copy(Arena *arena, Str s) {
  char *copy = arena_take(arena, s.length + 1);
  copy[s.length] = '\0';
  if (s.length)
    memcpy(copy, s.at, s.length);
  return (Str){copy, s.length};
}

Str str_without_byte_order_mark(Str s) {
  return str_starts_with(s, "\xEF\xBB\xBF") ? (Str){s.at + 3, s.length - 3} : s;
}

LineColumn str_locate(Str text, size_t position) {
  LineColumn place = {1, 1};
  for (size_t i = 0; i < position && i < text.length; i++)
    place = text.at[i] == '\n' ? (LineColumn){place.line + 1, 1}
                               : (LineColumn){place.line, place.column + 1};
  return place;
}

bool str_contains(Str s, const char *part) {
  for (size_t i = 0; i < s.length; i++)
    if (s.at[i] == part[0] && str_starts_with((Str){s.at + i, s.length - i}, part))
      return true;
  return false;
}
