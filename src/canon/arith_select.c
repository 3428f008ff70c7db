// arith.select. The arm that is not chosen may be poison, so it is never turned into and or or.
#include "canon/rule.h"

static bool select_known_arm(Builder *b, Op *op) {
  const Int *condition = value_constant(op->operands[0]);
  if (condition)
    return op_replace_with(b, op, op->operands[int_is(*condition, 0) ? 2 : 1]);
  for (uint32_t arm = 1; arm <= 2; arm++)
    if (value_def_if(op->operands[arm], OP_POISON))
      return op_replace_with(b, op, op->operands[3 - arm]);
  return false;
}

static const Rule select_rules[] = {
    {SELECT(W, X, X), X},
    {SELECT(W, W, X), SELECT(W, NUMBER(1), X)},
    {SELECT(W, X, W), SELECT(W, X, NUMBER(0))},
    {SELECT(W, NOT(W), X), SELECT(W, NUMBER(0), X)},
    {SELECT(W, X, NOT(W)), SELECT(W, X, NUMBER(1))},
    {SELECT(NOT(W), X, Y), SELECT(W, Y, X)},
    {SELECT(W, SELECT(W, X, Y), Z), SELECT(W, X, Z)},
    {SELECT(W, X, SELECT(W, Y, Z)), SELECT(W, X, Z)},
    {0},
};

static bool simplify_select(Builder *b, Op *op) {
  return apply_rules(b, op, select_rules);
}

// The condition, extended or negated.
static bool select_of_bits(Builder *b, Op *op) {
  Value *condition = op->operands[0], *if_true = op->operands[1], *if_false = op->operands[2];
  const Type *type = op_result(op)->type;
  if (type_scalar(type)->kind == TYPE_FLOAT ||
      (type->kind == TYPE_SHAPED) != (condition->type->kind == TYPE_SHAPED))
    return false;
  if (type == condition->type && is_number(b, if_true, 0) && is_number(b, if_false, 1))
    return op_become_binary(b, op, OP_XOR, 0, condition, if_false);
  bool is_one = is_number(b, if_true, 1);
  return is_number(b, if_false, 0) && (is_one || is_number(b, if_true, -1)) &&
         op_become_resize(b, op, condition, is_one ? UNSIGNED : SIGNED, 0);
}

// A choice between the two values that the condition compares.
static bool select_of_compared(Builder *b, Op *op) {
  static const OpCode extremes[] = {
      [CMP_SLT] = OP_SMIN, [CMP_SLE] = OP_SMIN, [CMP_SGT] = OP_SMAX, [CMP_SGE] = OP_SMAX,
      [CMP_ULT] = OP_UMIN, [CMP_ULE] = OP_UMIN, [CMP_UGT] = OP_UMAX, [CMP_UGE] = OP_UMAX};
  const Op *test = value_def_if(op->operands[0], OP_ICMP);
  Value *x = op->operands[1], *y = op->operands[2];
  if (!test)
    return false;
  bool in_order = test->operands[0] == x;
  if (test->operands[!in_order] != x || test->operands[in_order] != y)
    return false;
  Predicate predicate = in_order ? test->data.predicate : predicate_swapped(test->data.predicate);
  if (predicate == CMP_EQ || predicate == CMP_NE)
    return op_replace_with(b, op, predicate == CMP_EQ ? y : x);
  return op_become_binary(b, op, extremes[predicate], 0, x, y);
}

const Pattern arith_select_patterns[] = {
    PATTERN(select_known_arm, OP_SELECT),
    PATTERN(simplify_select, OP_SELECT),
    PATTERN(select_of_bits, OP_SELECT),
    PATTERN(select_of_compared, OP_SELECT),
    {0},
};
