// A growing piece of text. `(Text){.arena = a}` is empty.
#pragma once

#include "base/str.h"

typedef struct {
  Arena *arena;
  char *at;
  size_t length, capacity;
} Text;

void text_grow(Text *text, size_t more);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_number(Text *text, uint64_t number);
// What has been written so far, with a NUL after it.
Str text_str(Text *text);

// Makes room for `more` bytes and a NUL, and returns where they go.
static inline char *text_reserve(Text *text, size_t more) {
  if (text->length + more >= text->capacity)
    text_grow(text, more);
  return text->at + text->length;
}

static inline void text_add(Text *text, Str s) {
  if (s.length)
    memcpy(text_reserve(text, s.length), s.at, s.length);
  text->length += s.length;
}

static inline void text_put(Text *text, const char *terminated) {
  text_add(text, str_from(terminated));
}

static inline void text_char(Text *text, char c) {
  *text_reserve(text, 1) = c;
  text->length++;
}
