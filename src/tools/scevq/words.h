// A list of strings, such as a command line.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A zeroed one is empty. It owns its strings, and ends in NULL once it has any.
typedef struct {
  char **at;
  size_t count;
} Words;

// Returns the list's own copy.
char *words_add(Words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));
void words_add_all(Words *words, const Words *more);
bool words_contain(const Words *words, const char *word);
void words_free(Words *words);

// Adds the words of `line` as a POSIX shell reads its quotes and backslashes. Nothing is expanded.
// False if a quote is left open.
bool words_split(Words *words, const char *line);

// Whether `word` fits one of `patterns`, which are a shell's wildcards with spaces between them.
bool matches(const char *word, const char *patterns);
// The same for any of `words`.
bool words_match(const Words *words, const char *patterns);

// What follows the last slash.
const char *file_name(const char *path);
// Adds the folder in which `path` is.
char *words_add_folder(Words *words, const char *path);
// Adds `path` as seen from `directory`.
char *words_add_path(Words *words, const char *directory, const char *path);
// The same without links, `.` and `..`, if it exists: the one name of that file.
char *words_add_real_path(Words *words, const char *directory, const char *path);
