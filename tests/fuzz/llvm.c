// The libFuzzer target for LLVM IR.
#include "fuzz/cost_exercise.h"
#include "fuzz/llvm_exercise.h"
#include "fuzz/word_mutation.h"

#include <stdio.h>

// Each input gets one of the formats, and every other one a value and an assumption.
static void report_on(const char *text, size_t size) {
  scev_context *context = scev_context_new();
  if (size % 2) {
    scev_bind(context, "n", scev_expr_int(context, (int64_t)(size % 23)));
    scev_assume(context, scev_expr_parse(context, "m > 0"));
  }
  // SCEV_REPORT_ANNOTATE is left out, since it opens any file that the input names, even a pipe.
  scev_report *report = scev_report_new(context, (scev_report_format)(size % SCEV_REPORT_ANNOTATE),
                                        SCEV_REPORT_EXPLAIN | SCEV_REPORT_VALUES, 1);
  scev_report_require_bound(report, NULL);
  scev_module *module = scev_module_read(context, SCEV_LLVM, "input", text, size);
  const char *fault =
      scev_report_write(report, module) ? cost_fault(context, module, size / 2) : NULL;
  if (fault) {
    fprintf(stderr, "fault: %s\n", fault);
    abort();
  }
  scev_context_free(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Failure failure;
  Arena arena = {.failure = &failure};
  bool is_read = exercise_llvm(&arena, (Str){(const char *)data, size});
  if (!is_read && failure.position != NO_POSITION && failure.position > size)
    abort();
  arena_free(&arena);
  if (is_read)
    report_on((const char *)data, size);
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
