// The text of a file.
#pragma once

#include "base/str.h"

// This many NUL bytes follow a text, so that a reader may look ahead without checking for the end.
enum { TEXT_PADDING = 64 };

typedef struct {
  Str text;
} File;

enum { FILE_WAS_CUT = -1 };

// Both return 0, or else FILE_WAS_CUT or an `errno`. A pipe, too, can be opened.
int file_open(File *file, const char *path);
int file_copy_text(File *file, Str text);
void file_close(File *file);
// Fails with such an error. `path` is NULL if the failure is known to be about that file.
_Noreturn void file_fail(Failure *failure, int error, const char *path);

// The text of a file that an input names, with a NUL after it. It is empty if the file cannot be
// read, or is a pipe or a device, which is left alone.
Str file_read_regular(Arena *arena, const char *path);
