#include "tools/scevq/project.h"

#define HAVE_DECL_BASENAME 1
#include <jansson.h>
#include <libiberty/libiberty.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// A project's flags may be those of another compiler, and may write files. Only those that change
// what the source means are kept. Those of the first list take a value, joined or as the next word.
static const char *const flags_with_values[] = {
    "-I",       "-D",        "-U",        "-isystem", "-iquote", "-idirafter", "-include",
    "-imacros", "-isysroot", "--sysroot", "-target",  "-x",      NULL};
static const char *const flag_prefixes[] = {"-std=",
                                            "-stdlib=",
                                            "--target=",
                                            "-nostdinc",
                                            "-ansi",
                                            "-pthread",
                                            "-m32",
                                            "-m64",
                                            "-march=",
                                            "-mavx",
                                            "-msse",
                                            "-mssse",
                                            "-mfma",
                                            "-mbmi",
                                            "-fwrapv",
                                            "-fno-strict-overflow",
                                            "-fsigned-char",
                                            "-funsigned-char",
                                            "-fshort-",
                                            "-fno-strict-aliasing",
                                            "-ffreestanding",
                                            "-fno-builtin",
                                            "-fexceptions",
                                            "-fno-exceptions",
                                            "-fno-rtti",
                                            "-fms-extensions",
                                            "-ffinite-loops",
                                            "-fno-finite-loops",
                                            "-ffast-math",
                                            "-fPIC",
                                            "-fpic",
                                            "-fno-delete-null-pointer-checks",
                                            "-fdefault-",
                                            "-ffixed-form",
                                            "-ffree-form",
                                            "-cpp",
                                            NULL};

static const char *prefix_in(const char *const *prefixes, const char *word) {
  while (*prefixes && strncmp(word, *prefixes, strlen(*prefixes)))
    prefixes++;
  return *prefixes;
}

static void keep_flags(char *const *command, Words *kept) {
  for (char *const *word = command; word && *word; word++) {
    const char *flag = prefix_in(flags_with_values, *word);
    bool precompiles = !strcmp(*word, "-x") && word[1] && strstr(word[1], "-header");
    if (!strncmp(*word, "-X", 2) || !strcmp(*word, "-include-pch") || precompiles) {
      word += word[1] != NULL; // the next word is for another program, or for another job
    } else if (flag || prefix_in(flag_prefixes, *word)) {
      words_add(kept, "%s", *word);
      if (flag && !strcmp(flag, *word) && word[1])
        words_add(kept, "%s", *++word);
    }
  }
}

static Words flags_of(const json_t *entry) {
  Words listed = {0}, kept = {0};
  const json_t *arguments = json_object_get(entry, "arguments");
  for (size_t i = 0; json_is_string(json_array_get(arguments, i)); i++)
    words_add(&listed, "%s", json_string_value(json_array_get(arguments, i)));
  char **split = buildargv(json_string_value(json_object_get(entry, "command")));
  keep_flags(listed.count ? listed.at : split, &kept);
  freeargv(split);
  words_free(&listed);
  return kept;
}

// The one name of a file, as far as it exists.
static const char *resolved(Words *strings, const char *directory, const char *file) {
  char real[PATH_MAX];
  const char *path = words_add(strings, "%s/%s", *file == '/' ? "" : directory, file);
  return realpath(path, real) ? words_add(strings, "%s", real) : path;
}

typedef struct {
  Inputs *inputs;
  const char *name;
  Words strings;
  json_t *wanted, *taken; // sets of resolved paths
} Database;

static Status add_entry(Database *database, const json_t *entry, size_t index) {
  const char *file = json_string_value(json_object_get(entry, "file"));
  const char *directory = json_string_value(json_object_get(entry, "directory"));
  if (!file || !directory)
    return cli_error(database->name, "entry %zu needs a \"file\" and a \"directory\"", index + 1);
  const char *path = resolved(&database->strings, directory, file);
  bool is_wanted = json_object_size(database->wanted)
                       ? json_object_get(database->wanted, path) != NULL
                       : language_of_path(file) != NULL;
  if (!is_wanted || json_object_get(database->taken, path))
    return STATUS_DONE;
  json_object_set_new_nocheck(database->taken, path, json_true());
  Words flags = flags_of(entry);
  inputs_add(database->inputs, path, directory, &flags);
  words_free(&flags);
  return STATUS_DONE;
}

static Status add_entries(Database *database, const json_t *entries, const Words *files) {
  if (!json_is_array(entries))
    return cli_error(database->name, "expected a list of commands");
  for (size_t i = 0; i < files->count; i++)
    json_object_set_new_nocheck(database->wanted, resolved(&database->strings, ".", files->at[i]),
                                json_true());
  Status status = STATUS_DONE;
  for (size_t i = 0; i < json_array_size(entries); i++)
    status |= add_entry(database, json_array_get(entries, i), i);
  for (size_t i = 0; i < files->count; i++)
    if (!json_object_get(database->taken, resolved(&database->strings, ".", files->at[i])))
      status = cli_error(files->at[i], "%s has no command for it", database->name);
  if (!status && !inputs_count(database->inputs))
    return cli_error(database->name, "it lists no file of C, C++, Fortran or Rust");
  return status;
}

static json_t *load(Database *database) {
  Bytes text;
  if (!cli_read_file(database->name, &text))
    return NULL;
  size_t mark = strncmp(text.at, "\xEF\xBB\xBF", 3) ? 0 : 3;
  json_error_t error;
  json_t *entries = json_loadb(text.at + mark, text.length - mark, 0, &error);
  free(text.at);
  if (!entries)
    cli_error(words_add(&database->strings, "%s:%d:%d", database->name, error.line, error.column),
              "%s", error.text);
  return entries;
}

Status project_add(Inputs *inputs, const char *path, const Words *files) {
  Database database = {inputs, .wanted = cli_checked(json_object()),
                       .taken = cli_checked(json_object())};
  struct stat kind;
  bool is_folder = !stat(path, &kind) && S_ISDIR(kind.st_mode);
  database.name =
      words_add(&database.strings, "%s%s", path, is_folder ? "/compile_commands.json" : "");
  json_t *entries = load(&database);
  Status status = entries ? add_entries(&database, entries, files) : STATUS_FAILED;
  json_decref(entries);
  json_decref(database.wanted);
  json_decref(database.taken);
  words_free(&database.strings);
  return status;
}
