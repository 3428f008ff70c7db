// Changes one word of a text. Unlike a change of bytes, that often leaves a program well formed, so
// it reaches what lies behind the reader.
#pragma once

#include "base/map.h"
#include "base/text.h"

#include <ctype.h>

static size_t random_below(uint64_t *seed, size_t end) {
  return hash_mix(hash_mix(1, ++*seed), 1) % end;
}

static bool is_in_word(char c) {
  return !strchr(" \n,()[]<>{}", c);
}

// `text` is not empty, but the word may be.
static Str random_word(uint64_t *seed, Str text) {
  size_t start = random_below(seed, text.length), end = start;
  while (start && is_in_word(text.at[start - 1]))
    start--;
  while (end < text.length && is_in_word(text.at[end]))
    end++;
  return (Str){text.at + start, end - start};
}

// Each line lists words that may stand for one another.
static Str random_relative(uint64_t *seed, Str word) {
  static const char *const families[] = {
      " 0 1 2 3 7 -1 -2 64 127 -128 255 2147483647 -2147483648 9223372036854775807 undef ",
      " add sub mul udiv sdiv urem srem and or xor shl lshr ashr ",
      " eq ne slt sle sgt sge ult ule ugt uge ",
      " nsw nuw ",
      " zext sext ",
      " true false ",
  };
  Str padded = {0};
  for (size_t i = 0; i < countof(families) && word.length; i++)
    for (const char *at = families[i]; at[1]; at = strchr(at + 1, ' '))
      if (str_equal((Str){at + 1, strcspn(at + 1, " ")}, word) ||
          (!i && isdigit((unsigned char)word.at[0])))
        padded = str_from(families[i]);
  return padded.length ? random_word(seed, padded) : padded;
}

// A relative of the word, or else a word of the text that starts as it does.
static Str random_substitute(uint64_t *seed, Str text, Str word) {
  enum { TRIES = 50 };
  Str other = random_relative(seed, word);
  for (int i = 0; i < TRIES && word.length && !other.length; i++) {
    other = random_word(seed, text);
    if (other.length && other.at[0] != word.at[0] && i < TRIES - 1)
      other.length = 0;
  }
  return other;
}

static Str with_word_changed(Arena *arena, uint64_t *seed, Str text) {
  Str word = random_word(seed, text);
  const char *after = word.at + word.length;
  Text result = {.arena = arena};
  text_add(&result, (Str){text.at, (size_t)(word.at - text.at)});
  text_add(&result, random_substitute(seed, text, word));
  text_add(&result, (Str){after, (size_t)(text.at + text.length - after)});
  return text_str(&result);
}
