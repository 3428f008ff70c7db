// The libFuzzer target for MLIR.
#include "fuzz/mlir_exercise.h"
#include "fuzz/mlir_mutation.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned number) {
  uint64_t seed = number;
  char *room = size && draw_below(&seed, 4) ? malloc(2 * size) : NULL;
  size_t length = room ? mutate_mlir(&seed, (Str){(const char *)data, size}, room) : 0;
  bool fits = length && length <= most;
  if (fits)
    memcpy(data, room, length);
  free(room);
  return fits ? length : LLVMFuzzerMutate(data, size, most);
}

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
