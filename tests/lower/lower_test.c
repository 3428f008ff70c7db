// The lowerings, by the cases in data/ and by random programs, each run before and after.
#include "lower/lower.h"
#include "support/random_mlir.h"
#include "support/rewriting.h"

// Enough for every combination of three parameters of 3 bits and a flag.
static const Trials EXHAUSTIVE = {.runs = 1024, .fuel = 200};

Test(lower, scf) {
  TEST_ARENA(arena);
  check_cases(arena, "tests/lower/data/scf.mlir", lower_scf, EXHAUSTIVE);
}

Test(lower, affine) {
  TEST_ARENA(arena);
  check_cases(arena, "tests/lower/data/affine.mlir", lower_affine, EXHAUSTIVE);
}

Test(lower, an_unknown_affine_operation_is_refused) {
  TEST_ARENA(arena);
  const char *text = "func.func @f(%m: memref<8xf32>) {\n"
                     "  \"affine.prefetch\"(%m) : (memref<8xf32>) -> ()\n"
                     "  return\n}";
  expect_failure(arena, rewritten(arena, text, lower_affine));
  cr_expect_str_eq(arena->failure->message, "affine.prefetch cannot be lowered");
}

static void standard_fir(Ir *ir, Op *module, Arena *scratch) {
  lower_fir(ir, module, scratch, (FirOptions){0});
}

static void one_trip_fir(Ir *ir, Op *module, Arena *scratch) {
  lower_fir(ir, module, scratch, (FirOptions){.always_execute_loop_body = true});
}

static void wrapping_fir(Ir *ir, Op *module, Arena *scratch) {
  lower_fir(ir, module, scratch, (FirOptions){.without_nsw = true});
}

Test(lower, fir) {
  TEST_ARENA(arena);
  check_cases(arena, "tests/lower/data/fir.mlir", standard_fir, EXHAUSTIVE);
}

Test(lower, a_fir_local_with_a_result_is_no_recipe_and_stays) {
  TEST_ARENA(arena);
  const char *text = "%0 = fir.local @a : i32\nx.use %0\nfir.local @b : i32";
  text = rewritten(arena, text, standard_fir);
  cr_expect(strstr(text, "%0 = fir.local @a") && !strstr(text, "@b"), "%s", text);
}

Test(lower, a_local_that_is_no_reference_gets_no_slot) {
  TEST_ARENA(arena);
  const char *text = "fir.local {type = local} @c : !fir.boxchar<1> init {\n"
                     "^bb0(%outer: !fir.boxchar<1>, %unused: !fir.boxchar<1>):\n"
                     "  %new = t.like %outer\n  fir.yield(%new : !fir.boxchar<1>)\n}\n"
                     "func.func @f(%n: index, %c: !fir.boxchar<1>) { fir.do_concurrent {\n"
                     "  fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@c %c -> %own : "
                     "!fir.boxchar<1>) { t.use %own }\n} return }";
  text = rewritten(arena, text, standard_fir);
  cr_expect(strstr(text, "t.like %arg1") && !strstr(text, "fir.alloca") && !strstr(text, "fir.do"),
            "%s", text);
}

static void all_lowerings(Ir *ir, Op *module, Arena *scratch) {
  lower_affine(ir, module, scratch);
  lower_scf(ir, module, scratch);
  standard_fir(ir, module, scratch);
}

Test(lower, new_operations_have_the_location_of_their_origin) {
  TEST_ARENA(arena);
  const char *text =
      "func.func @f(%n: index, %m: memref<?xindex>) {\n"
      "  %s = affine.parallel (%i) = (0) to (%n) reduce (\"addi\") -> i32 {\n"
      "    affine.for %j = 0 to %n {\n"
      "      affine.store %n, %m[%j floordiv 3] : memref<?xindex> loc(\"store\")\n"
      "    } loc(\"for\")\n"
      "    %x = t.make : i32 loc(\"make\")\n    affine.yield %x : i32 loc(\"yield\")\n"
      "  } loc(\"parallel\")\n"
      "  fir.do_loop %k = %n to %n step %n { } loc(\"do\")\n"
      "  return loc(\"return\")\n} loc(\"f\")";
  text = rewritten(arena, text, all_lowerings);
  for (const char *line = text; (line = strstr(line + 1, "\n    "));)
    cr_expect(strchr(line + 1, '\n')[-2] == '"', "%s", line);
  cr_expect(strstr(text, "memref<?xindex> loc(\"store\")") && strstr(text, "index loc(\"do\")") &&
                strstr(text, "  } loc(\"f\")\n}\n"),
            "%s", text);
}

Test(lower, fir_options) {
  TEST_ARENA(arena);
  const char *text = "func.func private @at(index)\n"
                     "func.func @f(%a: i3, %b: i3, %c: i3) -> index {\n"
                     "  %lb = arith.index_cast %a : i3 to index\n"
                     "  %ub = arith.index_cast %b : i3 to index\n"
                     "  %step = arith.index_cast %c : i3 to index\n"
                     "  %one = arith.constant 1 : index\n"
                     "  %zero = arith.constant 0 : index\n"
                     "  %r = fir.do_loop %i = %lb to %ub step %step -> index {\n"
                     "    fir.do_loop %j = %one to %zero step %one {\n"
                     "      func.call @at(%i) : (index) -> ()\n"
                     "    }\n"
                     "    fir.result %i : index\n"
                     "  }\n"
                     "  return %r : index\n}";
  Trials one_trip = {.runs = 512, .always_runs_do_loops = true};
  cr_expect_eq(expect_refinement(text, rewritten(arena, text, one_trip_fir), one_trip), 448);
  const char *wrapping = rewritten(arena, text, wrapping_fir);
  cr_expect_eq(expect_refinement(text, wrapping, EXHAUSTIVE), 448);
  cr_expect(!strstr(wrapping, "nsw") && strstr(rewritten(arena, text, standard_fir), "nsw"));
}

Test(lower, random_programs_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t returned = 0, programs = test_rounds(200);
  for (uint64_t seed = 1; seed <= programs; seed++) {
    arena_reset(arena);
    const char *before = random_mlir(arena, (ProgramShape){seed, 40, seed % 2 ? 4 : 8, false});
    const char *after = rewritten(arena, before, lower_scf);
    require(!strstr(after, "scf."), "%s", after);
    Trials trials = {.runs = 12, .seed = seed, .fuel = 200, .with_poison = seed % 4 == 0};
    returned += expect_refinement(before, after, trials);
  }
  cr_expect_gt(returned, 4 * programs);
}
