// What is read from MLIR text, and what is written back.
#include "ir/build.h"
#include "ir/edit.h"
#include "ir/mlir/mlir.h"
#include "ir/mlir/transfers.h"
#include "support/files.h"
#include "support/support.h"

#define DATA "tests/ir/mlir/data/"

static const char *written(Ir *ir, const Op *module, MlirForm form) {
  Text text = {.arena = ir->arena};
  mlir_write(&text, ir, module, form);
  return text_str(&text).at;
}

static const char *rewrite(Arena *arena, const char *text, MlirForm form) {
  Ir *ir = ir_new(arena);
  return written(ir, mlir_read(ir, str_from(text)), form);
}

static Op *find(Op *module, const char *name) {
  op_each_nested(op, module) if (str_is(mlir_op_name(op), name)) return op;
  cr_assert_fail("no %s", name);
  return NULL;
}

static const char *in_function(Arena *arena, const char *body) {
  Text text = {.arena = arena};
  text_format(
      &text,
      "func.func @f(%%a: i32, %%x: f32, %%n: index, %%c: i1, %%m: memref<?xf32>) {\n%s\nreturn\n}",
      body);
  return text_str(&text).at;
}

// Each body is written with this text in it, and what is written is a fixed point.
static void expect_spellings(const char *const cases[][2], size_t count) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < count; i++) {
    const char *text = rewrite(arena, in_function(arena, cases[i][0]), MLIR_CUSTOM);
    cr_expect(strstr(text, cases[i][1]), "%s\nlacks\n%s", text, cases[i][1]);
    cr_expect_str_eq(rewrite(arena, text, MLIR_CUSTOM), text);
  }
}

Test(mlir_text, custom_and_generic_forms_give_each_other) {
  TEST_ARENA(arena);
  static const char *const files[][2] = {{DATA "forms.mlir", DATA "forms.generic.mlir"},
                                         {DATA "forms.fir", DATA "forms.generic.fir"}};
  for (size_t i = 0; i < countof(files); i++) {
    const char *custom = test_read_file(arena, files[i][0]).at,
               *generic = test_read_file(arena, files[i][1]).at;
    cr_expect_str_eq(rewrite(arena, custom, MLIR_CUSTOM), custom);
    cr_expect_str_eq(rewrite(arena, custom, MLIR_GENERIC), generic);
    cr_expect_str_eq(rewrite(arena, rewrite(arena, generic, MLIR_CUSTOM), MLIR_GENERIC), generic);
  }
}

Test(mlir_text, carries_unknown_operations) {
  TEST_ARENA(arena);
  const char *expected = test_read_file(arena, DATA "verbatim.written.mlir").at;
  cr_expect_str_eq(rewrite(arena, test_read_file(arena, DATA "verbatim.mlir").at, MLIR_CUSTOM),
                   expected);
  cr_expect_str_eq(rewrite(arena, expected, MLIR_CUSTOM), expected);
}

Test(mlir_text, reads_back_a_carried_region_that_was_emptied) {
  static const char *const cases[] = {
      "x.op(%a: i32) {\n arith.addi %a, %a : i32\n}",
      "x.op(%a: i32 {\n arith.addi %a, %a : i32\n})",
      "x.op(%a: i32 {}, %b: i32 {\n arith.addi %a, %b : i32\n})",
      "x.op(%a: i32) { for %i = 0 {\n arith.addi %a, %a : i32\n} }",
      "x.op(%a: i32 {\n arith.addi %a, %a : i32\n}) {\n x.end\n}",
      "x.op(%a: i32 {\n arith.addi %a, %a : i32\n}) (%b: i32) {\n x.use %b\n}",
      "x.op(%a: i32 {\n arith.addi %a, %a : i32\n}) {\n^b(%c: i32):\n x.use %c\n}",
      "x.op(%a: i32 {\n arith.addi %a, %a : i32\n}) {fast}\nx.next {\n x.end\n}",
  };
  TEST_ARENA(arena);
  for (size_t i = 0; i < countof(cases); i++) {
    Ir *ir = ir_new(arena);
    Op *module = mlir_read(ir, str_from(cases[i]));
    op_unlink(find(module, "arith.addi"));
    const char *text = written(ir, module, MLIR_CUSTOM);
    cr_expect_str_eq(rewrite(arena, text, MLIR_CUSTOM), text);
  }
}

Test(mlir_text, carries_a_name_with_a_hyphen_whole) {
  TEST_ARENA(arena);
  const char *text = rewrite(arena, "%0 = fir.alloca !x.a-y.b\nx.op #x.c-y.d", MLIR_CUSTOM);
  cr_expect(strstr(rewrite(arena, "%0 = fir.alloca !x.a-", MLIR_CUSTOM), "fir.alloca !x.a-\n"));
  cr_expect(strstr(text, "fir.alloca !x.a-y.b\n") && strstr(text, "x.op #x.c-y.d\n"), "%s", text);
}

