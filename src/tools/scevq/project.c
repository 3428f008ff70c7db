#include "tools/scevq/project.h"

#include "tools/scevq/cargo.h"
#include "tools/scevq/modules.h"
#include "tools/scevq/toolchain.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  Inputs *inputs;
  const char *name;
  Words strings;
  json_t *wanted; // from the real path of each file that was named, to whether it has an entry
  json_t *added;  // a set of keys of recipes
  json_t *asked;  // from a key to an index of `toolchains`
  Toolchain *toolchains;
  Recipe *recipes;
  size_t count;
} Database;

// A source that is a link keeps its place, beside which its "headers" are looked for.
static const char *source_path(Words *strings, const char *directory, const char *file) {
  const char *folder = words_add_folder(strings, file);
  return words_add_path(strings, words_add_real_path(strings, directory, folder), file_name(file));
}

// A text that is the same for two lists of lists only if they are.
static const char *key_of(Entry *entry, const Words *const *lists, size_t count) {
  char *text = NULL;
  size_t length = 0;
  FILE *stream = cli_checked(open_memstream(&text, &length));
  for (size_t i = 0; i < count; i++) {
    for (size_t j = 0; j < lists[i]->count; j++)
      fprintf(stream, "%zu %s", strlen(lists[i]->at[j]), lists[i]->at[j]);
    fputc('\n', stream);
  }
  fclose(stream);
  const char *key = words_add(&entry->strings, "%s", (char *)cli_checked(text));
  free(text);
  return key;
}

static const Toolchain *toolchain_for(Database *database, Entry *entry, const Flags *flags,
                                      const Language *language, const char *compiler) {
  Words setting = {0};
  words_add(&setting, "%s", language->name);
  words_add(&setting, "%s", entry->compiler);
  words_add(&setting, "%s", entry->directory);
  const char *key = key_of(
      entry, (const Words *[]){&setting, &entry->environment, &flags->common, &flags->for_build},
      4);
  words_free(&setting);
  if (!json_object_get(database->asked, key)) {
    size_t index = json_object_size(database->asked);
    database->toolchains[index] = toolchain_of(entry, flags, language, compiler);
    json_object_set_new_nocheck(database->asked, key, json_integer((json_int_t)index));
  }
  return &database->toolchains[json_integer_value(json_object_get(database->asked, key))];
}

// The compiler gets a full path, for the sake of reports, but __FILE__ is to be the build's.
static void keep_spelling(Recipe *recipe, const Entry *entry) {
  for (size_t i = 0; i < entry->arguments.count && !strchr(recipe->path, '='); i++) {
    const char *word = entry->arguments.at[i];
    if (*word != '-' && !strcmp(file_name(word), file_name(entry->file)) && *word != '/')
      words_add(&recipe->command.words, "-fmacro-prefix-map=%s=%s", recipe->path, word);
  }
}

static void fill_recipe(Database *database, Entry *entry, Recipe *recipe) {
  const Language *language = recipe->language;
  const char *compiler = inputs_compiler(database->inputs, language);
  Flags flags = flags_of(entry, language);
  if (compiler && !entry->refusal) {
    const Toolchain *toolchain = toolchain_for(database, entry, &flags, language, compiler);
    entry->refusal = toolchain->refusal;
    words_add_all(&recipe->command.words, &toolchain->before);
    words_add_all(&recipe->command.words, &flags.own);
    words_add_all(&recipe->command.words, &toolchain->after);
    words_add_all(&recipe->command.environment, &entry->environment);
    words_add_all(&recipe->system_folders, &toolchain->system_folders);
  }
  if (language->is_clang)
    keep_spelling(recipe, entry);
  // flang looks for modules in its own directory first, and cannot read those of gfortran.
  if (language->needs_order && process_scratch())
    recipe->command.directory = process_scratch();
  flags_free(&flags);
}

// False if an earlier entry builds the same file in the same way.
static bool is_new(Database *database, Entry *entry, const Recipe *recipe) {
  Words setting = {0};
  words_add(&setting, "%s", recipe->path);
  words_add(&setting, "%s", recipe->language ? recipe->language->name : "");
  words_add(&setting, "%s", entry->directory);
  words_add(&setting, "%s", recipe->refusal ? recipe->refusal : "");
  const char *key =
      key_of(entry, (const Words *[]){&setting, &recipe->command.words, &entry->environment}, 3);
  words_free(&setting);
  return !json_object_get(database->added, key) &&
         !json_object_set_new_nocheck(database->added, key, json_true());
}

static void add_recipe(Database *database, Entry *entry, const Language *language) {
  Recipe recipe = {source_path(&database->strings, entry->directory, entry->file), language,
                   .command.directory = entry->directory};
  if (!language && !entry->refusal)
    entry->refusal = "it is not compiled as C, C++, Fortran or Rust";
  if (!entry->refusal && language->compiler && language != language_named("bitcode"))
    fill_recipe(database, entry, &recipe);
  if (entry->refusal)
    recipe.refusal = words_add(&database->strings, "%s", entry->refusal);
  if (is_new(database, entry, &recipe))
    database->recipes[database->count++] = recipe;
  else
    recipe_free(&recipe);
}

