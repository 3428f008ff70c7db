// The command line of scevq.
#pragma once

#include "tools/cli.h"
#include "tools/scevq/language.h"

typedef struct {
  scev_report_format format;
  unsigned flags, jobs;
  bool requires_bound;
  const char *limit, *expression, *project, *compiler, *baseline;
  const Language *language; // of every input, if it is given
  Words settings, assumptions, functions, loops, entries, waivers;
  Words files, compiler_flags;
  bool is_answered; // by --help or --version
} Options;

Status options_read(Options *options, int argc, char **argv);
void options_free(Options *options);

// A whole number from 1 up; 0 for any other text.
unsigned positive_number(const char *text);

static inline bool is_one_program(const Options *options) {
  return options->flags & (SCEV_REPORT_PROGRAM | SCEV_REPORT_COST);
}
