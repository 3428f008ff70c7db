// The counts and totals of structured loops against the interpreter, before and after lowering.
#include "expr/rewrite.h"
#include "ir/edit.h"
#include "ir/mlir/mlir.h"
#include "lower/lower.h"
#include "scev/structured.h"
#include "support/files.h"
#include "support/rewriting.h"

typedef struct {
  Structured *s;
  Interpreter *it;
  int64_t ticks;
} Run;

static Outcome tick(void *context, const Op *op, const Int *operands, Int *results) {
  (void)op, (void)operands, (void)results;
  ((Run *)context)->ticks++;
  return RUN_RETURNED;
}

static bool leaf_value(void *context, Expr leaf, Int *value) {
  Run *run = context;
  const Value *original = leaf->kind == EXPR_SYMBOL ? structured_value_of(run->s, leaf) : NULL;
  if (original)
    *value = interpreter_value(run->it, original);
  return original && !is_poison(*value);
}

static Int evaluate(Arena *arena, Run *run, Expr e) {
  Int value;
  require(expr_evaluate(arena, e, leaf_value, run, &value), "a claim names an unknown value");
  return value;
}

// The trips of the innermost loop over the whole function. Lowering may put a guard ahead of a
// loop, and its count then says nothing of runs that do not get there.
static void check_function(Ir *ir, const Op *func, bool is_lowered) {
  Arena *arena = ir->arena, scratch = {.failure = arena->failure};
  Run run = {.s = structured_analyze(arena, func)};
  run.it = interpreter_for_func(ir, func, &scratch, (Host){&run, .call = tick});
  const Loop *loop = vec_last(&run.s->cfg->loops);
  Claim trips = loop->parent ? analysis_total_trips(run.s->analysis, loop)
                             : analysis_answer(run.s->analysis, loop)->trips;
  cr_expect(trips.count && (is_lowered || !trips.condition), "@%.*s has no count",
            STR_ARG(func->data.callee));
  uint32_t checked = 0, cases = 1U << 4 * op_body(func, 0)->parameters.count;
  for (uint32_t bits = 0; trips.count && bits < cases; bits++) {
    Int arguments[] = {int_of(bits % 16), int_of(bits / 16 % 16), int_of(bits / 256)};
    run.ticks = 0;
    if (interpret(run.it, arguments, 5000) != RUN_RETURNED || (is_lowered && !run.ticks) ||
        (trips.condition && int_is(evaluate(&scratch, &run, trips.condition), 0)))
      continue;
    require(int_is(evaluate(&scratch, &run, trips.count), run.ticks), "@%.*s is wrong for %#x",
            STR_ARG(func->data.callee), bits);
    checked++;
  }
  cr_expect(checked || !trips.count, "@%.*s never runs", STR_ARG(func->data.callee));
  arena_free(&scratch);
}

static void check_counts(Arena *arena, const char *text, bool is_lowered) {
  Ir *ir = ir_new(arena);
  const Op *module = mlir_read(ir, str_from(text));
  block_each_op (func, op_body(module, 0))
    if (op_body(func, 0))
      check_function(ir, func, is_lowered);
}

static void lower_all(Ir *ir, Op *module, Arena *scratch) {
  lower_affine(ir, module, scratch);
  lower_scf(ir, module, scratch);
  lower_fir(ir, module, scratch, (FirOptions){0});
}

Test(structured, counts_and_totals) {
  TEST_ARENA(arena);
  check_counts(arena, test_read_file(arena, "tests/scev/data/loops.mlir").at, false);
}

Test(structured, counts_and_totals_after_lowering) {
  TEST_ARENA(arena);
  check_counts(arena,
               rewritten(arena, test_read_file(arena, "tests/scev/data/loops.mlir").at, lower_all),
               true);
}

static Structured *analyzed(Arena *arena, const char *text) {
  return structured_analyze(arena, op_body(mlir_read(ir_new(arena), str_from(text)), 0)->first);
}

