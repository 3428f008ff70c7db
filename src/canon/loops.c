// The patterns of the loops of scf and fir that need no analysis. Carried values that are unused,
// invariant or duplicated are left to forwarding.c.
#include "canon/forwarding.h"
#include "canon/pattern.h"
#include "ir/mlir/mlir.h"
#include "ir/regions.h"
#include "ir/values.h"

static Invocations body_runs(const Builder *b, const Op *loop) {
  return region_invocations(b->ir->arena, loop->regions[0]);
}

static bool is_once(Invocations runs) {
  return int_is(runs.least, 1) && int_is(runs.most, 1);
}

// Replaces a loop by the last operands of `source`, and `final` if it has a final value.
static bool replace_loop(Builder *b, Op *loop, Value *final, const Op *source) {
  uint32_t count = loop_carried_count(loop);
  if (count < loop->result_count)
    value_replace(b, loop->results[0], final);
  for (uint32_t i = 1; i <= count; i++)
    value_replace(b, loop->results[loop->result_count - i],
                  source->operands[source->operand_count - i]);
  op_erase(b, loop);
  return true;
}

static bool remove_zero_trip_loop(Builder *b, Op *op) {
  return int_is(body_runs(b, op).most, 0) &&
         replace_loop(b, op, loop_bound(op, BOUND_LOWER, 0).value, op);
}

static bool inline_single_trip_loop(Builder *b, Op *op) {
  if (!is_once(body_runs(b, op)))
    return false;
  uint32_t count = loop_carried_count(op);
  Value **arguments = arena_array(b->ir->arena, Value *, count + 1);
  Value *lower = arguments[0] = op->operands[BOUND_LOWER], *final = NULL;
  memcpy(arguments + 1, op->operands + op->operand_count - count, count * sizeof(Value *));
  if (op->flags & FLAG_FINAL_VALUE)
    final = build_binary(b, OP_ADD, lower, op->operands[BOUND_STEP], 0);
  return replace_loop(b, op, final, block_inline(b, op_body(op, 0), arguments));
}

// A loop that runs at all ends with what its body yields, if that is the same in every pass.
static bool forward_invariant_yields(Builder *b, Op *op) {
  if (int_is(body_runs(b, op).least, 0))
    return false;
  const Op *yield = op_body(op, 0)->last;
  bool changed = false;
  for (uint32_t i = 1; i <= loop_carried_count(op); i++) {
    Value *result = op->results[op->result_count - i];
    Value *value = yield->operands[yield->operand_count - i];
    if (result->use_count && value_block(value) != yield->block) {
      value_replace(b, result, value);
      changed = true;
    }
  }
  return changed;
}

static Value *bound_value(Builder *b, LoopBound bound) {
  return bound.value ? bound.value : build_index(b, bound.literal);
}

// DYNAMIC unless the bound is a constant.
static int64_t bound_literal(LoopBound bound) {
  return !bound.value || value_as_int64(bound.value, &bound.literal) ? bound.literal : DYNAMIC;
}

// Gives a parallel loop the bounds of those of its dimensions that are not dropped. Constant
// bounds of an scf.forall become literals.
static void keep_dimensions(Builder *b, Op *op, const bool *drop) {
  Arena *arena = b->ir->arena;
  uint32_t dimensions = loop_dimensions(op);
  ValueVec operands = {0};
  MixedVec mixed = {0};
  for (uint32_t i = 0; i < BOUND_KINDS * dimensions; i++) {
    if (drop[i % dimensions])
      continue;
    LoopBound bound = loop_bound(op, i / dimensions, i % dimensions);
    int64_t literal = op->code == OP_FORALL ? bound_literal(bound) : DYNAMIC;
    vec_push(arena, &mixed, literal);
    if (literal == DYNAMIC)
      vec_push(arena, &operands, bound.value);
  }
  for (uint32_t i = op->operand_count - op->result_count; i < op->operand_count; i++)
    vec_push(arena, &operands, op->operands[i]);
  op_set_operands(b, op, operands.at, operands.count);
  block_drop_parameters(op_body(op, 0), 0, drop, dimensions);
  if (op->code == OP_FORALL)
    op->data.mixed = mixed;
}

// The mapping of an scf.forall has an entry for each dimension, so one that has a mapping stays.
static bool drop_single_trip_dimensions(Builder *b, Op *op) {
  uint32_t dimensions = loop_dimensions(op), dropped = 0;
  bool *drop = arena_array(b->ir->arena, bool, dimensions);
  for (uint32_t i = 0; i < dimensions; i++)
    dropped += drop[i] = is_once(loop_trips(b->ir->arena, op, i));
  if (!dropped || dropped == dimensions || mlir_has_properties(op))
    return false;
  for (uint32_t i = 0; i < dimensions; i++)
    if (drop[i])
      value_replace(b, op_body(op, 0)->parameters.at[i],
                    bound_value(b, loop_bound(op, BOUND_LOWER, i)));
  keep_dimensions(b, op, drop);
  return true;
}

static bool make_bounds_literal(Builder *b, Op *op) {
  for (uint32_t i = 0; i + op->result_count < op->operand_count; i++) {
    if (bound_literal((LoopBound){.value = op->operands[i]}) != DYNAMIC) {
      keep_dimensions(b, op, arena_array(b->ir->arena, bool, loop_dimensions(op)));
      return true;
    }
  }
  return false;
}

