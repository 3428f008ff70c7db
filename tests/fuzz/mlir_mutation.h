// Changes to MLIR text that often leave it valid, and so reach the passes.
#pragma once

#include "base/map.h"

#include <ctype.h>

static size_t draw_below(uint64_t *seed, size_t count) {
  *seed = hash_mix(*seed, 0x5DEECE66D);
  return (size_t)(*seed % count);
}

static bool is_in_token(char c) {
  return isalnum((unsigned char)c) || (c && strchr("%^_.", c));
}

static bool is_joined(Str text, size_t position, bool is_line) {
  char before = text.at[position - 1];
  return is_line ? before != '\n' : is_in_token(before) && is_in_token(text.at[position]);
}

// A token or a line of a text that is not empty.
static Str draw_piece(uint64_t *seed, Str text, bool is_line) {
  size_t start = draw_below(seed, text.length), end = start + 1;
  while (start && is_joined(text, start, is_line))
    start--;
  while (end < text.length && is_joined(text, end, is_line))
    end++;
  return (Str){text.at + start, end - start};
}

static bool start_alike(Str a, Str b) {
  return b.at && (a.at[0] == b.at[0] ||
                  (isdigit((unsigned char)a.at[0]) && isdigit((unsigned char)b.at[0])));
}

// Drops one piece, or replaces it by another, which starts alike if such a one is found soon.
// `result` has room for twice the text. Returns the new length.
static size_t mutate_mlir(uint64_t *seed, Str text, char *result) {
  bool is_line = !draw_below(seed, 4);
  Str old = draw_piece(seed, text, is_line), other = {0};
  if (!is_line && !is_in_token(old.at[0]))
    old = draw_piece(seed, text, false);
  for (size_t tries = draw_below(seed, is_line ? 2 : 100); tries && !start_alike(old, other);
       tries--)
    other = draw_piece(seed, text, is_line);
  size_t before = (size_t)(old.at - text.at), after = text.length - before - old.length;
  memcpy(result, text.at, before);
  memcpy(result + before, other.at ? other.at : "", other.length);
  memcpy(result + before + other.length, old.at + old.length, after);
  return before + other.length + after;
}
