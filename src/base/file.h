// The text of a file, mapped into memory where that is possible.
#pragma once

#include "base/str.h"

// This many NUL bytes follow a text, so that a reader may look ahead without checking for the end.
enum { TEXT_PADDING = 64 };

typedef struct {
  Str text;
  bool is_mapped;
} File;

// Both return 0, or the `errno` of what went wrong. A pipe, too, can be opened.
int file_open(File *file, const char *path);
int file_copy_text(File *file, Str text);
void file_close(File *file);
// Fails with such an error. `path` is NULL if the failure is known to be about that file.
_Noreturn void file_fail(Failure *failure, int error, const char *path);
