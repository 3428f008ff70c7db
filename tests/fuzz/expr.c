// The libFuzzer target for formulas, affine maps and sets: it reads, simplifies and prints one, and
// checks that the result reads back and has the same value.
#include <scev/scev.h>

#include <stdlib.h>
#include <string.h>

static bool value_of(scev_context *context, const char *text, int64_t *value) {
  return scev_expr_to_int64(scev_expr_simplify(context, scev_expr_parse(context, text)), value);
}

static void check_result(scev_context *context, const char *input, const char *result,
                         size_t seed) {
  static const char *const names[] = {"a", "b", "n", "x", "%5", "loop"};
  if (!scev_calculate(context, result) && scev_context_error(context)->kind == SCEV_ERROR_INPUT)
    abort();
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    int64_t value = (int64_t)((seed + i) * (i + 3) % 13);
    scev_bind(context, names[i], scev_expr_int(context, i < 5 ? value - 6 : value));
  }
  int64_t before, after;
  if (value_of(context, input, &before) && value_of(context, result, &after) && before != after)
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *input = strndup((const char *)data, size);
  scev_context *context = scev_context_new();
  const char *result = scev_calculate(context, input);
  if (result)
    check_result(context, input, result, size);
  scev_context_free(context);
  free(input);
  return 0;
}
