#include "tools/scev-opt/pipeline.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

static void add(Pipeline *pipeline, char *pass) {
  pipeline->passes = cli_checked(realloc(pipeline->passes, (pipeline->count + 1) * sizeof pass));
  pipeline->passes[pipeline->count++] = pass;
}

void pipeline_add_pass(Pipeline *pipeline, const char *name, const char *options) {
  options = options ? options : "";
  size_t size = strlen(name) + strlen(options) + sizeof "{}";
  char *pass = cli_checked(malloc(size));
  snprintf(pass, size, options[0] == '{' ? "%s%s" : "%s{%s}", name, options);
  add(pipeline, pass);
}

static const char *after_blanks(const char *at) {
  return at + strspn(at, BLANKS);
}

// Every pass works on each function, so these anchors all come to the same.
static bool is_anchor(const char *name, size_t length) {
  static const char *const anchors[] = {"builtin.module", "func.func", "any"};
  for (size_t i = 0; i < sizeof anchors / sizeof *anchors; i++)
    if (strlen(anchors[i]) == length && !strncmp(name, anchors[i], length))
      return true;
  return false;
}

static Status refuse(const char *expected, const char *at) {
  if (!*at)
    return cli_usage_error("--pass-pipeline: expected %s at its end", expected);
  return cli_usage_error("--pass-pipeline: expected %s at '%.40s'", expected, at);
}

Status pipeline_add_text(Pipeline *pipeline, const char *text) {
  size_t depth = 0;
  for (const char *at = after_blanks(text); *at || depth;) {
    size_t length = strcspn(at, "(){}," BLANKS);
    const char *next = after_blanks(at + length);
    if (*next == '(') {
      if (!is_anchor(at, length))
        return refuse("builtin.module, func.func or any", at);
      depth++;
      at = after_blanks(next + 1);
      continue;
    }
    const char *end = *next == '{' ? strchr(next, '}') : at + length;
    if (!end || (!length && *next != ')'))
      return refuse(end ? "a pass or ')'" : "options that end in '}'", next);
    end += *next == '{';
    if (length)
      add(pipeline, cli_checked(strndup(at, (size_t)(end - at))));
    for (at = after_blanks(end); depth && *at == ')'; depth--)
      at = after_blanks(at + 1);
    if (*at == ',')
      at = after_blanks(at + 1);
    else if (*at || depth)
      return refuse(depth ? "',' or ')'" : "','", at);
  }
  return STATUS_DONE;
}

bool pipeline_run(const Pipeline *pipeline, scev_module *module) {
  for (size_t i = 0; i < pipeline->count; i++)
    if (!scev_module_run_pass(module, pipeline->passes[i]) ||
        (pipeline->verifies_each && !scev_module_verify(module)))
      return false;
  return module;
}

void pipeline_free(Pipeline *pipeline) {
  while (pipeline->count)
    free(pipeline->passes[--pipeline->count]);
  free(pipeline->passes);
}
