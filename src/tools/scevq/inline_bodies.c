#include "tools/scevq/inline_bodies.h"

#include <string.h>

// The `@name(` in the next line that has this start; or NULL.
static const char *next_function(const char *at, const char *line_start) {
  at = strstr(at, line_start);
  return at ? strchr(at, '@') : NULL;
}

bool may_lack_inline_body(const char *ir) {
  for (const char *name = ir; (name = next_function(name, "\ndeclare "));)
    if (strncmp(name, "@llvm.", strlen("@llvm.")))
      return true;
  return false;
}

bool adds_inline_body(const char *first, const char *second) {
  Words bodies = {0};
  for (const char *name = second; (name = next_function(name, "\ndefine available_externally "));)
    words_add(&bodies, "%.*s", (int)strcspn(name, "(") + 1, name);
  bool is_found = false;
  for (const char *name = first; bodies.count && (name = next_function(name, "\ndeclare "));)
    for (size_t i = 0; i < bodies.count; i++)
      is_found |= !strncmp(name, bodies.at[i], strlen(bodies.at[i]));
  words_free(&bodies);
  return is_found;
}

void mark_unoptimized(char *second) {
  static const char said[] = "isOptimized: true", meant[] = "isOptimized:false";
  char *unit = strstr(second, "= distinct !DICompileUnit(");
  char *field = unit ? strstr(unit, said) : NULL;
  if (field)
    memcpy(field, meant, sizeof meant - 1);
}

// The source is to be preprocessed as it was the first time, and to give much the same code.
void add_inline_flags(Words *command, const Words *projects, const Words *users) {
  bool optimizes = false;
  for (size_t i = 0; i < users->count; i++)
    if (!strncmp(users->at[i], "-O", strlen("-O")))
      optimizes = strcmp(users->at[i], "-O0");
  if (!optimizes)
    words_split(command, "-U__OPTIMIZE__ -D__NO_INLINE__");
  words_add_all(command, projects);
  words_add_all(command, users);
  if (!optimizes)
    words_split(command, "-O1 -fno-strict-aliasing");
  words_split(command, "-Xclang -disable-llvm-passes -Xclang -disable-lifetime-markers");
}
