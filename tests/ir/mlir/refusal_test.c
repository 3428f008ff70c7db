// Input that the reader or the verifier must refuse, and where they must point.
#include "ir/mlir/mlir.h"
#include "support/support.h"

// `$` in the text marks the position of the error.
static void expect_refusal(Arena *arena, const char *marked, const char *cause) {
  size_t position = strcspn(marked, "$");
  Text text = {.arena = arena};
  text_add(&text, (Str){marked, position});
  text_put(&text, marked + position + 1);
  if (!setjmp(arena->failure->resume)) {
    mlir_read(ir_new(arena), text_str(&text));
    cr_expect_fail("accepted: %s", marked);
    return;
  }
  const Failure *failure = arena->failure;
  cr_expect(strstr(failure->message, cause) && failure->position == position, "%s\ngave at %zu: %s",
            marked, failure->position, failure->message);
}

static void expect_refused_bodies(const char *const cases[][2], size_t count) {
  TEST_ARENA(arena);
  for (size_t i = 0; i < count; i++) {
    Text text = {.arena = arena};
    text_format(&text,
                "func.func @f(%%a: i32, %%x: f32, %%n: index, %%c: i1, %%m: memref<?xf32>) "
                "{\n%s\nreturn\n}",
                cases[i][0]);
    expect_refusal(arena, text_str(&text).at, cases[i][1]);
  }
}

Test(mlir_refusal, files) {
  TEST_ARENA(arena);
  static const char *const cases[][2] = {
      {"func.func @f() {$", "expected '}', but the input ends"},
      {"#a = 1\n$#a = 2", "defined twice"},
      {"#a = $#a", "the alias '#a' is not defined"},
      {"func.func private @f($!t)", "unknown type '!t'"},
      {"func.func private @f($i65537)", "at most 65536 bits"},
      {"func.func private @f(vector<4x$vector<4xi8>>)", "a vector cannot hold"},
      {"func.func private @f(tensor$<4xi8", "never closed"},
      {"module attributes {a = $\"open\n} {}", "does not end on its line"},
      {"$\xE2\x80\x9C", "a character outside of ASCII"},
      {"module$\xC2\xA0{}", "a no-break space"},
      {"$\033[1mmodule {}", "escape code"},
      {"$\xFF\xFEm", "UTF-16"},
      {"$func.func @f()", "must be private"},
      {"func.func private @f()\n$func.func private @f()", "defined twice"},
      {"func.func @f() -> i8 { $return }", "the type of @f needs 1"},
      {"$func.func @f() {}", "a block without a terminator"},
      {"%v = a.make\nfunc.func @f() { a.use $%v }", "not defined in this function"},
  };
  for (size_t i = 0; i < countof(cases); i++)
    expect_refusal(arena, cases[i][0], cases[i][1]);
}

Test(mlir_refusal, syntax) {
  static const char *const cases[][2] = {
      {"arith.addi %a $%a : i32", "expected ',', found '%a'"},
      {"arith.addi %a, $%x : i32", "'%x' has the type 'f32', but is used as 'i32'"},
      {"$%a = arith.constant 0 : i32", "'%a' is defined twice"},
      {"%p, %q = $arith.constant 0 : i32", "2 results are named"},
      {"arith.negf $%x#1 : f32", "only 1 value"},
      {"%g = constant @f : () -> i8\n call_indirect $%g() : () -> i16", "has the type '() -> i8'"},
      {"%v = \"a.make\"() : () -> !a.b<1>\n \"a.use\"($%v) : (!a.c<1>) -> ()",
       "has the type '!a.b<1>'"},
      {"a.use $, %a", "the rest of the operation"},
      {"a.use [%a$}", "expected ']', found '}'"},
      {"%0 = a.make\n a.use %0$d", "a blank after the name"},
      {"a.use %a\n A.use $, %a", "the rest of the operation"},
      {"arith.constant $256 : i8", "does not fit in 8 bits"},
      {"arith.constant $1 : f32", "a float with a dot"},
      {"arith.constant $1.5 : i8", "expected an integer"},
      {"arith.cmpi $less, %a, %a : i32", "a predicate"},
      {"$\"arith.cmpi\"(%a, %a) : (i32, i32) -> i1", "needs the attribute 'predicate'"},
      {"$\"arith.cmpf\"(%x, %x) <{predicate = 1 : i64}> : (f32, f32) -> i0", "i1"},
      {"$\"arith.constant\"() <{value = 1 : i8}> : () -> i16", "differ in type"},
      {"cf.br $^nowhere", "not defined in this region"},
      {"cf.br ^b\n^b: cf.br ^b\n$^b:", "defined twice"},
      {"$\"cf.cond_br\"(%c)[^b, ^b] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1) -> "
       "()\n^b:",
       "do not fit"},
      {"affine.apply affine_map<(d0)[s0] -> (d0)>$(%n, %n)", "1 dimensions and 1 symbols"},
      {"affine.for %i = $affine_map<() -> (0, 1)>() to 4 {}", "needs 'max'"},
      {"$memref.alloc()[%n] : memref<?xf32>", "groups of operands"},
      {"%v = a.make\n arith.negf %v : f32\n arith.negf $%v : f64", "has the type 'f32'"},
  };
  expect_refused_bodies(cases, countof(cases));
}

