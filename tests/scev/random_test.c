// Every claim about random loops, against runs on all arguments.
#include "scev/random_loops.h"
#include "support/claims.h"

enum { MOST_RUNS = 1 << 10 };

Test(random_loops, claims_hold) {
  uint64_t functions = test_rounds(600), counted = 0;
  for (uint64_t seed = 1; seed <= functions; seed++) {
    TEST_ARENA(arena);
    Analyzed analyzed = analyze_llvm(arena, random_loops(arena, seed));
    counted += check_claims(&analyzed, MOST_RUNS).counted > 0;
    arena_reset(arena);
  }
  cr_assert_gt(counted, functions / 4, "too few of the functions have a count to check");
}

Test(random_loops, claims_about_memory_hold) {
  uint64_t functions = test_rounds(300), counted = 0;
  for (uint64_t seed = 1; seed <= functions; seed++) {
    TEST_ARENA(arena);
    Analyzed analyzed = analyze_llvm(arena, random_memory(arena, seed));
    analyzed.is_about_memory = true;
    counted += check_claims(&analyzed, 24).counted > 0;
    arena_reset(arena);
  }
  cr_assert_gt(counted, functions / 4, "too few of the functions have a count to check");
}
