// The interpreter on MLIR, and the comparison of programs that other tests rely on.
#include "ir/mlir/mlir.h"
#include "support/check.h"
#include "support/equivalence.h"
#include "support/files.h"
#include "support/outcome.h"
#include "support/random_mlir.h"

#include <stdlib.h>

static const Op *func_after(const Op *module, size_t position) {
  const Op *func = module->regions[0]->first->first;
  while (func->position < position)
    func = func->next;
  return func;
}

Test(interpret_structured, each_operation_runs_as_it_is_defined) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  Str text = test_read_file(arena, "tests/ir/data/structured.mlir");
  Ir *ir = ir_new(arena);
  const Op *module = mlir_read(ir, text);
  int count = 0;
  for (char *at = strstr(text.at, "// expect "); at; at = strstr(at, "// expect "), count++) {
    const Op *func = func_after(module, (size_t)(at - text.at));
    IntVec arguments = {0};
    for (at += strlen("// expect"); *at != ':';)
      vec_push(arena, &arguments, int_of(strtoll(at, &at, 10)));
    Str expected = {at + 2, strcspn(at + 2, "\r\n")};
    Interpreter *it = interpreter_for_func(ir, func, scratch, (Host){0});
    const char *outcome = outcome_text(arena, it, arguments.at);
    cr_expect(str_is(expected, outcome), "@%.*s gives %s, not %.*s", STR_ARG(func->data.callee),
              outcome, STR_ARG(expected));
  }
  cr_assert_gt(count, 40);
}

static void note_variable(void *context, Interpreter *it, const Op *loop) {
  int_print(context, interpreter_value(it, loop->regions[0]->first->parameters.at[0]));
}

Test(interpret_structured, the_host_sees_each_iteration) {
  TEST_ARENA(arena);
  TEST_ARENA(scratch);
  Ir *ir = ir_new(arena);
  const Op *module = mlir_read(ir, STR("func.func @f(%a: index, %b: index) {\n"
                                       "  affine.for %i = 7 to 9 {\n"
                                       "    fir.do_loop %j = %a to %b step %b {}\n"
                                       "  }\n"
                                       "  return\n"
                                       "}"));
  for (int always = 0; always <= 1; always++) {
    Text seen = {.arena = arena};
    Host host = {.context = &seen, .iteration = note_variable, .always_runs_do_loops = always};
    Interpreter *it = interpreter_for_func(ir, func_after(module, 0), scratch, host);
    cr_assert_eq(interpret(it, (Int[]){int_of(3), int_of(2)}, 100), RUN_RETURNED);
    cr_assert_str_eq(text_str(&seen).at, always ? "7383" : "78");
  }
}

static const char *with_body(Arena *arena, const char *body) {
  Text text = {.arena = arena};
  text_format(&text,
              "func.func private @g(i4)\n"
              "func.func @f(%%x: i4, %%m: memref<i4>) -> i4 {\n%s\nreturn %%r : i4\n}",
              body);
  return text_str(&text).at;
}

#define DOUBLED "%r = arith.addi %x, %x : i4\n"
#define CALLING(value) "func.call @g(" value ") : (i4) -> ()\n"

Test(equivalence, only_poison_and_undefined_behaviour_may_be_refined) {
  TEST_ARENA(arena);
  static const struct {
    const char *loose, *strict;
    bool is_refined;
  } pairs[] = {
      {"%r = arith.addi %x, %x overflow<nsw> : i4", DOUBLED, true},
      {"%r = arith.divui %x, %x : i4", "%r = arith.constant 1 : i4", true},
      {"%r = arith.muli %x, %x : i4", DOUBLED, false},
      {DOUBLED CALLING("%x"), DOUBLED, false},
      {DOUBLED CALLING("%x") CALLING("%r"), DOUBLED CALLING("%r") CALLING("%x"), false},
      {DOUBLED "memref.store %x, %m[] : memref<i4>", DOUBLED, false},
      {DOUBLED "cf.br ^again\n^again:\n" CALLING("%x") "cf.br ^again\n^end:", DOUBLED, false},
  };
  for (size_t i = 0; i < countof(pairs); i++) {
    const char *loose = with_body(arena, pairs[i].loose),
               *strict = with_body(arena, pairs[i].strict);
    uint32_t runs;
    cr_expect_not(find_difference(arena, loose, loose, (Trials){0}, &runs), "pair %zu", i);
    cr_expect(find_difference(arena, strict, loose, (Trials){0}, &runs), "pair %zu", i);
    cr_expect_eq(!find_difference(arena, loose, strict, (Trials){0}, &runs), pairs[i].is_refined,
                 "pair %zu", i);
  }
}

Test(equivalence, most_runs_of_random_programs_return) {
  TEST_ARENA(arena);
  uint32_t returned = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    const char *text = random_mlir(arena, (ProgramShape){.seed = seed});
    returned += expect_refinement(text, text, (Trials){.runs = 10});
  }
  cr_assert_gt(returned, 700, "%u", returned);
}
