// Random expressions are expanded and run on every input of 3 bits, where nothing may trap.
#include "expr/rewrite.h"
#include "interpreter/interpret.h"
#include "lower/expand.h"
#include "support/support.h"

enum { WIDTH = 3, INPUTS = 2 };

static Expr random_expr(ExprPool *pool, Random *random, int depth) {
  if (!depth) {
    int64_t leaf = random_between(random, 0, INPUTS);
    return leaf ? expr_lift(pool, expr_symbol(pool, (uint32_t)leaf, WIDTH),
                            random_between(random, 0, 3) ? SIGNED : UNSIGNED)
                : expr_int(pool, random_between(random, -9, 9));
  }
  static Expr (*const binary[])(ExprPool *, Expr, Expr) = {expr_add, expr_sub, expr_mul,
                                                           expr_min, expr_max, expr_floordiv};
  static Expr (*const divisions[])(ExprPool *, Expr, Expr) = {expr_floordiv, expr_ceildiv,
                                                              expr_truncdiv, expr_mod};
  static Expr (*const comparisons[])(ExprPool *, Expr, Expr) = {expr_lt, expr_le, expr_eq, expr_ne};
  Expr x = random_expr(pool, random, depth - 1);
  Expr y = random_expr(pool, random, (int)random_between(random, 0, depth - 1));
  uint64_t choice = random_next(random);
  switch (random_between(random, 0, 7)) {
  case 0:
    return divisions[choice % countof(divisions)](pool, x,
                                                  expr_int(pool, random_between(random, 2, 5)));
  case 1:
    return expr_select(pool, comparisons[choice % countof(comparisons)](pool, x, y), y, pool->one);
  case 2:
    return expr_binomial(pool, x, 2 + choice % 3);
  case 3:
    return expr_wrap(pool, x, 2 + choice % 3, random_between(random, 0, 1) ? SIGNED : UNSIGNED);
  default:
    return binary[choice % countof(binary)](pool, x, y);
  }
}

static bool input_value(void *inputs, Expr leaf, Int *value) {
  *value = ((const Int *)inputs)[leaf->leaf - 1];
  return true;
}

// A function of the inputs that returns `e` in `width` bits; NULL if it cannot be expanded.
static Function *function_for(ExprPool *pool, Expr e, uint32_t width) {
  Arena *arena = pool->arena;
  Function *function = arena_new(arena, Function);
  *function = (Function){.ir = ir_new(arena), .body = arena_new(arena, Region)};
  Builder b = {.ir = function->ir};
  b.ir->tracks_uses = true;
  builder_at_end(&b, build_block(&b, function->body, NULL, NULL, 0));
  AvailableVec available = {0};
  for (uint32_t i = 1; i <= INPUTS; i++)
    vec_push(arena, &available,
             (AvailableValue){block_add_parameter(b.ir, b.block, ir_integer_type(b.ir, WIDTH)),
                              expr_lift(pool, expr_symbol(pool, i, WIDTH), SIGNED), false});
  Value *value =
      expand(&b, facts_new(pool, (LeafOracle){0}), available, e, ir_integer_type(b.ir, width));
  require(value || !b.block->first, "a failed expansion leaves operations behind");
  return value && build_op(&b, OP_RETURN, &value, 1) ? function : NULL;
}

Test(expand, agrees_with_evaluation) {
  TEST_ARENA(arena);
  Arena scratch = {.failure = arena->failure};
  uint64_t expanded = 0, rounds = test_rounds(3000);
  for (uint64_t seed = 1; seed <= rounds; seed++) {
    arena_reset(arena);
    ExprPool *pool = expr_pool_new(arena);
    Expr e = random_expr(pool, &(Random){seed}, 1 + (int)(seed / 4 % 3));
    uint32_t width = 2 + seed % 4;
    Function *function = function_for(pool, e, width);
    Interpreter *it = function ? interpreter_for_function(function, &scratch, (Host){0}) : NULL;
    expanded += it != NULL;
    for (int bits = 0; it && bits < 1 << WIDTH * INPUTS; bits++) {
      Int inputs[] = {int_of(bits % (1 << WIDTH)), int_of(bits >> WIDTH)}, expected;
      require(
          expr_evaluate(arena, e, input_value, inputs, &expected) &&
              interpret(it, inputs, 10) == RUN_RETURNED &&
              int_equal(interpreter_results(it).at[0], int_wrap(arena, expected, width, UNSIGNED)),
          "seed %d, inputs %#o", (int)seed, bits);
    }
  }
  arena_free(&scratch);
  cr_expect_gt(expanded, rounds * 3 / 4);
}

Test(expand, the_span_of_two_bounds_needs_no_wider_type) {
  TEST_ARENA(arena);
  ExprPool *pool = expr_pool_new(arena);
  Expr lower = expr_lift(pool, expr_symbol(pool, 1, WIDTH), SIGNED);
  Expr upper = expr_lift(pool, expr_symbol(pool, 2, WIDTH), SIGNED);
  Expr span = expr_max(pool, pool->zero, expr_sub(pool, upper, lower));
  const Op *first = function_for(pool, span, WIDTH)->body->first->first;
  cr_expect(first->code == OP_SMAX && first->next->code == OP_SUB &&
            first->next->next->code == OP_RETURN);
}
