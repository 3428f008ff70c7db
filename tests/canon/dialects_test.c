// What is known of shapes, GPU ids, linalg and the index dialect.
#include "canon/canon.h"
#include "support/command.h"
#include "support/rewriting.h"

static void whole_pass(Ir *ir, Op *module, Arena *scratch) {
  (void)scratch;
  canonicalize(ir, module);
}

Test(dialects, cases) {
  TEST_ARENA(arena);
  check_cases(arena, "tests/canon/data/dialects.mlir", whole_pass, (Trials){0});
}

Test(dialects, index_operations_fold) {
  TEST_ARENA(arena);
  // Each on -7 and 2.
  static const char *const cases[][2] = {
      {"add", "-5"},
      {"sub", "-9"},
      {"mul", "-14"},
      {"divs", "-3"},
      {"divu", "9223372036854775804"},
      {"rems", "-1"},
      {"remu", "1"},
      {"ceildivs", "-3"},
      {"ceildivu", "9223372036854775805"},
      {"floordivs", "-4"},
      {"maxs", "2"},
      {"maxu", "-7"},
      {"mins", "-7"},
      {"minu", "2"},
      {"shl", "-28"},
      {"shrs", "-2"},
      {"shru", "4611686018427387902"},
      {"and", "0"},
      {"or", "-5"},
      {"xor", "-5"},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Text text = {.arena = arena}, wanted = {.arena = arena};
    text_format(&text,
                "func.func @f() -> index { %%a = index.constant -7\n%%b = index.constant 2\n"
                "%%r = index.%s %%a, %%b\nreturn %%r : index }",
                cases[i][0]);
    text_format(&wanted, "return %%c%s :", cases[i][1]);
    const char *after = rewritten(arena, text_str(&text).at, whole_pass);
    cr_expect(strstr(after, text_str(&wanted).at), "%s: %s", cases[i][0], after);
  }
}

Test(dialects, index_operations_keep_their_spelling) {
  TEST_ARENA(arena);
  const char *text = "module {\n"
                     "  func.func @f(%arg0: index, %arg1: si32) {\n"
                     "    %c-3 = index.constant {a.b} -3\n"
                     "    %true = index.bool.constant true\n"
                     "    %0 = index.maxu %arg0, %c-3 {tag}\n"
                     "    %1 = index.cmp ult(%0, %arg0)\n"
                     "    %2 = index.casts %0 : index to i32\n"
                     "    %3 = \"index.castu\"(%arg1) : (si32) -> index\n"
                     "    return\n  }\n}\n";
  CommandResult result = run_command(arena, "scev-opt --mlir-print-op-generic | scev-opt", text);
  cr_expect_str_eq(result.out, text, "%s%s", result.out, result.err);
}

Test(dialects, scevq_knows_the_same) {
  TEST_ARENA(arena);
  const char *text =
      "func.func @f(%n: index, %t: tensor<8xf32>) {\n"
      "  %c0 = index.constant 0\n  %c1 = index.constant 1\n"
      "  %c128 = index.constant 128\n  %c1152 = index.constant 1152\n"
      "  %twice = index.add %n, %n\n  %m = memref.alloc(%twice) : memref<?xf32>\n"
      "  %d = memref.dim %m, %c0 : memref<?xf32>\n  %e = tensor.dim %t, %c0 : tensor<8xf32>\n"
      "  %id = gpu.thread_id x upper_bound 128\n"
      "  scf.for %i = %c0 to %d step %c1 { }\n  scf.for %j = %c0 to %e step %c1 { }\n"
      "  scf.for %k = %id to %c1152 step %c128 { }\n  return\n}";
  CommandResult result =
      run_command(arena, "cat > a.mlir; scevq a.mlir --set %n=5 | grep -o '[0-9]* trips'", text);
  cr_expect_str_eq(result.out, "10 trips\n8 trips\n9 trips\n", "%s%s", result.out, result.err);
}
