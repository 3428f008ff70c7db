// Seeded mutations of valid formulas are refused, or simplified to something of the same value.
#include "fuzz/expr_exercise.h"
#include "fuzz/word_mutation.h"
#include "support/files.h"
#include "support/support.h"

static bool exercise(Arena *arena, Str text) {
  scev_context *context = scev_context_new();
  bool is_valid;
  const char *fault = exercise_expr(context, str_copy(arena, text).at, &is_valid);
  require(!fault, "%s, for: %.*s", fault, STR_ARG(text));
  scev_context_free(context);
  return is_valid;
}

Test(expr_mutation, is_refused_or_keeps_its_value) {
  TEST_ARENA(arena);
  uint64_t seed = 1, valid = 0, tried = 0;
  for (const char *at = test_read_file(arena, "tests/expr/data/formulas.txt").at; *at; at++) {
    Str line = {at, strcspn(at, "\n")};
    at += line.length;
    cr_assert(exercise(arena, line), "%.*s", STR_ARG(line));
    for (uint64_t round = test_rounds(60); round--; tried++)
      valid += exercise(arena, with_word_changed(arena, &seed, line));
  }
  cr_expect(valid > tried / 10 && valid < tried);
}
