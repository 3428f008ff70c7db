// Editing and building, checked by verifying, writing and running the result.
#include "ir/build.h"

#include "ir/mlir/mlir.h"
#include "ir/verify.h"
#include "support/equivalence.h"
#include "support/random_mlir.h"

typedef struct {
  Builder b;
  Op *module, *function;
  Value **parameters;
} Edited;

// The function is the last of the module.
static Edited open_for_editing(Arena *arena, const char *text) {
  Edited e = {.b.ir = ir_new(arena)};
  e.module = mlir_read(e.b.ir, str_from(text));
  e.function = op_body(e.module, 0)->last;
  e.parameters = op_body(e.function, 0)->parameters.at;
  ir_track_uses(e.b.ir, e.module);
  builder_before(&e.b, op_body(e.function, 0)->last);
  return e;
}

static void expect_like(const Edited *e, const char *expected) {
  ir_verify(e->b.ir, e->module);
  Text text = {.arena = e->b.ir->arena};
  mlir_write(&text, e->b.ir, e->module, MLIR_CUSTOM);
  cr_expect(expect_refinement(expected, text_str(&text).at, (Trials){.runs = 16}));
}

static const char SUM[] = "func.func @f(%x: i4, %y: i4) -> i4 {\n"
                          "  %s = arith.addi %x, %y : i4\n"
                          "  return %s : i4\n}";

Test(edit, uses_are_exact_and_stale_users_are_skipped) {
  TEST_ARENA(arena);
  Edited e = open_for_editing(arena, SUM);
  Value *x = e.parameters[0], *y = e.parameters[1];
  Op *sum = op_body(e.function, 0)->first, *square = build_binary(&e.b, OP_MUL, x, x, 0)->def;
  cr_expect_eq(x->use_count, 3);
  op_set_operand(&e.b, sum, 0, y);
  op_set_operand(&e.b, square, 0, y);
  cr_expect(x->use_count == 1 && value_users(x).at[0] == square);
  op_erase(&e.b, square);
  cr_expect(x->use_count == 0 && value_users(x).count == 0 && y->use_count == 2);
  value_replace(&e.b, y, x);
  cr_expect(sum->operands[0] == x && sum->operands[1] == x && !y->use_count);
}

Test(edit, a_clone_stands_in_for_a_whole_function) {
  TEST_ARENA(arena);
  for (uint64_t seed = 1; seed <= 10; seed++) {
    const char *text = random_mlir(arena, (ProgramShape){.seed = seed});
    Edited e = open_for_editing(arena, text);
    builder_before(&e.b, e.function);
    Op *copy = op_clone(&e.b, e.function, &(CloneMap){0});
    cr_expect_eq(ops_within(arena, copy).count, ops_within(arena, e.function).count);
    op_erase(&e.b, e.function);
    expect_like(&e, text);
  }
}

// Each of these builds x + y in its own way, for the function to return.
static void expect_sum(Edited *e, Value *sum) {
  op_set_operand(&e->b, e->function->regions[0]->last->last, 0, sum);
  expect_like(e, SUM);
}

static void yield_at_end(Builder *b, const Op *op, uint32_t region, Value *value) {
  builder_at_end(b, op_body(op, region));
  build_op(b, OP_YIELD, &value, 1);
}

Test(build, for_loop) {
  TEST_ARENA(arena);
  Edited e = open_for_editing(arena, SUM);
  Builder *b = &e.b;
  Value *count = build_resize(b, e.parameters[1], ir_index_type(b->ir), UNSIGNED);
  Op *loop = build_for(b, build_index(b, 0), count, build_index(b, 1), e.parameters, 1);
  Value *carried = op_body(loop, 0)->parameters.at[1];
  builder_at_start(b, op_body(loop, 0));
  yield_at_end(b, loop, 0, build_binary(b, OP_ADD, carried, build_integer(b, carried->type, 1), 0));
  expect_sum(&e, op_result(loop));
}

Test(build, choices) {
  TEST_ARENA(arena);
  Edited e = open_for_editing(arena, SUM);
  Builder *b = &e.b;
  Value *x = e.parameters[0], *y = e.parameters[1], *sum = b->before->operands[0];
  Op *test =
      build_if(b, build_compare(b, CMP_EQ, x, build_integer(b, x->type, 0)), &x->type, 1, true);
  yield_at_end(b, test, 0, y);
  yield_at_end(b, test, 1, sum);
  expect_sum(&e, op_result(test));
}

Test(build, branches) {
  TEST_ARENA(arena);
  Edited e = open_for_editing(arena, SUM);
  Builder *b = &e.b;
  Value *x = e.parameters[0], *y = e.parameters[1], *sum = b->before->operands[0];
  Block *end = block_split(b, b->before), *detour = build_block(b, end->region, end, NULL, 0);
  Value *joined = block_add_parameter(b->ir, end, x->type);
  Value *is_zero = build_compare(b, CMP_EQ, y, build_integer(b, y->type, 0));
  build_branch(b, build_not(b, is_zero), detour, NULL, end, &x);
  builder_at_end(b, detour);
  build_jump(b, end, &sum);
  expect_sum(&e, joined);
}
