#include "tools/scevq/words.h"

#include "tools/cli.h"

#include <stdarg.h>
#include <stdlib.h>

char *words_add(Words *words, const char *format, ...) {
  char *word = NULL;
  size_t length = 0;
  FILE *stream = cli_checked(open_memstream(&word, &length));
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stream, format, arguments);
  va_end(arguments);
  fclose(stream);
  words->at = cli_checked(realloc(words->at, (words->count + 2) * sizeof *words->at));
  words->at[words->count + 1] = NULL;
  return words->at[words->count++] = cli_checked(word);
}

void words_add_all(Words *words, const Words *more) {
  for (size_t i = 0; i < more->count; i++)
    words_add(words, "%s", more->at[i]);
}

void words_free(Words *words) {
  for (size_t i = 0; i < words->count; i++)
    free(words->at[i]);
  free(words->at);
  *words = (Words){0};
}
