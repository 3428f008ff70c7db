#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

void text_grow(Text *text, size_t more) {
  size_t capacity = 2 * text->capacity + more + 32;
  char *grown = arena_take(text->arena, capacity);
  if (text->length)
    memcpy(grown, text->at, text->length);
  text->at = grown;
  text->capacity = capacity;
}

void text_format(Text *text, const char *format, ...) {
  va_list measured, written;
  va_start(measured, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  char *end = text_reserve(text, length);
  va_start(written, format);
  vsnprintf(end, length + 1, format, written);
  va_end(written);
  text->length += length;
}

void text_number(Text *text, uint64_t number) {
  if (number < 10) {
    text_char(text, (char)('0' + number));
    return;
  }
  size_t length = 2;
  for (uint64_t rest = number; rest >= 100; rest /= 10)
    length++;
  char *digits = text_reserve(text, length);
  text->length += length;
  for (; length--; number /= 10)
    digits[length] = (char)('0' + number % 10);
}

Str text_str(Text *text) {
  *text_reserve(text, 0) = '\0';
  return (Str){text->at, text->length};
}
