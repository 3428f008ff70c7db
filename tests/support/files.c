#include "support/files.h"

#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

Str test_read_file(Arena *arena, const char *path) {
  Text full_path = {.arena = arena};
  text_format(&full_path, "%s/%s", SOURCE_DIR, path);
  FILE *file = fopen(text_str(&full_path).at, "rb");
  char *bytes = NULL;
  ssize_t length = file ? getdelim(&bytes, &(size_t){0}, '\0', file) : -1;
  cr_assert(length > 0 && !fclose(file), "cannot read %s", path);
  Str text = str_copy(arena, (Str){bytes, (size_t)length});
  free(bytes);
  return text;
}
