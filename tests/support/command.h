// Runs the real commands, as a user does.
#pragma once

#include "base/str.h"

typedef struct {
  int status; // -1 if a signal ended the shell
  const char *out, *err;
} CommandResult;

// Runs a shell script in a new, empty folder that is removed afterwards. The built commands are on
// its PATH, $SOURCE is the project's root, and `input`, which may be NULL, is its standard input.
CommandResult run_command(Arena *arena, const char *script, const char *input);
