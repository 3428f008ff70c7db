// What stands behind a public module: a text in either language, and what was read from it.
#pragma once

#include "api/context.h"
#include "api/file.h"
#include "ir/ir.h"

struct scev_module {
  scev_context *context;
  scev_module *previous, *next;
  Arena arena;
  Source source;
  File file;
  double read_seconds;
  const struct LlvmModule *llvm; // NULL for MLIR, which has the rest
  Ir *ir;
  Op *root;      // NULL once a pass has failed
  Arena scratch; // for the passes
};

// Like API_GUARD, with positions that refer to the module's text.
#define MODULE_GUARD(module, failed)                                                               \
  API_GUARD((module)->context, failed);                                                            \
  (module)->context->source = (module)->source
