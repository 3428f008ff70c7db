#include "tools/scev-opt/pipeline.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define BLANKS " \t\r\n"

// Appends to a string from malloc, which may be NULL.
static void append(char **string, const char *piece, size_t length) {
  size_t start = *string ? strlen(*string) : 0;
  *string = cli_checked(realloc(*string, start + length + 1));
  memcpy(*string + start, piece, length);
  (*string)[start + length] = '\0';
}

// `anchors` is `a(b(`, and the `length` bytes of `pass` are its name and options.
static void add(Pipeline *pipeline, const char *anchors, const char *pass, size_t length) {
  PipelinePass added = {0};
  append(&added.name, pass, strcspn(pass, "(){}," BLANKS));
  append(&added.text, anchors, strlen(anchors));
  append(&added.text, pass, length);
  for (; (anchors = strchr(anchors, '(')); anchors++)
    append(&added.text, ")", 1);
  pipeline->passes = cli_checked(realloc(pipeline->passes, (pipeline->count + 1) * sizeof added));
  pipeline->passes[pipeline->count++] = added;
}

void pipeline_add_pass(Pipeline *pipeline, const char *name, const char *options) {
  options = options ? options : "";
  size_t size = strlen(name) + strlen(options) + sizeof "{}";
  char *pass = cli_checked(malloc(size));
  snprintf(pass, size, !*options || options[0] == '{' ? "%s%s" : "%s{%s}", name, options);
  add(pipeline, "", pass, strlen(pass));
  free(pass);
}

static const char *after_blanks(const char *at) {
  return at + strspn(at, BLANKS);
}

static Status refuse(const char *expected, const char *at) {
  if (!*at)
    return cli_usage_error("--pass-pipeline: expected %s at its end", expected);
  return cli_usage_error("--pass-pipeline: expected %s at '%.40s'", expected, at);
}

static void drop_last_anchor(char *anchors) {
  anchors[strlen(anchors) - 1] = '\0';
  char *outer = strrchr(anchors, '(');
  *(outer ? outer + 1 : anchors) = '\0';
}

// `anchors` starts empty, and has room for all of the text.
static Status add_nested(Pipeline *pipeline, const char *text, char *anchors) {
  for (const char *at = after_blanks(text); *at || *anchors;) {
    size_t length = strcspn(at, "(){}," BLANKS);
    const char *next = after_blanks(at + length);
    if (*next == '(') {
      sprintf(anchors + strlen(anchors), "%.*s(", (int)length, at);
      at = after_blanks(next + 1);
      continue;
    }
    const char *end = *next == '{' ? strchr(next, '}') : at + length;
    if (!end || (!length && *next != ')'))
      return refuse(end ? "a pass or ')'" : "options that end in '}'", next);
    end += *next == '{';
    if (length)
      add(pipeline, anchors, at, (size_t)(end - at));
    for (at = after_blanks(end); *anchors && *at == ')'; at = after_blanks(at + 1))
      drop_last_anchor(anchors);
    if (*at == ',')
      at = after_blanks(at + 1);
    else if (*at || *anchors)
      return refuse(*anchors ? "',' or ')'" : "','", at);
  }
  return STATUS_DONE;
}

Status pipeline_add_text(Pipeline *pipeline, const char *text) {
  char *anchors = cli_checked(calloc(strlen(text) + 1, 1));
  Status status = add_nested(pipeline, text, anchors);
  free(anchors);
  return status;
}

// Whether `name` is in a list with commas between.
static bool is_listed(const char *name, const char *list) {
  for (size_t length; list && *list; list += length + (list[length] == ',')) {
    length = strcspn(list, ",");
    if (length == strlen(name) && !strncmp(list, name, length))
      return true;
  }
  return false;
}

Status dumps_add(Dumps *dumps, const char *names) {
  for (size_t length; *names; names += length + (names[length] == ',')) {
    length = strcspn(names, ",");
    size_t i = 0;
    while (scev_pass_name(i) &&
           (strlen(scev_pass_name(i)) != length || strncmp(names, scev_pass_name(i), length) != 0))
      i++;
    if (!scev_pass_name(i))
      return cli_usage_error("unknown pass '%.*s'", (int)length, names);
    append(&dumps->names, names, length);
    append(&dumps->names, ",", 1);
  }
  return STATUS_DONE;
}

static void dump(const char *when, const PipelinePass *pass, const char *text) {
  fprintf(stderr, "// -----// IR Dump %s %s //----- //\n", when, pass->name);
  cli_pass_on(text);
}

static bool run_pass(const Pipeline *pipeline, const PipelinePass *pass, scev_module *module) {
  bool dumps_before = pipeline->before.all || is_listed(pass->name, pipeline->before.names);
  bool dumps_after = pipeline->after.all || is_listed(pass->name, pipeline->after.names) ||
                     (pipeline->dumps_only_changes && !pipeline->after.names);
  const char *before = NULL;
  if ((dumps_before || pipeline->dumps_only_changes) &&
      !(before = scev_module_write(module, pipeline->write_flags)))
    return false;
  if (dumps_before)
    dump("Before", pass, before);
  clock_t start = clock();
  if (!scev_module_run_pass(module, pass->text))
    return false;
  if (pipeline->is_timed)
    fprintf(stderr, "%9.4f s  %s\n", (double)(clock() - start) / CLOCKS_PER_SEC, pass->name);
  const char *after = dumps_after ? scev_module_write(module, pipeline->write_flags) : NULL;
  if (after && !(pipeline->dumps_only_changes && !strcmp(before, after)))
    dump("After", pass, after);
  return (after || !dumps_after) && (!pipeline->verifies_each || scev_module_verify(module));
}

bool pipeline_run(const Pipeline *pipeline, scev_module *module) {
  for (size_t i = 0; i < pipeline->count; i++)
    if (!run_pass(pipeline, &pipeline->passes[i], module))
      return false;
  return module;
}

void pipeline_free(Pipeline *pipeline) {
  for (size_t i = 0; i < pipeline->count; i++) {
    free(pipeline->passes[i].name);
    free(pipeline->passes[i].text);
  }
  free(pipeline->passes);
  free(pipeline->before.names);
  free(pipeline->after.names);
}