Test(mlir_text, reads_files_as_editors_save_them) {
  TEST_ARENA(arena);
  Str clean = test_read_file(arena, DATA "verbatim.mlir");
  Text saved = {.arena = arena};
  text_put(&saved, "\xEF\xBB\xBF");
  for (size_t i = 0; i + 1 < clean.length; i++) {
    bool is_indent = clean.at[i] == ' ' && clean.at[i + 1] == ' ';
    text_add(&saved, clean.at[i] == '\n' ? STR(" // é \"%x } <\r\n")
                     : is_indent         ? STR("\t")
                                         : (Str){clean.at + i, 1});
  }
  cr_expect_str_eq(rewrite(arena, text_str(&saved).at, MLIR_CUSTOM),
                   rewrite(arena, clean.at, MLIR_CUSTOM));
}

Test(mlir_text, reads_older_spellings) {
  static const char *const cases[][2] = {
      {"arith.minf %x, %x : f32", "arith.minimumf"},
      {"arith.cmpi \"ult\", %a, %a : i32", "arith.cmpi ult,"},
      {"\"arith.cmpf\"(%x, %x) {predicate = 4 : i64} : (f32, f32) -> i1",
       "arith.cmpf olt, %arg1, %arg1 : f32"},
      {"memref.alloc()[%n] : memref<4xf32, offset: ?, strides: [2]>",
       "memref<4xf32, strided<[2], offset: ?>>"},
      {"memref.cast %m : memref<?xf32> to memref<?xf32, offset: 0, strides: [?]>",
       "strided<[?], offset: 0>"},
      {"\"a.b\"() {operand_segment_sizes = dense<0> : vector<2xi32>} : () -> ()",
       "{operandSegmentSizes = array<i32: 0, 0>}"},
      {"\"cf.cond_br\"(%c, %a, %a)[^b, ^b] {operand_segment_sizes = dense<1> : vector<3xi32>} : "
       "(i1, i32, i32) -> ()\n^b(%p: i32):",
       "cf.cond_br %arg3, ^bb1(%arg0 : i32), ^bb1(%arg0 : i32)\n"},
      {"\"cf.switch\"(%a)[^b, ^b, ^b] {case_operand_segments = dense<0> : tensor<2xi32>, "
       "case_values = dense<\"0xFFFFFFFF02010000\">"
       " : vector<2xi32>, operand_segment_sizes = dense<[1, 0, 0]> : vector<3xi32>} : (i32) -> "
       "()\n^b:",
       "-1: ^bb1,\n      258: ^bb1\n"},
      {"\"affine.for\"(%n) ({^b(%i: index): affine.yield}) {lower_bound = affine_map<() -> (2)>, "
       "step = 3 : index,"
       " upper_bound = affine_map<()[s0] -> (s0)>} : (index) -> ()",
       "= 2 to %arg2 step 3 {"},
      {"\"affine.delinearize_index\"(%n, %n, %n) : (index, index, index) -> (index, index)",
       "into (%arg2, %arg2)"},
      {"affine.parallel (%i) = (0) to (4) reduce (\"maxf\") -> f32 { affine.yield %x : f32 }",
       "reduce (\"maximumf\")"},
      {"scf.foreach_thread (%i) in (%n) { scf.foreach_thread.perform_concurrently {} }",
       "scf.forall (%arg5) in (%arg2) {\n    }"},
      {"scf.parallel (%i) = (%n) to (%n) step (%n) init (%a, %x) -> (i32, f32) {\n"
       "scf.reduce(%a) : i32 { ^b(%p: i32, %q: i32): scf.reduce.return %p : i32 }\n %y = "
       "arith.negf %x : f32\n"
       "scf.reduce(%y) : f32 { ^b(%p: f32, %q: f32): scf.reduce.return %q : f32 }\n scf.yield }",
       "%1 = arith.negf %arg1 : f32\n      scf.reduce(%arg0, %1 : i32, f32) {"},
  };
  expect_spellings(cases, countof(cases));
}

