// A module's own width of `index`, as the commands see it.
#include "support/command.h"
#include "support/support.h"

// With 32 bits the cast may be negative, and the loop then does not run.
static const char FUNCTION[] =
    "func.func @f(%x: i32, %m: memref<index>) {\n"
    "  %c0 = arith.constant 0 : index\n"
    "  %c1 = arith.constant 1 : index\n"
    "  %n = arith.index_castui %x : i32 to index\n"
    "  %max = arith.maxsi %n, %c0 : index\n"
    "  affine.for %i = 0 to %n { memref.store %max, %m[] : memref<index> }\n"
    "  return\n}\n";

static CommandResult run_within(Arena *arena, const char *script, const char *const around[2]) {
  Text text = {.arena = arena};
  text_format(&text, "%s\n%s%s\n", around[0], FUNCTION, around[1]);
  return run_command(arena, script, text_str(&text).at);
}

static const char BOTH[] = "cat > a.mlir; scev-opt --canonicalize a.mlir | grep -c maxsi;"
                           "scevq a.mlir --set %x=-5 --json | grep -c 4294967291";

Test(mlir_layout, every_spelling_is_honoured) {
  TEST_ARENA(arena);
  static const char *const spellings[][2] = {
      {"module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {", "}"},
      {"#e = #dlti.dl_entry<index, 32>\n#s = #dlti.dl_spec<#e>\nmodule attributes {x.y = #s} {",
       "}"},
      {"\"builtin.module\"() ({", "}) {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} : () -> ()"},
      {"module { module attributes {dlti.dl_spec = #dlti<dl_spec<index = 32>>} {", "} }"},
  };
  for (size_t i = 0; i < countof(spellings); i++)
    cr_expect_str_eq(run_within(arena, BOTH, spellings[i]).out, "1\n0\n", "%s", spellings[i][0]);
  const char *const wide[] = {
      "module attributes {a.b = {index = 32}, dlti.dl_spec = #dlti.dl_spec<\"index\" = 32>} {",
      "}"};
  cr_expect_str_eq(run_within(arena, BOTH, wide).out, "0\n1\n");
}

Test(mlir_layout, a_mix_of_widths_is_refused) {
  TEST_ARENA(arena);
  const char *const around[] = {
      "func.func private @host()\n"
      "gpu.module @k attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>} {",
      "}"};
  CommandResult result = run_within(arena, "scev-opt", around);
  cr_expect(result.status == 1 && strstr(result.err, "3:1: error: an index has 32 bits here"), "%s",
            result.err);
}

Test(mlir_layout, negative_indices_keep_their_sign) {
  TEST_ARENA(arena);
  const char *out = run_command(arena, "scev-opt --canonicalize",
                                "module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32>} {\n"
                                "func.func @f(%n: index) { %k = arith.constant 4294967294 : index\n"
                                "  scf.forall (%i) = (%k) to (%n) step (1) { t.use %i }\n"
                                "  %a = affine.apply affine_map<(d) -> (d floordiv 2)>(%k)\n"
                                "  scf.index_switch %n case -3 { t.use %a } default { }\n"
                                "  return } }")
                        .out;
  cr_expect(strstr(out, "= (-2) to") && strstr(out, "constant -1 :") && strstr(out, "case -3"),
            "%s", out);
}
