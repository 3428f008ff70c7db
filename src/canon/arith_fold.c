// What all operations of arith have in common: constants, poison and identity elements.
#include "canon/arith.h"

#include "ir/mlir/mlir.h"

enum { MAX_OPERANDS = 3, MAX_RESULTS = 2 };

// One lane for a scalar or a splat; none if `value` is no constant, or one that is not known.
static IntVec lanes_of(const Value *value) {
  Op *constant = value_def_if(value, OP_CONST);
  if (value_constant(value))
    return (IntVec){.at = &constant->data.constant, .count = 1};
  return constant ? mlir_constant_lanes(constant) : (IntVec){0};
}

static bool evaluate_lane(Builder *b, const Op *op, uint32_t lane, IntVec *results) {
  Int operands[MAX_OPERANDS], values[MAX_RESULTS];
  for (uint32_t i = 0; i < op->operand_count; i++) {
    IntVec lanes = lanes_of(op->operands[i]);
    if (!lanes.count)
      return false;
    operands[i] = lanes.at[lane % lanes.count];
  }
  if (!evaluate_plainly(b, op, operands, values))
    return false;
  for (uint32_t i = 0; i < op->result_count; i++)
    vec_push(b->ir->arena, &results[i], values[i]);
  return true;
}

// What is undefined in any lane, or poison whatever the flags, stays as it is.
static bool fold_constants(Builder *b, Op *op) {
  if (!has_only_constants(op) || !has_constants(op_result(op)->type))
    return false;
  uint32_t lane_count = 1;
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (!value_constant(op->operands[i]))
      lane_count = op_result(op)->type->lanes;
  IntVec results[MAX_RESULTS] = {0};
  for (uint32_t lane = 0; !lane || lane < lane_count; lane++)
    if (!evaluate_lane(b, op, lane, results))
      return false;
  Value *constants[MAX_RESULTS];
  for (uint32_t i = 0; i < op->result_count; i++) {
    constants[i] = build_constant(b, op->results[i]->type, INT_ZERO);
    mlir_set_constant_lanes(b->ir, constants[i]->def, results[i]);
  }
  op_replace(b, op, constants);
  return true;
}

// A select takes poison from its condition alone. Division by poison is undefined, and stays.
static bool spread_poison(Builder *b, Op *op) {
  bool heeds_first_alone = op->code == OP_SELECT || op_traits(op) & TRAIT_MAY_TRAP;
  if (!value_def_if(op->operands[0], OP_POISON) &&
      (heeds_first_alone || !value_def_if(op->operands[op->operand_count - 1], OP_POISON)))
    return false;
  Value *poisons[MAX_RESULTS];
  for (uint32_t i = 0; i < op->result_count; i++)
    poisons[i] = build_poison(b, op->results[i]->type);
  op_replace(b, op, poisons);
  return true;
}

// Other patterns then look for a constant on the right alone.
static bool move_constant_right(Builder *b, Op *op) {
  if (!value_def_if(op->operands[0], OP_CONST) || value_def_if(op->operands[1], OP_CONST))
    return false;
  return op_become_binary(b, op, op->code, op->flags, op->operands[1], op->operands[0]);
}

static bool drop_identity(Builder *b, Op *op) {
  const Int *right = op->operand_count == 2 ? value_constant(op->operands[1]) : NULL;
  Int identity;
  if (!right || has_only_constants(op) ||
      !op_right_identity(b->ir->arena, op->code, type_scalar(op_result(op)->type), &identity))
    return false;
  return int_equal(*right, identity) && op_replace_with(b, op, op->operands[0]);
}

static const Op *select_of_constants(const Value *value) {
  const Op *select = value_def_if(value, OP_SELECT);
  return select && value_constant(select->operands[1]) && value_constant(select->operands[2])
             ? select
             : NULL;
}

// f(select(c, k, l)) is select(c, f(k), f(l)), for constants k and l; likewise for several on one
// c.
static bool fold_through_select(Builder *b, Op *op) {
  const Op *select = NULL;
  Int if_true[MAX_OPERANDS], if_false[MAX_OPERANDS], true_result, false_result;
  if (op->result_count != 1 || op->code == OP_SELECT || !has_constants(op_result(op)->type))
    return false;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    const Int *constant = value_constant(op->operands[i]);
    if (!constant) {
      const Op *earlier = select;
      select = select_of_constants(op->operands[i]);
      if (!select || (earlier && earlier->operands[0] != select->operands[0]))
        return false;
    }
    if_true[i] = constant ? *constant : *value_constant(select->operands[1]);
    if_false[i] = constant ? *constant : *value_constant(select->operands[2]);
  }
  if (!select || !evaluate_plainly(b, op, if_true, &true_result) ||
      !evaluate_plainly(b, op, if_false, &false_result))
    return false;
  const Type *type = op_result(op)->type;
  Value *operands[] = {select->operands[0], build_constant(b, type, true_result),
                       build_constant(b, type, false_result)};
  return op_replace_with(b, op, build_value(b, OP_SELECT, type, operands, 3));
}

const Pattern arith_fold_patterns[] = {
    PATTERN_FOR(fold_constants, TRAIT_ELEMENTWISE),
    PATTERN_FOR(spread_poison, TRAIT_ELEMENTWISE),
    PATTERN_FOR(move_constant_right, TRAIT_COMMUTATIVE),
    PATTERN_FOR(drop_identity, TRAIT_ELEMENTWISE),
    PATTERN_FOR(fold_through_select, TRAIT_ELEMENTWISE),
    {0},
};
