// Seeded mutations of valid files are refused, or go through everything without a fault.
#include "fuzz/mlir_exercise.h"
#include "support/files.h"
#include "support/support.h"

#include <ctype.h>

static bool is_in_token(char c) {
  return isalnum((unsigned char)c) || strchr("%^_.", c);
}

// A token, or now and then a whole line.
static Str random_piece(Random *random, Str text, bool is_line) {
  size_t start = (size_t)random_between(random, 0, (int64_t)text.length - 1), end = start + 1;
  while (start && (is_line ? text.at[start - 1] != '\n'
                           : is_in_token(text.at[start]) && is_in_token(text.at[start - 1])))
    start--;
  while (end < text.length && (is_line ? text.at[end - 1] != '\n'
                                       : is_in_token(text.at[start]) && is_in_token(text.at[end])))
    end++;
  return (Str){text.at + start, end - start};
}

// One piece is dropped, or replaced by another that starts alike if one is found soon.
static Str mutated(Arena *arena, Random *random, Str text) {
  bool is_line = !random_between(random, 0, 3);
  Str old = random_piece(random, text, is_line), new = {0};
  for (int64_t tries = random_between(random, 0, 20); tries && (!new.at || new.at[0] != old.at[0]);
       tries--)
    new = random_piece(random, text, is_line);
  Text result = {.arena = arena};
  text_add(&result, (Str){text.at, (size_t)(old.at - text.at)});
  text_add(&result, new);
  text_put(&result, old.at + old.length);
  return text_str(&result);
}

static bool exercise(Str text) {
  scev_context *context = scev_context_new();
  bool is_valid;
  const char *fault = exercise_mlir(context, text.at, text.length, &is_valid);
  require(!fault, "%s, for:\n%s", fault, text.at);
  scev_context_free(context);
  return is_valid;
}

Test(mlir_mutation, is_refused_or_handled) {
  static const char *const paths[] = {
      "tests/ir/mlir/data/forms.mlir", "tests/ir/mlir/data/forms.generic.mlir",
      "tests/ir/mlir/data/forms.fir", "tests/ir/mlir/data/forms.generic.fir",
      "tests/ir/mlir/data/carried.mlir"};
  TEST_ARENA(arena);
  Random random = {1};
  for (size_t i = 0; i < countof(paths); i++) {
    Str original = test_read_file(arena, paths[i]);
    cr_assert(exercise(original));
    uint64_t valid = 0, rounds = test_rounds(300);
    for (uint64_t round = 0; round < rounds; round++)
      valid += exercise(mutated(arena, &random, original));
    cr_expect(valid > rounds / 20 && valid < rounds, "%s: %llu are valid", paths[i],
              (unsigned long long)valid);
  }
}
