#include "canon/branches.h"

#include "canon/equivalence.h"
#include "canon/pattern.h"
#include "ir/mlir/mlir.h"

bool switch_drop_cases(Builder *b, Op *op, const bool *drop) {
  IntVec kept = {0};
  for (uint32_t i = 0; i < op->data.cases.count; i++)
    if (!drop[i + 1])
      vec_push(b->ir->arena, &kept, op->data.cases.at[i]);
  if (kept.count == op->data.cases.count)
    return false;
  op->data.cases = kept;
  if (op->code == OP_SWITCH)
    op_drop_edges(b, op, drop);
  else
    op_drop_regions(b, op, drop);
  op_changed(b, op);
  return true;
}

static bool jump_along(Builder *b, Op *op, const Edge *edge) {
  build_jump(b, edge->to, edge->arguments.at);
  op_erase(b, op);
  return true;
}

static bool same_edge(const Edge *a, const Edge *b) {
  if (a->to != b->to)
    return false;
  for (uint32_t i = 0; i < a->arguments.count; i++)
    if (a->arguments.at[i] != b->arguments.at[i])
      return false;
  return true;
}

static bool take_constant_branch(Builder *b, Op *op) {
  const Int *condition = value_constant(op->operands[0]);
  return condition && jump_along(b, op, &op->edges[int_is(*condition, 0)]);
}

static bool take_only_target(Builder *b, Op *op) {
  for (uint32_t i = 1; i < op->edge_count; i++)
    if (!same_edge(&op->edges[0], &op->edges[i]))
      return false;
  return jump_along(b, op, &op->edges[0]);
}

// Weights would have to be swapped too, so a branch that has them stays.
static bool swap_negated_branch(Builder *b, Op *op) {
  Value *condition = negated_condition(op->operands[0]);
  if (!condition || mlir_has_properties(op))
    return false;
  Edge first = op->edges[0];
  op->edges[0] = op->edges[1];
  op->edges[1] = first;
  op_set_operand(b, op, 0, condition);
  return true;
}

static bool take_constant_case(Builder *b, Op *op) {
  const Int *selector = value_constant(op->operands[0]);
  if (!selector)
    return false;
  for (uint32_t i = 0; i < op->data.cases.count; i++)
    if (int_equal(op->data.cases.at[i], *selector))
      return jump_along(b, op, &op->edges[i + 1]);
  return jump_along(b, op, &op->edges[0]);
}

static bool drop_cases_like_default(Builder *b, Op *op) {
  bool *drop = arena_array(b->ir->arena, bool, op->data.cases.count + 1);
  for (uint32_t i = 1; i <= op->data.cases.count; i++)
    drop[i] = op->code == OP_SWITCH ? same_edge(&op->edges[0], &op->edges[i])
                                    : blocks_equivalent(b->ir, op_body(op, 0), op_body(op, i));
  return switch_drop_cases(b, op, drop);
}

static bool drop_true_assert(Builder *b, Op *op) {
  const Int *condition = value_constant(op->operands[0]);
  if (!condition || int_is(*condition, 0))
    return false;
  op_erase(b, op);
  return true;
}

const Pattern branch_patterns[] = {
    PATTERN(take_constant_branch, OP_BRANCH),
    PATTERN(take_constant_case, OP_SWITCH),
    PATTERN(take_only_target, OP_BRANCH, OP_SWITCH),
    PATTERN(swap_negated_branch, OP_BRANCH),
    PATTERN(drop_cases_like_default, OP_SWITCH, OP_INDEX_SWITCH),
    PATTERN(drop_true_assert, OP_ASSERT),
    {0},
};
