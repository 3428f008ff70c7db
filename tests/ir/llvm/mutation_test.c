// Damaged files are read or refused, and never do harm.
#include "fuzz/llvm_exercise.h"
#include "fuzz/word_mutation.h"
#include "ir/llvm/listing.h"

static const char *const samples[] = {"assorted.ll", "names-O0.ll", "names-O2.ll"};

// Changes a word, and then may cut the text short or change a byte.
static Str mutated(Arena *arena, uint64_t *seed, Str sample) {
  Str text = with_word_changed(arena, seed, sample);
  size_t choice = random_below(seed, 5), place = random_below(seed, text.length);
  if (choice == 0)
    text.length = place;
  if (choice == 1)
    ((char *)text.at)[place] = (char)random_below(seed, 256);
  return text;
}

Test(llvm_mutation, does_no_harm) {
  TEST_ARENA(arena);
  uint64_t seed = 1;
  for (size_t i = 0; i < countof(samples); i++) {
    Failure failure;
    Arena scratch = {.failure = &failure};
    Str sample = read_llvm_data(arena, samples[i]);
    cr_assert(exercise_llvm(&scratch, sample), "%s: %s", samples[i], failure.message);
    uint64_t rounds = test_rounds(1000), refused = 0;
    for (uint64_t round = 0; round < rounds; round++) {
      arena_reset(&scratch);
      Str text = exact_copy(mutated(&scratch, &seed, sample));
      if (exercise_llvm(&scratch, text))
        continue;
      refused++;
      require(failure.position <= text.length && failure.message[0], "%s", failure.message);
    }
    cr_expect(refused > rounds / 4 && refused < rounds);
    arena_free(&scratch);
  }
}