static const LoopAnswer *answer(const Structured *s, uint32_t index) {
  return analysis_answer(s->analysis, s->cfg->loops.at[index]);
}

Test(structured, no_total_crosses_an_unknown_region) {
  TEST_ARENA(arena);
  Structured *s = analyzed(arena, "func.func @f() {\n"
                                  "  affine.for %i = 0 to 4 {\n"
                                  "    \"other.repeat\"() ({\n"
                                  "      affine.for %j = 0 to 5 { }\n"
                                  "    }) : () -> ()\n"
                                  "  }\n"
                                  "  return\n}");
  cr_assert_eq(s->cfg->loops.count, 2);
  cr_expect(expr_is(answer(s, 0)->exact.count, 4) && expr_is(answer(s, 1)->exact.count, 5));
  cr_expect_null(answer(s, 1)->total.count);
}

// The region may run twice, and so find the bound that it has stored itself.
Test(structured, no_stored_value_crosses_an_unknown_region) {
  TEST_ARENA(arena);
  Structured *s = analyzed(arena, "func.func @f(%n: index) {\n"
                                  "  %one = arith.constant 1 : index\n"
                                  "  %slot = memref.alloca() : memref<index>\n"
                                  "  memref.store %one, %slot[] : memref<index>\n"
                                  "  \"other.repeat\"() ({\n"
                                  "    %ub = memref.load %slot[] : memref<index>\n"
                                  "    scf.for %i = %one to %ub step %one { }\n"
                                  "    memref.store %n, %slot[] : memref<index>\n"
                                  "  }) : () -> ()\n"
                                  "  return\n}");
  cr_expect(!expr_is_const(answer(s, 0)->exact.count));
}

Test(structured, a_variable_that_escapes_is_known_until_something_may_change_it) {
  TEST_ARENA(arena);
  Structured *s = analyzed(arena, "func.func @f() {\n"
                                  "  %slot = memref.alloca() : memref<index>\n"
                                  "  affine.for %i = 0 to 4 {\n"
                                  "    %one = arith.constant 1 : index\n"
                                  "    memref.store %i, %slot[] : memref<index>\n"
                                  "    %before = memref.load %slot[] : memref<index>\n"
                                  "    \"other.call\"(%slot) : (memref<index>) -> ()\n"
                                  "    %after = memref.load %slot[] : memref<index>\n"
                                  "    scf.for %j = %one to %before step %one { }\n"
                                  "    scf.for %k = %one to %after step %one { }\n"
                                  "  }\n"
                                  "  return\n}");
  cr_expect(answer(s, 1)->total.count && expr_is(answer(s, 1)->total.count, 3));
  cr_expect_null(answer(s, 2)->total.count);
  const Op *outer = structured_loop_of(s, analysis_iteration(s->analysis, s->cfg->loops.at[0]));
  cr_expect_eq(outer->code, OP_AFFINE_FOR);
}

Test(structured, a_bound_that_is_read_in_each_iteration_may_be_stable) {
  TEST_ARENA(arena);
  Structured *s = analyzed(arena, "func.func @f(%p: !fir.ref<i32>, %q: !fir.ref<i32>) {\n"
                                  "  %one = arith.constant 1 : i32\n"
                                  "  cf.br ^test(%one : i32)\n"
                                  "^test(%i: i32):\n"
                                  "  %n = fir.load %p : !fir.ref<i32>\n"
                                  "  %go = arith.cmpi slt, %i, %n : i32\n"
                                  "  cf.cond_br %go, ^body, ^done\n"
                                  "^body:\n"
                                  "  fir.store %i to %q : !fir.ref<i32>\n"
                                  "  %next = arith.addi %i, %one : i32\n"
                                  "  cf.br ^test(%next : i32)\n"
                                  "^done:\n"
                                  "  return\n}");
  const Claim *claim = &answer(s, 0)->predicated;
  cr_assert(claim->count && claim->stable.count == 1);
  cr_expect(str_is(claim->stable.at[0]->name, "%n"));
}
