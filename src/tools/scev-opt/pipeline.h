// The passes that a command line asks for.
#pragma once

#include "tools/cli.h"

// Each is spelled as `scev_module_run_pass` takes it. All the memory is from malloc.
typedef struct {
  char **passes;
  size_t count;
  bool verifies_each;
} Pipeline;

// For the flag `--name=options`; `options` may be NULL.
void pipeline_add_pass(Pipeline *pipeline, const char *name, const char *options);
// For `--pass-pipeline=builtin.module(func.func(cse), ...)`. Reports bad usage.
Status pipeline_add_text(Pipeline *pipeline, const char *text);
bool pipeline_run(const Pipeline *pipeline, scev_module *module);
void pipeline_free(Pipeline *pipeline);
