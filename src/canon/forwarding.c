#include "canon/forwarding.h"

#include "canon/pattern.h"

static uint32_t carrying(Op *loop, uint32_t own_parameters, Forwarding *flow) {
  Block *body = op_body(loop, 0);
  *flow = (Forwarding){.op = loop,
                       .count = body->parameters.count - own_parameters,
                       .block = body,
                       .has_initial = true,
                       .has_results = true};
  return 1;
}

uint32_t op_forwardings(Op *op, Forwarding forwardings[MAX_FORWARDINGS]) {
  switch (op->code) {
  case OP_IF:
  case OP_FIR_IF:
  case OP_AFFINE_IF:
  case OP_INDEX_SWITCH:
  case OP_EXECUTE_REGION:
    forwardings[0] = (Forwarding){.op = op, .count = op->result_count, .has_results = true};
    return 1;
  case OP_FOR:
  case OP_AFFINE_FOR:
  case OP_FIR_DO_LOOP:
    return carrying(op, 1, forwardings);
  case OP_FIR_ITERATE_WHILE:
    return carrying(op, 2, forwardings);
  case OP_WHILE:
    forwardings[0] = (Forwarding){.op = op,
                                  .count = op->operand_count,
                                  .block = op_body(op, 0),
                                  .source = op->regions[1],
                                  .has_initial = true};
    forwardings[1] = (Forwarding){.op = op,
                                  .count = op->result_count,
                                  .block = op_body(op, 1),
                                  .source = op->regions[0],
                                  .has_results = true};
    return 2;
  default:
    return 0;
  }
}

static bool leaves_region(const Op *op) {
  return op->code == OP_YIELD || op->code == OP_CONDITION || op->code == OP_AFFINE_YIELD ||
         op->code == OP_FIR_RESULT;
}

uint32_t op_forwarded_count(Op *op) {
  Forwarding forwardings[MAX_FORWARDINGS];
  if (op->region_count)
    return op_forwardings(op, forwardings) && forwardings[0].has_initial ? forwardings[0].count : 0;
  if (!leaves_region(op) || !op_forwardings(op_parent(op), forwardings))
    return 0;
  return op->code == OP_CONDITION ? op->operand_count - 1 : forwardings[0].count;
}

Op *next_predecessor(const Forwarding *flow, const Op *predecessor) {
  Op *op = flow->op;
  if (!predecessor && flow->has_initial)
    return op;
  bool starts = !predecessor || predecessor == op;
  const Region *region = !starts ? predecessor->block->region : flow->source;
  region = region ? region : op->regions[0];
  for (Block *block = starts ? region->first : predecessor->block->next;; block = region->first) {
    for (; block; block = block->next)
      if (leaves_region(block->last))
        return block->last;
    if (flow->source || region == op->regions[op->region_count - 1])
      return NULL;
    region = op->regions[region->index + 1];
  }
}

bool drop_unneeded_inputs(Builder *b, const Forwarding *flow,
                          bool (*is_needed)(const void *context, const Value *input),
                          const void *context) {
  uint32_t count = flow->count;
  bool *drop = NULL;
  for (uint32_t i = 0; i < count; i++) {
    const Value *result = input_result(flow, i), *parameter = input_parameter(flow, i);
    if ((result && is_needed(context, result)) || (parameter && is_needed(context, parameter)))
      continue;
    drop = drop ? drop : arena_array(b->ir->arena, bool, count);
    drop[i] = true;
  }
  if (!drop)
    return false;
  each_predecessor(predecessor, flow)
      op_drop_operands(b, predecessor, predecessor->operand_count - count, drop, count);
  if (flow->has_results)
    op_drop_results(flow->op, flow->op->result_count - count, drop, count);
  if (flow->block)
    block_drop_parameters(flow->block, flow->block->parameters.count - count, drop, count);
  return true;
}

static bool is_used(const void *context, const Value *value) {
  (void)context;
  return value->use_count;
}

static bool drop_unused_inputs(Builder *b, Op *op) {
  Forwarding forwardings[MAX_FORWARDINGS];
  bool changed = false;
  for (uint32_t i = op_forwardings(op, forwardings); i--;)
    changed |= drop_unneeded_inputs(b, &forwardings[i], is_used, NULL);
  return changed;
}

static bool forward(Builder *b, Value *input, Value *value) {
  if (!input || !input->use_count)
    return false;
  value_replace(b, input, value);
  return true;
}

Value *value_before_test(const Op *op, Value *value) {
  bool is_passed = op->code == OP_WHILE && !value->def && value->owner == op_body(op, 1);
  return is_passed ? op_body(op, 0)->last->operands[value->index + 1] : value;
}

// The one value from outside that the position ever holds, or NULL.
static Value *only_value(const Forwarding *flow, uint32_t position) {
  Value *only = NULL;
  each_predecessor(predecessor, flow) {
    Value *value = value_before_test(flow->op, forwarded_operand(flow, predecessor, position));
    if (value == input_parameter(flow, position))
      continue;
    if (only && value != only)
      return NULL;
    only = value;
  }
  return only && !value_is_inside(only, flow->op) ? only : NULL;
}

static bool replace_invariant_inputs(Builder *b, Op *op) {
  Forwarding forwardings[MAX_FORWARDINGS];
  bool changed = false;
  for (uint32_t k = op_forwardings(op, forwardings); k--;) {
    const Forwarding *flow = &forwardings[k];
    for (uint32_t i = 0; i < flow->count; i++) {
      Value *value = only_value(flow, i);
      changed |= value && forward(b, input_result(flow, i), value);
      changed |= value && forward(b, input_parameter(flow, i), value);
    }
  }
  return changed;
}

static bool have_same_operands(const Forwarding *flow, uint32_t i, uint32_t j) {
  each_predecessor(predecessor, flow) if (forwarded_operand(flow, predecessor, i) !=
                                          forwarded_operand(flow, predecessor, j)) return false;
  return next_predecessor(flow, NULL) != NULL;
}

// How far back a position looks for a duplicate, which keeps the time linear.
enum { MAX_DUPLICATE_DISTANCE = 64 };

static bool merge_with_duplicate(Builder *b, const Forwarding *flow, uint32_t position) {
  for (uint32_t i = position > MAX_DUPLICATE_DISTANCE ? position - MAX_DUPLICATE_DISTANCE : 0;
       i < position; i++) {
    if (have_same_operands(flow, i, position)) {
      bool changed = forward(b, input_result(flow, position), input_result(flow, i));
      return forward(b, input_parameter(flow, position), input_parameter(flow, i)) || changed;
    }
  }
  return false;
}

static bool merge_duplicate_inputs(Builder *b, Op *op) {
  Forwarding forwardings[MAX_FORWARDINGS];
  bool changed = false;
  for (uint32_t i = op_forwardings(op, forwardings); i--;)
    for (uint32_t position = 1; position < forwardings[i].count; position++)
      changed |= merge_with_duplicate(b, &forwardings[i], position);
  return changed;
}

#define FORWARDING_OPS                                                                             \
  OP_IF, OP_FIR_IF, OP_AFFINE_IF, OP_INDEX_SWITCH, OP_EXECUTE_REGION, OP_FOR, OP_AFFINE_FOR,       \
      OP_FIR_DO_LOOP, OP_FIR_ITERATE_WHILE, OP_WHILE

const Pattern forwarding_patterns[] = {
    PATTERN(drop_unused_inputs, FORWARDING_OPS),
    PATTERN(replace_invariant_inputs, FORWARDING_OPS),
    PATTERN(merge_duplicate_inputs, FORWARDING_OPS),
    {0},
};
