// affine to arith, scf and memref. Divisions first come out as they are in a map; the analysis of
// the result then tells which of them need no correction for a negative dividend.
#include "ir/evaluate.h"
#include "ir/mlir/mlir.h"
#include "ir/mlir/transfers.h"
#include "ir/unfold.h"
#include "lower/divide.h"
#include "lower/lower.h"
#include "lower/range_query.h"

static void append(Arena *arena, ValueVec *list, Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    vec_push(arena, list, values[i]);
}

// Replaces `op` by an operation with the same results, regions and attributes.
static Op *rebuild(Builder *b, Op *op, OpCode code, Value *const *operands, uint32_t count) {
  Op *twin = build_op(b, code, operands, count);
  twin->syntax = op->syntax;
  for (uint32_t i = 0; i < op->result_count; i++)
    op_add_result(b->ir, twin, op->results[i]->type);
  for (uint32_t i = 0; i < op->region_count; i++)
    region_move(op->regions[i], op_add_region(b->ir, twin), NULL);
  op_replace(b, op, twin->results);
  return twin;
}

static void lower_access(Builder *b, Op *op) {
  bool is_store = op->code == OP_AFFINE_STORE;
  const AffineMap *map = &op->data.affine->map;
  ValueVec operands = {0};
  append(b->ir->arena, &operands, op->operands, 1 + is_store);
  append(b->ir->arena, &operands, unfold_map(b, map, op->operands + 1 + is_store),
         map->results.count);
  rebuild(b, op, is_store ? OP_MEMREF_STORE : OP_MEMREF_LOAD, operands.at, operands.count);
}

static void lower_for(Builder *b, Op *op) {
  Bounds bounds = unfold_bounds(b, op, op->operands);
  Dimension d = bounds.dimensions.at[0];
  ValueVec operands = {0};
  append(b->ir->arena, &operands, (Value *[]){d.lower, d.upper, d.step}, 3);
  append(b->ir->arena, &operands, bounds.rest.at, bounds.rest.count);
  rebuild(b, op, OP_FOR, operands.at, operands.count);
}

static Value *build_identity(Builder *b, const Op *loop, uint32_t index) {
  OpCode code = reduction_code(loop->data.affine->parallel->reductions.at[index]);
  const Type *type = loop->results[index]->type;
  Int identity;
  if (!reduction_identity(b->ir->arena, code, type_scalar(type), &identity))
    fail(b->ir->arena->failure, FAILURE_INPUT, loop->position,
         "this kind of reduction cannot be lowered");
  return build_constant(b, type, identity);
}

static void build_reduce(Builder *b, Op *yield, MixedVec kinds) {
  builder_before(b, yield);
  Op *reduce = rebuild(b, yield, OP_REDUCE, yield->operands, yield->operand_count);
  for (uint32_t i = 0; i < kinds.count; i++) {
    Value *term = reduce->operands[i];
    builder_at_end(b,
                   build_block(b, op_add_region(b->ir, reduce), NULL, (Value *[]){term, term}, 2));
    Value **pair = b->block->parameters.at;
    Value *total = build_binary(b, reduction_code(kinds.at[i]), pair[0], pair[1], 0);
    build_op(b, OP_REDUCE_RETURN, &total, 1);
  }
}

static void lower_parallel(Builder *b, Op *op) {
  Arena *arena = b->ir->arena;
  Bounds bounds = unfold_bounds(b, op, op->operands);
  if (!bounds.dimensions.count) { // an scf.parallel needs one
    Value *zero = build_index(b, 0), *one = build_index(b, 1);
    vec_push(arena, &bounds.dimensions, (Dimension){zero, one, one});
    block_add_parameter(b->ir, op_body(op, 0), one->type);
  }
  ValueVec operands = {0};
  vec_each (d, &bounds.dimensions)
    vec_push(arena, &operands, d->lower);
  vec_each (d, &bounds.dimensions)
    vec_push(arena, &operands, d->upper);
  vec_each (d, &bounds.dimensions)
    vec_push(arena, &operands, d->step);
  for (uint32_t i = 0; i < op->result_count; i++)
    vec_push(arena, &operands, build_identity(b, op, i));
  Op *loop = rebuild(b, op, OP_PARALLEL, operands.at, operands.count);
  build_reduce(b, op_body(loop, 0)->last, op->data.affine->parallel->reductions);
}

static void lower_op(Builder *b, Op *op) {
  builder_before(b, op);
  Value **results = unfold_results(b, op, op->operands);
  if (results)
    op_replace(b, op, results);
  else if (op->code == OP_AFFINE_LOAD || op->code == OP_AFFINE_STORE)
    lower_access(b, op);
  else if (op->code == OP_AFFINE_FOR)
    lower_for(b, op);
  else if (op->code == OP_AFFINE_PARALLEL)
    lower_parallel(b, op);
  else if (op->code == OP_AFFINE_IF)
    rebuild(b, op, OP_IF, (Value *[]){unfold_set(b, &op->data.affine->map, op->operands)}, 1);
  else if (op->code == OP_AFFINE_YIELD)
    rebuild(b, op, OP_YIELD, op->operands, op->operand_count);
  else if (op->code == OP_OTHER && str_starts_with(mlir_op_name(op), "affine.") &&
           !mlir_lower_transfer(b, op))
    fail(b->ir->arena->failure, FAILURE_INPUT, op->position, "%.*s cannot be lowered",
         STR_ARG(mlir_op_name(op)));
}

static void lower_division(Builder *b, Op *op, Signedness signedness) {
  Value *divisor = op->operands[1];
  builder_before(b, op);
  op_replace_with(b, op, build_division(b, op->code, op->operands[0], divisor, signedness));
  if (!divisor->use_count && value_constant(divisor))
    op_erase(b, divisor->def);
}

// Those from `first_id` on are new, and so have positive divisors.
static void lower_divisions(Builder *b, const Op *root, uint32_t first_id, Arena *scratch) {
  Arena *arena = b->ir->arena;
  RangeQueryVec dividends = {0};
  OpVec shifts = {0};
  op_each_nested(op, root) {
    if (op->id < first_id || !op_is(op, TRAIT_BINARY | TRAIT_MAY_TRAP))
      continue;
    if (division_depends_on_sign(op->code, op->operands[1]))
      vec_push(arena, &dividends, (RangeQuery){op, op->operands[0], NULL, SIGNED, INTERVAL_ALL});
    else
      vec_push(arena, &shifts, op);
  }
  answer_queries(arena, scratch, dividends);
  vec_each (dividend, &dividends)
    lower_division(b, dividend->at, int_sign(dividend->answer.low) < 0 ? SIGNED : UNSIGNED);
  vec_each (op, &shifts)
    lower_division(b, *op, SIGNED);
}

void lower_affine(Ir *ir, Op *root, Arena *scratch) {
  ir_track_uses(ir, root);
  Builder b = {.ir = ir};
  uint32_t first_id = ir->op_count;
  OpVec ops = ops_within(ir->arena, root);
  vec_each (op, &ops)
    if (!op_is_erased(*op))
      lower_op(&b, *op);
  lower_divisions(&b, root, first_id, scratch);
}
