// The passes that a command line asks for, and what it wants to see of them.
#pragma once

#include "tools/cli.h"

// All the memory is from malloc.
typedef struct {
  char *name;
  char *text; // with its anchors and options, as `scev_module_run_pass` takes it
} PipelinePass;

// The passes at which the module is written to standard error.
typedef struct {
  bool all;
  char *names; // with a comma after each; or NULL
} Dumps;

typedef struct {
  PipelinePass *passes;
  size_t count;
  bool verifies_each, is_timed;
  Dumps before, after;
  bool dumps_only_changes; // after a pass
  unsigned write_flags;
} Pipeline;

// For the flag `--name=options`; `options` may be NULL.
void pipeline_add_pass(Pipeline *pipeline, const char *name, const char *options);
// For `--pass-pipeline=builtin.module(func.func(cse), ...)`. Reports bad usage.
Status pipeline_add_text(Pipeline *pipeline, const char *text);
// For `--mlir-print-ir-after=cse,canonicalize`. Reports bad usage.
Status dumps_add(Dumps *dumps, const char *names);
bool pipeline_run(const Pipeline *pipeline, scev_module *module);
void pipeline_free(Pipeline *pipeline);
