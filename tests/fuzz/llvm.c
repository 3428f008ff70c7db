// The libFuzzer target for LLVM IR.
#include "fuzz/llvm_exercise.h"
#include "fuzz/word_mutation.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Failure failure;
  Arena arena = {.failure = &failure};
  bool is_read = exercise_llvm(&arena, (Str){(const char *)data, size});
  if (!is_read && failure.position != NO_POSITION && failure.position > size)
    abort();
  arena_free(&arena);
  return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  if (!size || seed % 4 == 0)
    return LLVMFuzzerMutate(data, size, max_size);
  Failure failure;
  Arena arena = {.failure = &failure};
  if (setjmp(failure.resume))
    abort();
  Str text = with_word_changed(&arena, &(uint64_t){seed}, (Str){(const char *)data, size});
  size_t length = text.length < max_size ? text.length : max_size;
  memcpy(data, text.at, length);
  arena_free(&arena);
  return length;
}