Test(mlir_text, reads_constants_as_mlir_does) {
  static const char *const cases[][2] = {
      {"arith.constant 255 : i8", "%c-1_i8 = arith.constant -1 : i8"},
      {"arith.constant 0x10 : index", "%c16 = arith.constant 16 : index"},
      {"arith.constant -1 : i1", "%true = arith.constant true"},
      {"arith.constant 7", "arith.constant 7 : i64"},
      {"arith.constant -0.0 : f16", "arith.constant -0.000000e+00 : f16"},
      {"arith.constant 1.0e400 : f128", "0x7FFF0000000000000000000000000000 : f128"},
      // Just above a tie of f32, which the double that it passes through makes a tie.
      {"arith.constant 1.00000005960464477539062500001 : f32", "1.000000e+00 : f32"},
      {"arith.constant dense<[[3, 3]]> : tensor<1x2xi4>", "dense<3> : tensor<1x2xi4>"},
      {"arith.constant dense<true> : vector<[4]xi1>", "dense<true> : vector<[4]xi1>"},
      {"arith.constant dense<> : tensor<0xi32>", "dense<> : tensor<0xi32>"},
      {"%z = arith.constant 0 : i0\n arith.cmpi ne, %z, %z : i0",
       "\"arith.cmpi\"(%cst, %cst) <{predicate = 1 : i64}>"},
  };
  expect_spellings(cases, countof(cases));
}

Test(mlir_text, writes_only_what_mlir_can_read) {
  static const char *const cases[][2] = {
      {"%r:2 = affine.delinearize_index %n into (4) : index, index\n affine.load %m[%r#0 + %r#1] : "
       "memref<?xf32>",
       "affine.load %arg4[%0 + %1]"},
      {"\"affine.load\"(%m, %n, %n) <{map = affine_map<(d0)[s0] -> (d0 * s0)>}> : (memref<?xf32>, "
       "index, index) -> f32",
       "\"affine.load\"(%arg4, %arg2, %arg2)"},
      {"scf.if %c { call @f(%a, %x, %n, %c, %m) : (i32, f32, index, i1, memref<?xf32>) -> () }",
       "func.call @f("},
      {"func.func private @\"a b\"() -> (() -> ())", "@\"a b\"() -> (() -> ())"},
  };
  expect_spellings(cases, countof(cases));
}

Test(mlir_text, follows_values_and_blocks_through_unknown_operations) {
  static const char *const cases[][2] = {
      {"cf.br ^b\n^a: a.use %late#1\n cf.br ^c\n^b: %late:2 = a.make\n cf.br ^a\n^c:",
       "a.use %0#1\n"},
      {"a.jump %c [1, ^b(%a : i32), ^c]\n^b(%p: i32): a.stop\n^c:",
       "a.jump %arg3 [1, ^bb1(%arg0 : i32), ^bb2]\n"},
      {"\"a.jump\"(%a)[^b] : (i32) -> ()\n^b(%p: i32):", "\"a.jump\"(%arg0)[^bb1] : (i32) -> ()\n"},
      {"a.one %a,\n  %x\n  into %n a.two \"%a\"",
       "a.one %arg0, %arg1 into %arg2\n    a.two \"%a\"\n"},
      {"a.loop %i = %n to %n { a.use %i } done",
       "a.loop %arg5 = %arg2 to %arg2 {\n      a.use %arg5\n    } done\n"},
      {"a.func @g(%p: i32) { a.return }\n a.loop %i = %n {}",
       "a.func @g(%arg5: i32) {\n      a.return\n    }\n    a.loop %arg5 = %arg2 {\n"},
      {"a.if (%p = %a) { ^b(%p: i32): a.use %p }",
       "a.if (%arg5 = %arg0) {\n    ^bb0(%arg5: i32):\n"},
      {"a.scope {\n  %o = make %a\n  wrap %o {\n    b.use %o\n      into %x\n    drop %o\n  }\n}",
       "%0 = make %arg0\n      wrap %0 {\n        b.use %0 into %arg1\n        drop %0\n"},
      {"%v = a.make\n %w = arith.addi %v, %v : i8\n a.end loc(\"f\":1:2)",
       "a.end loc(\"f\":1:2)\n"},
  };
  expect_spellings(cases, countof(cases));
}

