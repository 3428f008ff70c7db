// What --canonicalize owes to the analysis, by the cases in data/ and by random programs.
#include "canon/analyzed.h"
#include "canon/canon.h"
#include "support/random_mlir.h"
#include "support/rewriting.h"

static void whole_pass(Ir *ir, Op *module, Arena *scratch) {
  (void)scratch;
  canonicalize(ir, module);
}

Test(analyzed, cases) {
  TEST_ARENA(arena);
  check_cases(arena, "canon/data/analyzed.mlir", whole_pass,
              (Trials){.runs = 400, .with_poison = true});
}

// Without the patterns ahead of it, the round meets far more that it can change.
static void one_round(Ir *ir, Op *module, Arena *scratch) {
  ir_track_uses(ir, module);
  block_each_op (func, op_body(module, 0))
    rewrite_by_analysis(&(Builder){.ir = ir}, func, scratch);
}

Test(analyzed, random_programs_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t returned = 0, programs = test_rounds(300);
  for (uint64_t seed = 1; seed <= programs; seed++) {
    arena_reset(arena);
    const char *before = random_mlir(arena, (ProgramShape){seed, 30, seed % 2 ? 4 : 8, false});
    Trials trials = {.runs = 24, .seed = seed, .fuel = 200, .with_poison = seed % 3 == 0};
    returned += expect_refinement(before, rewritten(arena, before, one_round), trials);
  }
  cr_expect_gt(returned, 8 * programs);
}