Test(mlir_refusal, what_is_ambiguous) {
  static const char *const cases[][2] = {
      {"cf.br ^b\n^a: a.loop $%late { a.end %n }\n cf.br ^c\n^b: %late = a.make\n cf.br ^a\n^c:",
       "--mlir-print-op-generic"},
      {"%o = a.make wrap $%o { a.use %o }", "--mlir-print-op-generic"},
      {"a.if ($%p = %a) { ^b(%q: i32): a.use %q }", "--mlir-print-op-generic"},
      {"a.op(%p: i32 {\n}) { a.use $%p }", "cannot tell which region"},
      {"a.op(%p: i32) { a.use %p } else { a.use $%p }", "cannot tell which region"},
      {"a.op(%p: i32) { a.use %p }\n a.use $%p", "is not defined"},
      {"a.use <$%a>", "--mlir-print-op-generic"},
      {"$\"affine.parallel\"() ({}) {reductions = [7], lowerBoundsMap = affine_map<() -> ()>,"
       " upperBoundsMap = affine_map<() -> ()>} : () -> i32",
       "number the kinds of reduction differently"},
  };
  expect_refused_bodies(cases, countof(cases));
}

Test(mlir_refusal, invalid_operations) {
  static const char *const cases[][2] = {
      {"$arith.addi %x, %x : f32", "cannot work on 'f32'"},
      {"$\"arith.addi\"(%a) : (i32) -> i32", "needs 2 operands, but has 1"},
      {"$arith.extsi %a : i32 to i32", "cannot cast"},
      {"$arith.index_cast %a : i32 to i64", "cannot cast"},
      {"$arith.bitcast %a : i32 to vector<1xi32>", "cannot cast"},
      {"$arith.addui_extended %a, %a : i32, i8", "needs i1"},
      {"$scf.for %i = %x to %x step %x : f32 {}", "integer or index"},
      {"scf.for %i = %n to %n step %n iter_args(%s = %a) -> i32 { $scf.yield %x : f32 }",
       "has 'f32' where it needs 'i32'"},
      {"$scf.if %c -> i32 { scf.yield %a : i32 }", "needs an else"},
      {"$scf.if %c { return }", "to end in 'scf.yield'"},
      {"$scf.if %c { cf.br ^b\n^b: scf.yield }", "needs one block"},
      {"scf.execute_region { $return }", "cannot be directly within 'scf.execute_region'"},
      {"$scf.while : () -> () { scf.yield } do { scf.yield }", "to end in 'scf.condition'"},
      {"$scf.index_switch %n case 1 {} case 1 {} default {}", "the case 1 twice"},
      {"scf.parallel (%i) = (%n) to (%n) step (%n) init (%a) -> i32 { $scf.reduce }",
       "needs 1 value"},
      {"$scf.forall (%i, %j) = (0) to (4) step (1) {}", "needs 1 region argument"},
      {"$affine.apply affine_map<() -> (1, 2)>()", "needs 1 map result"},
      {"$affine.for %i = 0 to 4 step -1 {}", "positive step"},
      {"$affine.parallel (%i) = (0) to (4) reduce (\"addf\") -> i32 { affine.yield %a : i32 }",
       "cannot work on 'i32'"},
      {"$affine.delinearize_index %n into (2, 3) : index", "1 indices for a basis of 2"},
      {"$memref.load %m[] : memref<?xf32>", "needs 1 subscript"},
      {"$fir.do_loop %i = %n to %n step %n -> index {}", "needs 1 value"},
      {"$call @g() : () -> ()", "no function @g"},
      {"$call @f() : () -> ()", "the type of @f needs 5"},
  };
  expect_refused_bodies(cases, countof(cases));
}

