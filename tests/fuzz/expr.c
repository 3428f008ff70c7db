// The libFuzzer target for formulas, affine maps and sets.
#include "fuzz/expr_exercise.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *input = strndup((const char *)data, size);
  scev_context *context = scev_context_new();
  bool is_valid;
  const char *fault = exercise_expr(context, input, &is_valid);
  if (fault) {
    fprintf(stderr, "fault: %s\n", fault);
    abort();
  }
  scev_context_free(context);
  free(input);
  return 0;
}
