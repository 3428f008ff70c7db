// Whatever a random program reports lies in the range that a glance gives it at that place.
#include "interpreter/interpret.h"
#include "ir/edit.h"
#include "ir/mlir/mlir.h"
#include "scev/glance.h"
#include "support/random_mlir.h"

typedef struct {
  Arena *arena;
  uint64_t seed;
  uint32_t narrow_ranges;
} Check;

static Outcome check_report(void *context, const Op *call, const Int *operands, Int *results) {
  (void)results;
  Check *check = context;
  const Value *value = call->operand_count ? call->operands[0] : NULL;
  if (!value || !value->width || is_poison(operands[0]))
    return RUN_RETURNED;
  Viewpoint view;
  viewpoint_at(&view, call);
  for (Signedness signedness = UNSIGNED; signedness <= SIGNED; signedness++) {
    Interval range = glance_range(check->arena, value, glance(&view, value), signedness);
    require(interval_contains(range, int_wrap(check->arena, operands[0], value->width, signedness)),
            "seed %d, at byte %u", (int)check->seed, call->position);
    check->narrow_ranges +=
        !value_constant(value) &&
        !interval_within(interval_of_type(check->arena, value->width, signedness), range);
  }
  return RUN_RETURNED;
}

Test(glance, ranges_hold) {
  TEST_ARENA(arena);
  Arena scratch = {.failure = arena->failure};
  Check check = {.arena = arena};
  for (check.seed = 1; check.seed <= test_rounds(600); check.seed++) {
    arena_reset(arena);
    Ir *ir = ir_new(arena);
    const char *text =
        random_mlir(arena, (ProgramShape){check.seed, 60, 3 + check.seed % 3, false});
    const Op *func = op_body(mlir_read(ir, str_from(text)), 0)->last;
    Interpreter *it =
        interpreter_for_func(ir, func, &scratch, (Host){&check, .call = check_report});
    Random random = {check.seed};
    for (int run = 0; run < 16; run++) {
      Int arguments[8];
      for (size_t i = 0; i < countof(arguments); i++)
        arguments[i] = int_of(random_between(&random, -16, 15));
      interpret(it, arguments, 100);
    }
  }
  arena_free(&scratch);
  cr_expect_gt(check.narrow_ranges, 1000);
}
