#include "report/baseline.h"

#include "base/escape.h"

#include <jansson.h>

typedef struct {
  Arena *arena;
  Baseline *baseline;
  size_t position; // of the document, since Jansson keeps none for the values in it
} Reading;

static _Noreturn void refuse(const Reading *r, const char *cause) {
  fail(r->arena->failure, FAILURE_INPUT, r->position,
       "this is not the output of 'scevq --cost --json': %s", cause);
}

static Str copy_of(const Reading *r, const json_t *string) {
  return str_copy(r->arena, (Str){json_string_value(string), json_string_length(string)});
}

static void read_function(const Reading *r, Str input, const json_t *function) {
  const json_t *name = json_object_get(function, "name"), *cost = json_object_get(function, "cost");
  const json_t *order = json_object_get(cost, "order");
  if (!json_is_string(name))
    refuse(r, "a function has no 'name'");
  if (!json_is_string(order) && !json_is_null(order))
    refuse(r, "a function has no 'cost' with an 'order'");
  StoredCost stored = {
      input, copy_of(r, name), .order = json_is_string(order) ? copy_of(r, order) : (Str){0},
      .is_conditional = json_is_string(json_object_get(cost, "if")) ||
                        json_array_size(json_object_get(cost, "stable")),
      .is_system = json_is_true(json_object_get(json_object_get(function, "source"), "system"))};
  const json_t *parameters = json_object_get(function, "parameters");
  for (size_t i = 0; i < json_array_size(parameters); i++) {
    if (!json_is_string(json_array_get(parameters, i)))
      refuse(r, "one of the 'parameters' of a function is no string");
    vec_push(r->arena, &stored.parameters, copy_of(r, json_array_get(parameters, i)));
  }
  vec_push(r->arena, &r->baseline->costs, stored);
}

static void read_document(const Reading *r, const json_t *document) {
  json_int_t version = json_integer_value(json_object_get(document, "cost_version"));
  if (version < 1)
    refuse(r, "it has no 'cost_version' that is an integer");
  if (version > BASELINE_VERSION)
    fail(r->arena->failure, FAILURE_INPUT, r->position,
         "this baseline is of version %lld, and this scevq reads none after %d; use a later scevq, "
         "or save the baseline again",
         version, BASELINE_VERSION);
  const json_t *file = json_object_get(document, "file");
  const json_t *functions = json_object_get(document, "functions");
  if (!json_is_string(file) || !json_is_array(functions))
    refuse(r, "it has no 'file' with its 'functions'");
  Str input = copy_of(r, file);
  for (size_t i = 0; i < json_array_size(functions); i++)
    read_function(r, input, json_array_get(functions, i));
}

static size_t after_blanks(Str text, size_t position) {
  while (position < text.length && text.at[position] && strchr(" \t\r\n", text.at[position]))
    position++;
  return position;
}

// The documents need not be one to a line, so a file that was reformatted is read too.
Baseline *baseline_read(BaselineReader *reader, Arena *arena, Str name, Str text) {
  Reading r = {arena, arena_new(arena, Baseline),
               after_blanks(text, text.length - str_without_byte_order_mark(text).length)};
  r.baseline->name = str_copy(arena, name);
  if (str_starts_with(text, "\xFF\xFE") || str_starts_with(text, "\xFE\xFF"))
    fail(arena->failure, FAILURE_INPUT, 0, "this baseline is in UTF-16; save it as UTF-8");
  if (r.position == text.length)
    refuse(&r, "it is empty");
  while (r.position < text.length) {
    json_error_t error;
    reader->document = json_loadb(text.at + r.position, text.length - r.position,
                                  JSON_DISABLE_EOF_CHECK | JSON_ALLOW_NUL, &error);
    if (!reader->document) {
      r.position += (size_t)error.position - (error.position > 0);
      refuse(&r, str_visible(arena, str_from(error.text)).at);
    }
    read_document(&r, reader->document);
    baseline_reader_free(reader);
    r.position = after_blanks(text, r.position + (size_t)error.position);
  }
  return r.baseline;
}

void baseline_reader_free(BaselineReader *reader) {
  json_decref(reader->document);
  reader->document = NULL;
}
