// Tables of shell commands, each with what it must print.
#pragma once

#include "support/support.h"

// The folder has copies of examples/ and of this folder's data/. Standard error is part of what is
// printed. In `printed`, `~` stands for any text within a line.
typedef struct {
  const char *script;
  int status;
  const char *printed;
} Run;

void expect_each_run(const Run *runs, size_t count);
#define expect_runs(...)                                                                           \
  do {                                                                                             \
    static const Run runs[] = {__VA_ARGS__};                                                       \
    expect_each_run(runs, countof(runs));                                                          \
  } while (0)

// Skips the test unless the program is on PATH, with or without a version after its name.
void skip_without(const char *program);