Test(mlir_refusal, invalid_control_flow) {
  static const char *const cases[][2] = {
      {"$return\n arith.negf %x : f32", "must be the last operation"},
      {"$arith.negf %x : f32\n^b:", "no terminator"},
      {"$cf.br ^b\n^b(%p: i32):", "needs 1 successor argument"},
      {"scf.execute_region { ^a: $cf.br ^a }", "not to the first"},
      {"%y = $arith.negf %y : f32", "does not dominate"},
      {"cf.cond_br %c, ^a, ^b\n^a: %y = arith.negf %x : f32\n cf.br ^b\n^b: $arith.negf %y : f32",
       "does not dominate"},
      {"$arith.negf %y : f32\n scf.if %c { %y = arith.negf %x : f32 }", "no region around it"},
      {"%y = scf.execute_region -> f32 { $scf.yield %y : f32 }", "does not dominate"},
      {"\"a.graph\"() ({ %y = $arith.negf %y : f32 }) : () -> ()", "does not dominate"},
  };
  expect_refused_bodies(cases, countof(cases));
}

static Str nested(Arena *arena, const char *const parts[5], uint32_t depth) {
  Text text = {.arena = arena};
  for (uint32_t part = 0; part < 5; part++)
    for (uint32_t i = 0; i < (part % 2 ? depth : 1); i++)
      text_put(&text, parts[part]);
  return text_str(&text);
}

static void expect_limit(const char *const shape[5]) {
  TEST_ARENA(arena);
  Ir *ir = ir_new(arena);
  Text text = {.arena = arena};
  mlir_write(&text, ir, mlir_read(ir, nested(arena, shape, MLIR_MAX_NESTING - 1)), MLIR_CUSTOM);
  mlir_read(ir_new(arena), text_str(&text));
  expect_failure(arena, mlir_read(ir_new(arena), nested(arena, shape, 20000)));
  cr_expect_eq(arena->failure->kind, FAILURE_LIMIT, "%s", arena->failure->message);
}

Test(mlir_refusal, aliases_that_expand_too_far) {
  TEST_ARENA(arena);
  Text chain = {.arena = arena}, maps = {.arena = arena};
  text_put(&chain, "!t0 = i1\n");
  for (int i = 0; i < 2 * MLIR_MAX_NESTING; i++)
    text_format(&chain, "!t%d = memref<!t%d>\n", i + 1, i);
  text_format(&maps, "#m = affine_map<() -> (0%*s)>\n", 100000, "");
  for (int i = 0; i < 1000; i++)
    text_put(&maps, "affine.apply #m()\n");
  expect_failure(arena, mlir_read(ir_new(arena), text_str(&chain)));
  cr_expect_eq(arena->failure->kind, FAILURE_LIMIT);
  expect_failure(arena, mlir_read(ir_new(arena), text_str(&maps)));
  cr_expect_eq(arena->failure->kind, FAILURE_LIMIT);
}

Test(mlir_refusal, nesting_beyond_the_limit) {
  static const char *const shapes[][5] = {
      {"", "a.region {\n", "a.use 1\n", "}\n", ""},
      {"", "\"a.b\"() ({", "", "}) : () -> ()", ""},
      {"func.func private @f(", "tuple<", "i8", ">", ")"},
      {"func.func private @f(", "(", "", ") -> ()", ")"},
      {"#a = ", "[", "", "]", ""},
  };
  for (size_t i = 0; i < countof(shapes); i++)
    expect_limit(shapes[i]);
}
