// What the passes leave alone in and around operations that they do not know.
#include "canon/canon.h"
#include "support/rewriting.h"

static void both_passes(Ir *ir, Op *module, Arena *scratch) {
  (void)scratch;
  eliminate_common_subexpressions(ir, module);
  canonicalize(ir, module);
}

static const char *simplified(Arena *arena, const char *body) {
  Text text = {.arena = arena};
  text_format(&text,
              "func.func private @g(i32)\n"
              "func.func @f(%%c: i1, %%x: i32, %%n: index, %%m: memref<i32>) {\n%s\nreturn\n}",
              body);
  return rewritten(arena, text_str(&text).at, both_passes);
}

static int occurrences(const char *text, const char *word) {
  int count = 0;
  for (; (text = strstr(text, word)); text++)
    count++;
  return count;
}

Test(unknown, copies_on_different_paths_are_not_merged) {
  TEST_ARENA(arena);
  static const char *const copies[][2] = {
      {"gpu.subgroup_reduce", "%s = gpu.subgroup_reduce add %x : (i32) -> i32"},
      {"t.vote", "\"t.vote\"(%x) : (i32) -> ()"},
      {"call @g", "func.call @g(%x) : (i32) -> ()"},
      {"gpu.barrier", "scf.for %i = %x to %y step %x : i32 { gpu.barrier }"},
  };
  // What comes before, between and after the two copies.
  static const char *const places[][3] = {
      {"scf.if %c {", "memref.store %x, %m[] : memref<i32> } else {", "}"},
      {"scf.if %c { memref.store %x, %m[] : memref<i32>", "} else {", "}"},
      {"scf.index_switch %n case 1 {", "scf.yield } default {", "scf.yield }"},
      {"cf.cond_br %c, ^a, ^b\n^a: scf.execute_region no_inline {",
       "scf.yield }\ncf.br ^c\n^b: scf.execute_region no_inline {", "scf.yield }\ncf.br ^c\n^c:"},
  };
  for (size_t i = 0; i < countof(copies) * countof(places); i++) {
    const char *const *copy = copies[i % countof(copies)], *const *place =
                                                               places[i / countof(copies)];
    Text body = {.arena = arena};
    text_format(&body, "%%y = memref.load %%m[] : memref<i32>\n%s\n%s\n%s\n%s\n%s", place[0],
                copy[1], place[1], copy[1], place[2]);
    const char *after = simplified(arena, text_str(&body).at);
    cr_expect_eq(occurrences(after, copy[0]), 2, "%s", after);
  }
}

// The first operation in the region of `t.wrap` must stay the first.
Test(unknown, nothing_is_put_into_a_wrapper) {
  TEST_ARENA(arena);
  static const char *const cases[][2] = {
      {"t.nest", "t.nest (%i) to (%x) { t.end }"},
      {"memref.store", "memref.store %x, %m[] : memref<i32>"},
      {"vector.reduction", "%r = vector.reduction <add>, %v : vector<4xi32> into i32"},
      {"arith.subi", "%r = arith.subi %x, %x : i32"},
      {"scf.if", "%r = scf.if %c -> i32 { %k = arith.constant 9 : i32\nscf.yield %k : i32 }"
                 " else { scf.yield %x : i32 }"},
  };
  for (size_t i = 0; i < countof(cases); i++) {
    Text body = {.arena = arena};
    text_format(&body,
                "%%v = t.make : vector<4xi32>\n%%four = arith.constant 4 : i32\n"
                "%%is = arith.cmpi eq, %%x, %%four : i32\nscf.if %%is {\nt.wrap {\n%s\n}\n}",
                cases[i][1]);
    const char *after = simplified(arena, text_str(&body).at);
    const char *line = strchr(strstr(after, "t.wrap"), '\n') + 1;
    const char *first = strstr(line, cases[i][0]);
    cr_expect(first && first < strchr(line, '\n'), "%s", after);
    cr_expect_eq(memchr(line, '=', (size_t)(first - line)) != NULL, cases[i][1][0] == '%');
  }
}

Test(unknown, a_name_in_scope_is_a_use_even_if_it_is_assigned_to) {
  TEST_ARENA(arena);
  const char *after =
      simplified(arena, "omp.simd linear(%m = %x : memref<i32>) private(@p %m -> %own : i32) {\n"
                        "t.use %own\n} {linear_var_types = [i32]}");
  cr_expect(strstr(after, "linear(%arg3 = %arg1 : memref<i32>) private(@p %arg3 -> %arg4"), "%s",
            after);
}