// Each reduction then combines its initial value with the one value that it is given.
static bool inline_single_trip_parallel(Builder *b, Op *op) {
  if (!is_once(body_runs(b, op)) || mlir_has_properties(op) ||
      (op->code == OP_FORALL && op->result_count))
    return false;
  ValueVec indices = {0};
  for (uint32_t i = 0; i < loop_dimensions(op); i++)
    vec_push(b->ir->arena, &indices, bound_value(b, loop_bound(op, BOUND_LOWER, i)));
  const Op *reduce = block_inline(b, op_body(op, 0), indices.at);
  Value **initial = op->operands + op->operand_count - op->result_count;
  for (uint32_t i = 0; i < op->result_count; i++) {
    Value *arguments[] = {initial[i], reduce->operands[i]};
    value_replace(b, op->results[i], block_inline(b, op_body(reduce, i), arguments)->operands[0]);
  }
  op_erase(b, op);
  return true;
}

static bool merge_nested_parallels(Builder *b, Op *op) {
  Block *body = op_body(op, 0);
  Op *inner = body->first;
  if (inner->code != OP_PARALLEL || inner->next->next || op->result_count || inner->result_count ||
      mlir_has_discardable_attributes(op) || mlir_has_discardable_attributes(inner))
    return false;
  for (uint32_t i = 0; i < inner->operand_count; i++)
    if (value_block(inner->operands[i]) == body)
      return false;
  ValueVec operands = {0}, indices = {0};
  for (BoundKind kind = BOUND_LOWER; kind < BOUND_KINDS; kind++) {
    for (uint32_t i = 0; i < loop_dimensions(op); i++)
      vec_push(b->ir->arena, &operands, loop_bound(op, kind, i).value);
    for (uint32_t i = 0; i < loop_dimensions(inner); i++)
      vec_push(b->ir->arena, &operands, loop_bound(inner, kind, i).value);
  }
  op_set_operands(b, op, operands.at, operands.count);
  vec_each (index, &op_body(inner, 0)->parameters)
    vec_push(b->ir->arena, &indices, block_add_parameter(b->ir, body, (*index)->type));
  builder_before(b, inner);
  block_inline(b, op_body(inner, 0), indices.at);
  op_erase(b, inner);
  return true;
}

static bool inline_while_never_repeated(Builder *b, Op *op) {
  return !region_may_follow(b->ir->arena, op, op->regions[0], op->regions[1]) &&
         replace_loop(b, op, NULL, block_inline(b, op_body(op, 0), op->operands));
}

static bool replace_by_truth(Builder *b, Value *value, bool truth) {
  if (!value->use_count)
    return false;
  value_replace(b, value, build_bool(b, truth));
  return true;
}

// A condition that is passed on is true in the second region, and false after the loop.
static bool forward_while_condition(Builder *b, Op *op) {
  const Op *test = op_body(op, 0)->last;
  bool changed = false;
  for (uint32_t i = 0; i < op->result_count; i++) {
    if (test->operands[i + 1] == test->operands[0]) {
      changed |= replace_by_truth(b, op_body(op, 1)->parameters.at[i], true);
      changed |= replace_by_truth(b, op->results[i], false);
    }
  }
  return changed;
}

// The scf.while that passes `value` into its second region, or NULL.
static const Op *while_passing(const Value *value) {
  const Op *loop = value->def ? NULL : value->owner->region->parent;
  return loop && loop->code == OP_WHILE && value->owner == op_body(loop, 1) ? loop : NULL;
}

// The second region of an scf.while need not repeat the comparison that let control in.
static bool decide_repeated_test(Builder *b, Op *op) {
  const Op *loop = while_passing(op->operands[0]);
  loop = loop ? loop : while_passing(op->operands[1]);
  const Op *test = loop ? value_def_if(op_body(loop, 0)->last->operands[0], OP_ICMP) : NULL;
  if (!test || test->operands[0] != value_before_test(loop, op->operands[0]) ||
      test->operands[1] != value_before_test(loop, op->operands[1]))
    return false;
  bool is_same = op->data.predicate == test->data.predicate;
  return (is_same || op->data.predicate == predicate_negated(test->data.predicate)) &&
         op_replace_with(b, op, build_bool(b, is_same));
}

#define SEQUENTIAL OP_FOR, OP_FIR_DO_LOOP, OP_FIR_ITERATE_WHILE

const Pattern loop_patterns[] = {
    PATTERN(remove_zero_trip_loop, SEQUENTIAL, OP_PARALLEL, OP_FORALL),
    PATTERN(inline_single_trip_loop, SEQUENTIAL),
    PATTERN(forward_invariant_yields, SEQUENTIAL),
    PATTERN(inline_single_trip_parallel, OP_PARALLEL, OP_FORALL),
    PATTERN(drop_single_trip_dimensions, OP_PARALLEL, OP_FORALL),
    PATTERN(make_bounds_literal, OP_FORALL),
    PATTERN(merge_nested_parallels, OP_PARALLEL),
    PATTERN(inline_while_never_repeated, OP_WHILE),
    PATTERN(forward_while_condition, OP_WHILE),
    PATTERN(decide_repeated_test, OP_ICMP),
    {0},
};
