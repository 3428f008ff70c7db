// Takes any text as far as it will go as a formula, an affine map or a set. The fuzzer and the
// seeded test of mutations share this.
#pragma once

#include <scev/scev.h>

#include <string.h>

static bool value_of(scev_context *context, const char *text, int64_t *value) {
  return scev_expr_to_int64(scev_expr_simplify(context, scev_expr_parse(context, text)), value);
}

// NULL unless the library is at fault. Sets `*is_valid` to whether the text could be read.
static const char *exercise_expr(scev_context *context, const char *text, bool *is_valid) {
  static const char *const names[] = {"a", "b", "n", "x", "%5", "loop"};
  const char *result = scev_calculate(context, text);
  *is_valid = result;
  if (!result)
    return NULL;
  if (!scev_calculate(context, result) && scev_context_error(context)->kind == SCEV_ERROR_INPUT)
    return "the result cannot be read";
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    int64_t value = (int64_t)((strlen(text) + i) * (i + 3) % 13);
    scev_bind(context, names[i], scev_expr_int(context, i < 5 ? value - 6 : value));
  }
  int64_t before, after;
  bool differs =
      value_of(context, text, &before) && value_of(context, result, &after) && before != after;
  return differs ? "the result has another value" : NULL;
}
