// Other programs, run without a shell. However scevq ends, they and their own children end with
// it, and the scratch directory is removed.
#pragma once

#include "tools/cli.h"
#include "tools/scevq/words.h"

#include <sys/types.h>

typedef struct {
  Words words;
  Words environment;     // NAME=VALUE to set a variable, NAME to unset it
  const char *directory; // NULL for our own
} Command;

void command_free(Command *command);

typedef struct {
  pid_t id; // while it runs
  int status;
  FILE *output, *errors;
} Process;

// False, with errno set, if no process could be made. A program that is missing ends with a
// message and a status, as one that fails does.
bool process_start(Process *process, const Command *command, Bytes input);
void process_close(Process *process);

// What a program printed. Neither text is NULL.
typedef struct {
  bool has_succeeded;
  Bytes output, errors;
} Printed;

// Runs a command to its end.
Printed process_run(const Command *command);
void printed_free(Printed *printed);

// A directory for what the programs write. NULL, with errno set, if none could be made.
const char *process_scratch(void);

// Ends those that still run, and removes the scratch directory.
void process_end_all(void);
