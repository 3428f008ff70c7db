// A list of strings, such as a command line.
#pragma once

#include <stddef.h>

// A zeroed one is empty. It owns its strings, and ends in NULL once it has any.
typedef struct {
  char **at;
  size_t count;
} Words;

// Returns the list's own copy.
char *words_add(Words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));
void words_add_all(Words *words, const Words *more);
void words_free(Words *words);
