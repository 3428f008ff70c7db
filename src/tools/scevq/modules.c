// The statements are found line by line, without preprocessing. One that is missed leaves a file
// in its place, where flang says which module it lacks.
#include "tools/scevq/modules.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Words defined, used;
  bool is_added;
} File;

typedef struct {
  Inputs *inputs;
  const Recipe *recipes;
  File *files;
  // From a module's name to the indices of the files that define it, and of the last one added.
  json_t *definers, *writers;
} Order;

static void define(Order *order, size_t index, const char *module) {
  if (words_contain(&order->files[index].defined, module))
    return;
  words_add(&order->files[index].defined, "%s", module);
  if (!json_object_get(order->definers, module))
    json_object_set_new_nocheck(order->definers, module, json_array());
  json_array_append_new(json_object_get(order->definers, module), json_integer((json_int_t)index));
}

static void scan_line(Order *order, size_t index, char *line) {
  for (char *c = line; *c; c++)
    *c = (char)tolower((unsigned char)*c);
  line[strcspn(line, "!;")] = '\0';
  const char *words[3];
  for (size_t i = 0; i < 3; i++)
    words[i] = strtok_r(i ? NULL : line, " \t\r,:()", &line);
  if (!words[0] || !words[1])
    return;
  if (!strcmp(words[0], "module") && !words[2])
    define(order, index, words[1]);
  else if (matches(words[0], "use submodule"))
    words_add(&order->files[index].used, "%s",
              words[2] && !strcmp(words[1], "non_intrinsic") ? words[2] : words[1]);
}

static void scan(Order *order, size_t index) {
  FILE *file = fopen(order->recipes[index].path, "r");
  if (!file)
    return;
  char *line = NULL;
  for (size_t size = 0; getline(&line, &size, file) > 0;) {
    line[strcspn(line, "\n")] = '\0';
    scan_line(order, index, line + (cli_skip_mark(line) - line));
  }
  free(line);
  fclose(file);
}

static bool have_same_flags(const Recipe *a, const Recipe *b) {
  const Words *x = &a->command.words, *y = &b->command.words;
  size_t i = 0;
  while (i < x->count && i < y->count && !strcmp(x->at[i], y->at[i]))
    i++;
  return i == x->count && i == y->count;
}

// Of a module that is built in several ways, a file uses the one that has its own flags. NULL if
// that is not exactly one.
static const json_t *definer_for(const Order *order, size_t user, const char *module) {
  const json_t *all = json_object_get(order->definers, module), *chosen = NULL;
  if (json_array_size(all) == 1)
    return json_array_get(all, 0);
  for (size_t i = 0; i < json_array_size(all); i++) {
    const json_t *definer = json_array_get(all, i);
    if (!have_same_flags(&order->recipes[user], &order->recipes[json_integer_value(definer)]))
      continue;
    if (chosen)
      return NULL;
    chosen = definer;
  }
  return chosen;
}

// All modules go to one directory, where each way of building one replaces the last.
static bool finds_its_modules(const Order *order, size_t index) {
  const File *file = &order->files[index];
  for (char **module = file->used.at; module && *module; module++)
    if (json_array_size(json_object_get(order->definers, *module)) > 1 &&
        !words_contain(&file->defined, *module) &&
        !json_equal(definer_for(order, index, *module), json_object_get(order->writers, *module)))
      return false;
  return true;
}

static void add(Order *order, size_t index) {
  File *file = &order->files[index];
  if (file->is_added)
    return;
  file->is_added = true;
  for (char **module = file->used.at; module && *module; module++) {
    const json_t *definer = definer_for(order, index, *module);
    if (definer)
      add(order, (size_t)json_integer_value(definer));
  }
  Recipe recipe = order->recipes[index];
  if (!recipe.refusal && !finds_its_modules(order, index))
    recipe.refusal = "it uses a module that is built in several ways; give -p a database with one";
  inputs_add_recipe(order->inputs, &recipe);
  for (char **module = file->defined.at; module && *module && !recipe.refusal; module++)
    json_object_set_new_nocheck(order->writers, *module, json_integer((json_int_t)index));
}

void add_in_order_of_modules(Inputs *inputs, const Recipe *recipes, size_t count) {
  Order order = {inputs, recipes, cli_checked(calloc(count + 1, sizeof *order.files)),
                 cli_checked(json_object()), cli_checked(json_object())};
  for (size_t i = 0; i < count; i++)
    if (recipes[i].language == language_named("fortran"))
      scan(&order, i);
  for (size_t i = 0; i < count; i++)
    add(&order, i);
  for (size_t i = 0; i < count; i++) {
    words_free(&order.files[i].defined);
    words_free(&order.files[i].used);
  }
  free(order.files);
  json_decref(order.definers);
  json_decref(order.writers);
}
