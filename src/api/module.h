// What stands behind a public module: a text in either language, and what was read from it.
#pragma once

#include "api/context.h"
#include "ir/ir.h"

struct scev_module {
  scev_context *context;
  scev_module *previous, *next;
  Arena arena;
  Source source;
  size_t mapped_bytes; // 0 unless the text is a mapped file
  double read_seconds;
  struct LlvmModule *llvm; // one of these two is set
  struct MlirModule *mlir;
};

// Like API_GUARD, with positions that refer to the module's text.
#define MODULE_GUARD(module, failed)                                                               \
  API_GUARD((module)->context, failed);                                                            \
  (module)->context->source = (module)->source