// A relative directory is taken from where the database is.
static const char *directory_of(Database *database, const char *directory) {
  const char *home = words_add_folder(&database->strings, database->name);
  return words_add_real_path(&database->strings, home, directory);
}

static Status add_entry(Database *database, const json_t *object, size_t index) {
  const char *file = json_string_value(json_object_get(object, "file"));
  const char *directory = json_string_value(json_object_get(object, "directory"));
  if (!file || !directory)
    return cli_error(database->name, "entry %zu needs a \"file\" and a \"directory\"", index + 1);
  Entry entry = {directory_of(database, directory), .file = file};
  const char *real = words_add_real_path(&database->strings, entry.directory, file);
  bool is_named = json_object_get(database->wanted, real);
  if (is_named)
    json_object_set_new_nocheck(database->wanted, real, json_true());
  else if (json_object_size(database->wanted))
    return STATUS_DONE;
  entry_read_command(&entry, object);
  const Language *language = entry_language(&entry);
  const Language *given = inputs_options(database->inputs)->language;
  // Assembly is passed over, but not a source that is compiled as Objective-C or CUDA.
  if (is_named || language || language_of_path(file))
    add_recipe(database, &entry, given ? given : language);
  entry_free(&entry);
  return STATUS_DONE;
}

static Status add_entries(Database *database, const json_t *entries, const Words *files) {
  if (!json_is_array(entries))
    return cli_error(database->name, "expected a list of commands");
  size_t count = json_array_size(entries);
  database->recipes = cli_checked(calloc(count + 1, sizeof *database->recipes));
  database->toolchains = cli_checked(calloc(count + 1, sizeof *database->toolchains));
  for (size_t i = 0; i < files->count; i++)
    json_object_set_new_nocheck(
        database->wanted, words_add_real_path(&database->strings, ".", files->at[i]), json_false());
  Status status = STATUS_DONE;
  for (size_t i = 0; i < count; i++)
    status |= add_entry(database, json_array_get(entries, i), i);
  for (size_t i = 0; i < files->count; i++) {
    const char *real = words_add_real_path(&database->strings, ".", files->at[i]);
    if (!json_is_true(json_object_get(database->wanted, real)))
      status = cli_error(files->at[i], "%s has no command for it", database->name);
  }
  if (!status && !database->count)
    return cli_error(database->name, "it lists no file of C, C++, Fortran or Rust");
  add_in_order_of_modules(database->inputs, database->recipes, database->count);
  return status;
}

static json_t *load(Database *database) {
  Bytes text;
  if (!cli_read_file(database->name, &text))
    return NULL;
  const char *start = cli_skip_mark(text.at);
  json_error_t error;
  json_t *entries = json_loadb(start, text.length - (size_t)(start - text.at), 0, &error);
  free(text.at);
  if (!entries)
    cli_error(words_add(&database->strings, "%s:%d:%d", database->name, error.line, error.column),
              "%s", error.text);
  return entries;
}

static void database_free(Database *database) {
  for (size_t i = 0; i < database->count; i++)
    recipe_free(&database->recipes[i]);
  for (size_t i = 0; database->toolchains && i < json_object_size(database->asked); i++)
    toolchain_free(&database->toolchains[i]);
  free(database->recipes);
  free(database->toolchains);
  json_decref(database->wanted);
  json_decref(database->added);
  json_decref(database->asked);
  words_free(&database->strings);
}

static Status add_database(Inputs *inputs, const char *name, const Words *files) {
  Database database = {inputs, name, .wanted = cli_checked(json_object()),
                       .added = cli_checked(json_object()), .asked = cli_checked(json_object())};
  json_t *entries = load(&database);
  Status status = entries ? add_entries(&database, entries, files) : STATUS_FAILED;
  json_decref(entries);
  database_free(&database);
  return status;
}

// NULL if the folder has none.
static const char *description_in(Words *strings, const char *path) {
  struct stat kind;
  if (stat(path, &kind) || !S_ISDIR(kind.st_mode))
    return path;
  const char *database = words_add_path(strings, path, "compile_commands.json");
  const char *manifest = words_add_path(strings, path, "Cargo.toml");
  return !access(database, F_OK) ? database : !access(manifest, F_OK) ? manifest : NULL;
}

Status project_add(Inputs *inputs, const char *path, const Words *files) {
  Words strings = {0};
  const char *name = description_in(&strings, path);
  Status status = STATUS_FAILED;
  if (name)
    status =
        (strcmp(file_name(name), "Cargo.toml") ? add_database : cargo_add)(inputs, name, files);
  else
    cli_error(
        path,
        "this folder has no compile_commands.json or Cargo.toml; give -p the build's folder, in "
        "which "
        "'cmake -DCMAKE_EXPORT_COMPILE_COMMANDS=ON', Meson or 'bear -- make' writes the first");
  words_free(&strings);
  return status;
}
