// The flattened copy computes what the original does, and its loops and values have their names.
#include "ir/cfg.h"
#include "ir/edit.h"
#include "ir/mlir/mlir.h"
#include "prepare/flatten.h"
#include "prepare/prepare.h"
#include "support/files.h"
#include "support/random_mlir.h"
#include "support/rewriting.h"

// A digest of the calls of a run and of what it returns, unless any of that is poison.
typedef struct {
  uint64_t digest;
  bool has_poison;
} Trace;

static void record(Trace *trace, const Int *values, uint32_t count) {
  trace->digest++;
  for (uint32_t i = 0; i < count; i++) {
    trace->has_poison |= is_poison(values[i]);
    trace->digest = hash_mix(trace->digest, values[i].low);
  }
}

static Outcome record_call(void *context, const Op *op, const Int *operands, Int *results) {
  (void)results;
  record(context, operands, op->operand_count);
  return op->code == OP_CALL ? RUN_RETURNED : RUN_UNSUPPORTED;
}

static Outcome run(Interpreter *it, Trace *trace, const Int *arguments, uint64_t fuel) {
  *trace = (Trace){0};
  Outcome outcome = interpret(it, arguments, fuel);
  if (outcome == RUN_RETURNED)
    record(trace, interpreter_results(it).at, interpreter_results(it).count);
  return outcome;
}

// Returns how many runs were compared.
static uint32_t compare_runs(Ir *ir, const Op *func, Random *random, uint32_t runs) {
  Arena *arena = ir->arena, scratch = {.failure = arena->failure};
  Flat *flat = flatten(arena, func, NULL);
  function_prepare(&flat->function);
  Trace before, after;
  Interpreter *original =
      interpreter_for_func(ir, func, &scratch, (Host){&before, .call = record_call});
  Interpreter *copy =
      interpreter_for_function(&flat->function, &scratch, (Host){&after, .call = record_call});
  uint32_t compared = 0;
  while (runs--) {
    Int arguments[8];
    for (size_t i = 0; i < countof(arguments); i++)
      arguments[i] = int_of(random_between(random, -8, 7));
    if (run(original, &before, arguments, 200) != RUN_RETURNED || before.has_poison)
      continue;
    Outcome outcome = run(copy, &after, arguments, 5000);
    require(outcome == RUN_UNSUPPORTED ||
                (outcome == RUN_RETURNED && before.digest == after.digest),
            "@%.*s at byte %u differs", STR_ARG(func->data.callee), func->position);
    compared += outcome == RUN_RETURNED;
  }
  arena_free(&scratch);
  return compared;
}

static uint32_t compare_module(Arena *arena, Str text, Random *random, uint32_t runs) {
  Ir *ir = ir_new(arena);
  uint32_t compared = 0;
  const Op *module = mlir_read(ir, text);
  block_each_op (func, op_body(module, 0))
    if (func->code == OP_FUNC && op_body(func, 0))
      compared += compare_runs(ir, func, random, runs);
  return compared;
}

Test(flatten, every_kind_of_loop_keeps_its_meaning) {
  TEST_ARENA(arena);
  Str text = test_read_file(arena, "tests/scev/data/loops.mlir");
  cr_expect_gt(compare_module(arena, text, &(Random){1}, 200), 1800);
}

Test(flatten, random_programs_keep_their_meaning) {
  TEST_ARENA(arena);
  uint32_t compared = 0, programs = test_rounds(200);
  for (uint64_t seed = 1; seed <= programs; seed++) {
    arena_reset(arena);
    const char *text = random_mlir(arena, (ProgramShape){seed, 40, seed % 2 ? 4 : 8, false});
    compared += compare_module(arena, str_from(text), &(Random){seed}, 10);
  }
  cr_expect_gt(compared, 3 * programs);
}

static LineColumn locate(void *text, size_t position) {
  return str_locate(str_from(text), position);
}

Test(flatten, each_header_has_a_name_of_its_own) {
  TEST_ARENA(arena);
  char text[] = "func.func @f(%n: index, %c: i1) {\n"
                "  affine.for %i = 0 to %n { }\n"
                "  scf.forall (%i, %j) in (%n, 2) { }\n"
                "  scf.while : () -> () { scf.condition(%c) } do { scf.yield }\n"
                "  cf.br ^again\n"
                "^again:\n"
                "  cf.br ^again\n}";
  const Op *func = op_body(mlir_read(ir_new(arena), str_from(text)), 0)->first;
  Flat *flat = flatten(arena, func, &(Locator){text, locate});
  Text names = {.arena = arena};
  const Cfg *cfg = cfg_new(flat->function.ir, flat->function.body);
  vec_each (loop, &cfg->loops)
    text_format(&names, "%.*s ", STR_ARG((*loop)->header->name));
  cr_expect_str_eq(text_str(&names).at, "%i %i@3:3 %j 4:3 ^again ");

  Op *loop = op_body(func, 0)->first;
  Value *n = loop->operands[0];
  cr_expect_eq(flat_original_loop(flat, flat_header(flat, loop)), loop);
  cr_expect_eq(flat_original_value(flat, flat_value(flat, n)), n);
  cr_expect(str_is(flat_value(flat, n)->name, "%n"));
}