Test(mlir_text, knows_types_and_effects) {
  TEST_ARENA(arena);
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(
      ir, str_from("!e = i32\n"
                   "func.func @f(%v: vector< 2 x 3 x !e >, %w: vector<2x3xi32>, %s: si32, %r: "
                   "!fir.ref<i32, volatile>) {\n"
                   "  %a = math.absi %v : vector<2x3xi32>\n %b = math.absi %v : vector<2x3xi32>\n"
                   "  %c = arith.addi %b, %w : vector<2x3xi32>\n %d = a.make\n %e = fir.load %r : "
                   "!fir.ref<i32, volatile>\n"
                   "  %f = fir.alloca f32\n %g = fir.declare %f {uniq_name = \"f\"} : "
                   "(!fir.ref<f32>) -> !fir.ref<f32>\n"
                   "  %h = vector.mask %d { arith.divsi %v, %v : vector<2x3xi32> } : "
                   "vector<2x3xi1> -> vector<2x3xi32>\n return\n}"));
  Value **parameters = op_body(find(module, "func.func"), 0)->parameters.at;
  const Type *vector = parameters[0]->type;
  cr_expect(vector == parameters[1]->type && vector->lanes == 6 &&
            vector->element == ir_integer_type(ir, 32));
  cr_expect_eq(mlir_type_like(ir, vector, ir_integer_type(ir, 1)),
               mlir_type(ir, STR("vector<2x3xi1>")));
  cr_expect_eq(parameters[2]->type->kind, TYPE_OTHER);
  const Op *absolute = find(module, "math.absi");
  cr_expect(op_traits(absolute) & TRAIT_PURE && mlir_same_syntax(absolute, absolute->next));
  cr_expect_eq(op_result(absolute)->type, vector);
  cr_expect(op_traits(find(module, "a.make")) & op_traits(find(module, "arith.divsi")) &
            TRAIT_WRITES);
  cr_expect(find(module, "fir.load")->flags & FLAG_ORDERED);
  cr_expect_eq(op_result(find(module, "fir.declare"))->type->element, mlir_type(ir, STR("f32")));
}

Test(mlir_text, keeps_locations_and_the_aliases_in_use) {
  TEST_ARENA(arena);
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(
      ir,
      str_from("#unused = 1\n#map = affine_map<() -> (1)>\n#file = loc(\"a\\22\\\\.f90\":12:3)\n"
               "func.func @f(%a: i8 loc(#file)) { affine.apply #map()\n return loc(#named) }\n"
               "#named = loc(\"name\"(#file))"));
  MlirLocation place;
  cr_assert(mlir_op_location(ir, find(module, "func.return"), &place));
  cr_expect(str_is(place.file, "a\"\\.f90") && place.line == 12 && place.column == 3);
  cr_expect_not(mlir_op_location(ir, find(module, "affine.apply"), &place));
  cr_expect_str_eq(
      written(ir, module, MLIR_CUSTOM),
      "#file = loc(\"a\\22\\\\.f90\":12:3)\n#named = loc(\"name\"(#file))\nmodule {\n"
      "  func.func @f(%arg0: i8 loc(#file)) {\n    %0 = affine.apply affine_map<() -> (1)>()\n"
      "    return loc(#named)\n  }\n}\n");
}

Test(mlir_text, a_replacement_keeps_only_attributes_and_location) {
  TEST_ARENA(arena);
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(
      ir, str_from(in_function(arena, "arith.truncf %x upward {tag} : f32 to f16 loc(unknown)")));
  Op *cast = find(module, "arith.truncf");
  cr_expect(cast->flags & FLAG_ROUNDING && mlir_has_properties(cast));
  Builder b = {.ir = ir};
  builder_after(&b, cast);
  build_cast(&b, OP_FEXT, op_result(cast), cast->operands[0]->type)->def->syntax = cast->syntax;
  build_value(&b, OP_FIR_ALLOCA, mlir_type(ir, STR("!fir.ref<i8>")), NULL, 0);
  const char *text = written(ir, module, MLIR_CUSTOM);
  cr_expect(strstr(text, "%1 = arith.extf %0 {tag} : f16 to f32 loc(unknown)\n"), "%s", text);
  cr_expect(
      strstr(text, "<{in_type = i8, operandSegmentSizes = array<i32: 0, 0>}> : () -> !fir.ref<i8>"),
      "%s", text);
}

Test(mlir_text, lowers_carried_transfers) {
  TEST_ARENA(arena);
  Ir *ir = ir_new(arena);
  Op *module = mlir_read(
      ir,
      str_from(in_function(
          arena, "affine.prefetch %m[%n + symbol(%n)], read, locality<3>, data : memref<?xf32>\n"
                 "affine.dma_start %m[%n], %m[%n], %m[%n], %n : memref<?xf32>, memref<?xf32>, "
                 "memref<?xf32>\n"
                 "affine.vector_load %m[%n %n] : memref<?xf32>, vector<4xf32>")));
  ir_track_uses(ir, module);
  static const char *const names[] = {"affine.prefetch", "affine.dma_start", "affine.vector_load"};
  for (size_t i = 0; i < countof(names); i++) {
    Builder b = {.ir = ir};
    builder_before(&b, find(module, names[i]));
    cr_expect_eq(mlir_lower_transfer(&b, find(module, names[i])), i < 2);
  }
  const char *text = written(ir, module, MLIR_CUSTOM);
  cr_expect(strstr(text, "memref.prefetch %arg4[%0], read, locality<3>, data : memref<?xf32>\n"),
            "%s", text);
  cr_expect(
      strstr(text, "memref.dma_start %arg4[%arg2], %arg4[%arg2], %arg2, %arg4[%arg2] : memref"),
      "%s", text);
}
