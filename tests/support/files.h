// The input files of tests.
#pragma once

#include "base/str.h"

// All of the file at `path` from the project's root, with a NUL after it.
Str test_read_file(Arena *arena, const char *path);
