#include "tools/scevq/words.h"

#include "tools/cli.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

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

bool words_contain(const Words *words, const char *word) {
  for (size_t i = 0; i < words->count; i++)
    if (!strcmp(words->at[i], word))
      return true;
  return false;
}

void words_free(Words *words) {
  for (size_t i = 0; i < words->count; i++)
    free(words->at[i]);
  free(words->at);
  *words = (Words){0};
}

static const char blanks[] = " \t\r\n";

// Copies the word at `*line` to `word`, and passes it. False if a quote is left open.
static bool unquote_word(const char **line, char *word) {
  const char *at = *line;
  char quote = '\0';
  for (; *at && (quote || !strchr(blanks, *at)); at++) {
    bool escapes = *at == '\\' && at[1] && (!quote || (quote == '"' && strchr("$`\"\\\n", at[1])));
    if (escapes) {
      if (*++at != '\n')
        *word++ = *at;
    } else if (*at == quote) {
      quote = '\0';
    } else if (!quote && strchr("'\"", *at)) {
      quote = *at;
    } else {
      *word++ = *at;
    }
  }
  *word = '\0';
  *line = at;
  return !quote;
}

bool words_split(Words *words, const char *line) {
  char *word = cli_checked(malloc(strlen(line) + 1));
  bool is_closed = true;
  while (*(line += strspn(line, blanks))) {
    if (!strncmp(line, "\\\n", 2)) {
      line += 2;
    } else {
      is_closed = unquote_word(&line, word);
      words_add(words, "%s", word);
    }
  }
  free(word);
  return is_closed;
}

bool matches(const char *word, const char *patterns) {
  char *copy = cli_checked(strdup(patterns)), *rest = copy;
  bool fits = false;
  for (const char *pattern; !fits && (pattern = strsep(&rest, " "));)
    fits = *pattern && !fnmatch(pattern, word, 0);
  free(copy);
  return fits;
}

bool words_match(const Words *words, const char *patterns) {
  for (size_t i = 0; i < words->count; i++)
    if (matches(words->at[i], patterns))
      return true;
  return false;
}

const char *file_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

char *words_add_folder(Words *words, const char *path) {
  return words_add(words, "%.*s.", (int)(file_name(path) - path), path);
}

char *words_add_path(Words *words, const char *directory, const char *path) {
  return *path == '/' ? words_add(words, "%s", path) : words_add(words, "%s/%s", directory, path);
}

char *words_add_real_path(Words *words, const char *directory, const char *path) {
  char *real = realpath(words_add_path(words, directory, path), NULL);
  char **last = &words->at[words->count - 1];
  if (real) {
    free(*last);
    *last = real;
  }
  return *last;
}
