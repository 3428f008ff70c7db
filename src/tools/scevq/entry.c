#include "tools/scevq/entry.h"

#include "tools/cli.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/libiberty.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// As in gcc. It stops a file that names itself.
enum { MAX_RESPONSE_FILES = 2000 };

static void add_argument(Entry *entry, const char *word, unsigned *files_read);

static void read_response_file(Entry *entry, const char *name, unsigned *files_read) {
  const char *path = words_add_path(&entry->strings, entry->directory, name);
  struct stat kind;
  Bytes text;
  if (++*files_read > MAX_RESPONSE_FILES) {
    entry->refusal = "its response files name each other without end";
  } else if (stat(path, &kind) || !S_ISREG(kind.st_mode) || !cli_read_file(path, &text)) {
    entry->refusal = words_add(&entry->strings, "cannot read its response file %s", path);
  } else {
    char **words = buildargv(cli_skip_mark(text.at)); // gcc's own rules, which are not a shell's
    free(text.at);
    for (char **word = words; *word; word++)
      if (**word)
        add_argument(entry, *word, files_read);
    freeargv(words);
  }
}

static void add_argument(Entry *entry, const char *word, unsigned *files_read) {
  if (*word != '@')
    words_add(&entry->arguments, "%s", word);
  else if (!entry->refusal)
    read_response_file(entry, word + 1, files_read);
}

static Words words_of(Entry *entry, const json_t *object) {
  Words words = {0};
  const json_t *list = json_object_get(object, "arguments");
  const char *line = json_string_value(json_object_get(object, "command"));
  for (size_t i = 0; json_is_string(json_array_get(list, i)); i++)
    words_add(&words, "%s", json_string_value(json_array_get(list, i)));
  if (words.count < json_array_size(list))
    entry->refusal = "one of its \"arguments\" is not a string";
  else if (!words.count && line && !words_split(&words, line))
    entry->refusal = "its \"command\" leaves a quote open";
  else if (!words.count)
    entry->refusal = "it has no \"command\" and no \"arguments\"";
  return words;
}

static bool is_assignment(const char *word) {
  return strchr(word, '=') && *word != '-' && strcspn(word, "=") < strcspn(word, "/");
}

static bool is_launcher(const char *word) {
  return matches(file_name(word), "env time ccache sccache buildcache distcc icecc gomacc");
}

void entry_read_command(Entry *entry, const json_t *object) {
  Words words = words_of(entry, object);
  size_t i = 0;
  for (; i < words.count && (is_assignment(words.at[i]) || is_launcher(words.at[i])); i++)
    if (is_assignment(words.at[i]))
      words_add(&entry->environment, "%s", words.at[i]);
  bool is_named = i < words.count && *words.at[i] != '-'; // distcc may be given none
  entry->compiler = is_named ? words_add(&entry->strings, "%s", words.at[i++]) : "cc";
  for (unsigned files_read = 0; i < words.count; i++)
    add_argument(entry, words.at[i], &files_read);
  words_free(&words);
}

void entry_free(Entry *entry) {
  words_free(&entry->environment);
  words_free(&entry->arguments);
  words_free(&entry->strings);
}

// `-x` holds for the files after it.
static const char *language_flag(const Entry *entry) {
  const char *name = "none";
  for (char *const *word = entry->arguments.at; word && *word; word++) {
    if (matches(*word, "-x --language") && word[1])
      name = *++word;
    else if (matches(*word, "-xc* -xf* -xnone -xassembler* -xobjective-*"))
      name = *word + strlen("-x");
    else if (matches(*word, "--language=*"))
      name = strchr(*word, '=') + 1;
    else if (**word != '-' && !strcmp(file_name(*word), file_name(entry->file)))
      break;
  }
  return name;
}

const Language *entry_language(const Entry *entry) {
  const char *name = language_flag(entry);
  if (matches(name, "c c-header cpp-output"))
    return language_named("c");
  if (matches(name, "c++ c++-*"))
    return language_named("c++");
  if (matches(name, "f77* f95*"))
    return language_named("fortran");
  const Language *language = strcmp(name, "none") ? NULL : language_of_path(entry->file);
  bool is_cxx_driver = matches(file_name(entry->compiler), "*++* *cxx CC *[a-z]CC icpx icpc") ||
                       words_match(&entry->arguments, "--driver-mode=g++");
  return is_cxx_driver && language == language_named("c") ? language_named("c++") : language;
}

const char *entry_named_target(Entry *entry) {
  const char *name = file_name(entry->compiler);
  for (const char *dash = name; (dash = strchr(dash, '-')); dash++) {
    if (!matches(dash + 1, "gcc* cc cc[-.]* [gc]++* clang* gfortran* flang*"))
      continue;
    if (matches(name, "c[0-9][0-9]-gcc*"))
      return NULL;
    // One toolchain serves both widths of RISC-V, which -march then tells apart.
    if (matches(name, "riscv-*"))
      return "riscv32-unknown-elf";
    return words_add(&entry->strings, "%.*s", (int)(dash - name), name);
  }
  return NULL;
}
