// Seeded mutations of valid files are refused, or go through everything without a fault.
#include "fuzz/mlir_exercise.h"
#include "fuzz/mlir_mutation.h"
#include "support/files.h"
#include "support/support.h"

static bool exercise(Str text) {
  scev_context *context = scev_context_new();
  bool is_valid;
  const char *fault = exercise_mlir(context, text.at, text.length, &is_valid);
  require(!fault, "%s, for:\n%.*s", fault, STR_ARG(text));
  scev_context_free(context);
  return is_valid;
}

Test(mlir_mutation, is_refused_or_handled) {
  static const char *const paths[] = {
      "tests/ir/mlir/data/forms.mlir", "tests/ir/mlir/data/forms.generic.mlir",
      "tests/ir/mlir/data/forms.fir", "tests/ir/mlir/data/forms.generic.fir",
      "tests/ir/mlir/data/verbatim.mlir"};
  TEST_ARENA(arena);
  uint64_t seed = 1;
  for (size_t i = 0; i < countof(paths); i++) {
    Str original = test_read_file(arena, paths[i]);
    cr_assert(exercise(original));
    char *room = arena_take(arena, 2 * original.length);
    uint64_t valid = 0, rounds = test_rounds(200);
    for (uint64_t round = 0; round < rounds; round++)
      valid += exercise((Str){room, mutate_mlir(&seed, original, room)});
    cr_expect(valid > rounds / 20 && valid < rounds, "%s: %llu are valid", paths[i],
              (unsigned long long)valid);
  }
}
