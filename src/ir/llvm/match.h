// Matches pieces of text as compilers print them, without a lexer.
//
// Each function moves `*at` past its piece, or gives false. None crosses a line break, so all are
// safe on a line that starts before the source's `lookahead_end`. A name or a number is only known
// to be whole once what follows it has matched too.
#pragma once

#include "ir/llvm/lexer.h"

static inline bool is_lowercase(char c) {
  return c >= 'a' && c <= 'z';
}

// Compilers take the end of a long chain of tests for cold, and would call `memcmp` there.
ALWAYS_INLINE bool starts_with(const char *at, const char *phrase) {
  size_t length = strlen(phrase);
  if (length > WORD_SIZE)
    return word_at(at) == word_at(phrase) &&
           !memcmp(at + WORD_SIZE, phrase + WORD_SIZE, length - WORD_SIZE);
  uint64_t wanted = 0, mask = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < length; i++) {
    wanted |= (uint64_t)phrase[i] << 8 * i;
    mask |= (uint64_t)0xFF << 8 * i;
  }
  return (word_at(at) & mask) == wanted;
}

ALWAYS_INLINE bool match(const char **at, const char *phrase) {
  if (!starts_with(*at, phrase))
    return false;
  *at += strlen(phrase);
  return true;
}

// Up to seven digits.
ALWAYS_INLINE bool match_number(const char **at, uint64_t *number) {
  int count = scan_digits(*at, number);
  *at += count;
  return count;
}

// A run of the bytes that names are made of.
ALWAYS_INLINE bool match_word(const char **at) {
  const char *start = *at;
  size_t length;
  do {
    length = name_length(chunk_at(*at));
    *at += length;
  } while (length == CHUNK_SIZE);
  return *at != start;
}

// The first of these four bytes, of which one must be a line break.
static inline const char *next_in_line(const char *at, const char bytes[4]) {
  for (;; at += 2 * CHUNK_SIZE) {
    uint32_t bits = chunk_pair_find(at, bytes);
    if (bits)
      return at + __builtin_ctz(bits);
  }
}

static inline const char *after_spaces(const char *at) {
  for (;; at += CHUNK_SIZE) {
    uint32_t others = chunk_bits(chunk_at(at) != ' ');
    if (others)
      return at + __builtin_ctz(others);
  }
}

static inline bool match_string(const char **at) {
  if (!match(at, "\""))
    return false;
  *at = next_in_line(*at, "\"\n\"\n");
  return match(at, "\"");
}

// What follows a sigil, or comes before the colon of a label.
ALWAYS_INLINE bool match_bare_name(const char **at, uint64_t *number) {
  if (is_digit(**at))
    return match_number(at, number);
  *number = NO_NUMBER;
  return match_word(at) || match_string(at);
}

ALWAYS_INLINE bool match_name(const char **at, const char *sigil, int kind, Token *name) {
  const char *start = *at;
  if (!match(at, sigil) || !match_bare_name(at, &name->number))
    return false;
  name->kind = kind;
  name->text = text_between(start, *at);
  return true;
}

ALWAYS_INLINE bool match_local(const char **at, Token *name) {
  return match_name(at, "%", TOKEN_LOCAL, name);
}

ALWAYS_INLINE bool match_global(const char **at, Token *name) {
  return match_name(at, "@", TOKEN_GLOBAL, name);
}

ALWAYS_INLINE bool match_label(const char **at, Token *name) {
  return match_name(at, "", TOKEN_LABEL, name) && match(at, ":");
}

// A bracket and all that it encloses, which holds no comment.
static inline bool match_brackets(const char **at) {
  char open = **at, close = closing_bracket(open);
  if (!close)
    return false;
  size_t depth = 0;
  for (;;) {
    Chunk c = chunk_at(*at);
    uint32_t others = chunk_find(c, "\n\";/");
    uint32_t brackets = chunk_bits((c == (signed char)open) | (c == (signed char)close));
    for (brackets &= (others & -others) - 1; brackets; brackets &= brackets - 1) {
      const char *bracket = *at + __builtin_ctz(brackets);
      depth += *bracket == open ? 1 : -1;
      if (!depth) {
        *at = bracket + 1;
        return true;
      }
    }
    *at += __builtin_ctz(others | 1 << CHUNK_SIZE);
    if (others && !match_string(at))
      return false;
  }
}
