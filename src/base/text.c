#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

// Makes room for `more` bytes and a NUL, and returns where they go.
static char *reserve(Text *text, size_t more) {
  if (text->length + more >= text->capacity) {
    size_t capacity = 2 * text->capacity + more + 32;
    char *grown = arena_take(text->arena, capacity);
    if (text->length)
      memcpy(grown, text->at, text->length);
    text->at = grown;
    text->capacity = capacity;
  }
  return text->at + text->length;
}

void text_add(Text *text, Str s) {
  if (s.length)
    memcpy(reserve(text, s.length), s.at, s.length);
  text->length += s.length;
}

void text_format(Text *text, const char *format, ...) {
  va_list measured, written;
  va_start(measured, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  char *end = reserve(text, length);
  va_start(written, format);
  vsnprintf(end, length + 1, format, written);
  va_end(written);
  text->length += length;
}

void text_number(Text *text, uint64_t number) {
  char digits[20];
  size_t first = sizeof digits;
  do
    digits[--first] = (char)('0' + number % 10);
  while (number /= 10);
  text_add(text, (Str){digits + first, sizeof digits - first});
}

Str text_str(Text *text) {
  *reserve(text, 0) = '\0';
  return (Str){text->at, text->length};
}
