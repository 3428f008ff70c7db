// Takes any text as far as it will go as MLIR: through the reader, the writer, the analysis, the
// costs and the passes. The fuzzer and the seeded test of mutations share this.
#pragma once

#include "fuzz/cost_exercise.h"

#include <stdio.h>
#include <string.h>

static scev_module *read_mlir(scev_context *context, const char *text, size_t length) {
  return scev_module_read(context, SCEV_MLIR, "input", text, length);
}

// What is written can be read, and is then written the same.
static const char *writing_fault(scev_context *context, scev_module *module, unsigned flags) {
  const char *text = scev_module_write(module, flags);
  if (!text)
    return flags ? NULL : "it cannot be written";
  const char *again = scev_module_write(read_mlir(context, text, strlen(text)), flags);
  if (!again && scev_context_error(context)->kind == SCEV_ERROR_LIMIT)
    return NULL;
  if (again && !strcmp(text, again))
    return NULL;
  fprintf(stderr, "%s\n%s\n", text, again ? again : scev_context_error(context)->message);
  return again ? "it is written differently the second time" : "what is written cannot be read";
}

// A pass may refuse an operation that it cannot lower, or meet a limit.
static const char *pass_fault(scev_context *context, scev_module *module, size_t first_pass) {
  size_t count = 0;
  while (scev_pass_name(count))
    count++;
  for (size_t i = 0; i < count; i++) {
    if (!scev_module_run_pass(module, scev_pass_name((first_pass + i) % count)))
      return NULL;
    if (!scev_module_verify(module))
      return scev_context_error(context)->message;
  }
  return writing_fault(context, module, 0);
}

// Whatever can be written whole can be written a function at a time.
static const char *streaming_fault(scev_context *context, const char *text, size_t length,
                                   bool is_valid) {
  scev_module *module = scev_module_read(context, SCEV_MLIR_STREAMED, "input", text, length);
  bool is_written = scev_module_run_pass(module, "cse") && scev_module_write(module, 0);
  return is_valid && !is_written && scev_context_error(context)->kind != SCEV_ERROR_LIMIT
             ? scev_context_error(context)->message
             : NULL;
}

// NULL unless the library is at fault. Sets `*is_valid` to whether the text could be read.
static const char *exercise_mlir(scev_context *context, const char *text, size_t length,
                                 bool *is_valid) {
  scev_module *module = read_mlir(context, text, length);
  *is_valid = module;
  const char *fault = streaming_fault(context, text, length, module);
  if (!module || fault)
    return fault;
  fault = writing_fault(context, module, 0);
  fault = fault ? fault : writing_fault(context, module, SCEV_WRITE_GENERIC);
  scev_report *report = scev_report_new(context, SCEV_REPORT_TREE, SCEV_REPORT_VALUES, 1);
  if (!fault && !scev_report_write(report, module) &&
      scev_context_error(context)->kind != SCEV_ERROR_LIMIT)
    fault = scev_context_error(context)->message;
  fault = fault ? fault : cost_fault(context, module, length);
  return fault ? fault : pass_fault(context, module, length);
}
