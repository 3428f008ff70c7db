// The statements are found line by line, without preprocessing. One that is missed leaves a file
// in its place, where flang says which module it lacks.
#include "tools/scevq/modules.h"

#include <ctype.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  Words used;
  bool is_added;
} File;

typedef struct {
  Inputs *inputs;
  const Recipe *recipes;
  File *files;
  json_t *definers; // from a module's name to the index of its file
} Order;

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
    json_object_set_new_nocheck(order->definers, words[1], json_integer((json_int_t)index));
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

static void add(Order *order, size_t index) {
  File *file = &order->files[index];
  if (file->is_added)
    return;
  file->is_added = true;
  for (size_t i = 0; i < file->used.count; i++) {
    const json_t *definer = json_object_get(order->definers, file->used.at[i]);
    if (definer)
      add(order, (size_t)json_integer_value(definer));
  }
  inputs_add_recipe(order->inputs, &order->recipes[index]);
}

void add_in_order_of_modules(Inputs *inputs, const Recipe *recipes, size_t count) {
  Order order = {inputs, recipes, cli_checked(calloc(count + 1, sizeof *order.files)),
                 cli_checked(json_object())};
  for (size_t i = 0; i < count; i++)
    if (recipes[i].language == language_named("fortran"))
      scan(&order, i);
  for (size_t i = 0; i < count; i++)
    add(&order, i);
  for (size_t i = 0; i < count; i++)
    words_free(&order.files[i].used);
  free(order.files);
  json_decref(order.definers);
}
