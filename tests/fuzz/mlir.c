// The libFuzzer target for MLIR.
#include "fuzz/mlir_exercise.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  scev_context *context = scev_context_new();
  bool is_valid;
  const char *fault = exercise_mlir(context, size ? (const char *)data : "", size, &is_valid);
  if (fault) {
    fprintf(stderr, "fault: %s\n", fault);
    abort();
  }
  scev_context_free(context);
  return 0;
}
