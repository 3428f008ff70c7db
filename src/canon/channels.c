#include "canon/channels.h"

#include "canon/pattern.h"

static uint32_t carrying(Op *loop, uint32_t own_parameters, Bundle *bundle) {
  Block *body = op_body(loop, 0);
  *bundle = (Bundle){.op = loop,
                     .count = body->parameters.count - own_parameters,
                     .block = body,
                     .has_initial = true,
                     .has_results = true};
  return 1;
}

uint32_t op_bundles(Op *op, Bundle bundles[MAX_BUNDLES]) {
  switch (op->code) {
  case OP_IF:
  case OP_FIR_IF:
  case OP_AFFINE_IF:
  case OP_INDEX_SWITCH:
  case OP_EXECUTE_REGION:
    bundles[0] = (Bundle){.op = op, .count = op->result_count, .has_results = true};
    return 1;
  case OP_FOR:
  case OP_AFFINE_FOR:
  case OP_FIR_DO_LOOP:
    return carrying(op, 1, bundles);
  case OP_FIR_ITERATE_WHILE:
    return carrying(op, 2, bundles);
  case OP_WHILE:
    bundles[0] = (Bundle){.op = op,
                          .count = op->operand_count,
                          .block = op_body(op, 0),
                          .source = op->regions[1],
                          .has_initial = true};
    bundles[1] = (Bundle){.op = op,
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

uint32_t op_sent_count(Op *op) {
  Bundle bundles[MAX_BUNDLES];
  if (op->region_count)
    return op_bundles(op, bundles) && bundles[0].has_initial ? bundles[0].count : 0;
  if (!leaves_region(op) || !op_bundles(op_parent(op), bundles))
    return 0;
  return op->code == OP_CONDITION ? op->operand_count - 1 : bundles[0].count;
}

Op *bundle_next_sender(const Bundle *bundle, const Op *sender) {
  Op *op = bundle->op;
  if (!sender && bundle->has_initial)
    return op;
  bool starts = !sender || sender == op;
  const Region *region = !starts ? sender->block->region : bundle->source;
  region = region ? region : op->regions[0];
  for (Block *block = starts ? region->first : sender->block->next;; block = region->first) {
    for (; block; block = block->next)
      if (leaves_region(block->last))
        return block->last;
    if (bundle->source || region == op->regions[op->region_count - 1])
      return NULL;
    region = op->regions[region->index + 1];
  }
}

bool bundle_drop_unneeded(Builder *b, const Bundle *bundle,
                          bool (*is_needed)(const void *context, const Value *receiver),
                          const void *context) {
  uint32_t count = bundle->count;
  bool *drop = NULL;
  for (uint32_t i = 0; i < count; i++) {
    const Value *result = channel_result(bundle, i), *parameter = channel_parameter(bundle, i);
    if ((result && is_needed(context, result)) || (parameter && is_needed(context, parameter)))
      continue;
    drop = drop ? drop : arena_array(b->ir->arena, bool, count);
    drop[i] = true;
  }
  if (!drop)
    return false;
  bundle_each_sender(sender, bundle)
      op_drop_operands(b, sender, sender->operand_count - count, drop, count);
  if (bundle->has_results)
    op_drop_results(bundle->op, bundle->op->result_count - count, drop, count);
  if (bundle->block)
    block_drop_parameters(bundle->block, bundle->block->parameters.count - count, drop, count);
  return true;
}

static bool is_used(const void *context, const Value *value) {
  (void)context;
  return value->use_count;
}

static bool drop_unused_channels(Builder *b, Op *op) {
  Bundle bundles[MAX_BUNDLES];
  bool changed = false;
  for (uint32_t i = op_bundles(op, bundles); i--;)
    changed |= bundle_drop_unneeded(b, &bundles[i], is_used, NULL);
  return changed;
}

static bool forward(Builder *b, Value *receiver, Value *value) {
  if (!receiver || !receiver->use_count)
    return false;
  value_replace(b, receiver, value);
  return true;
}

Value *value_before_test(const Op *op, Value *value) {
  bool is_passed = op->code == OP_WHILE && !value->def && value->owner == op_body(op, 1);
  return is_passed ? op_body(op, 0)->last->operands[value->index + 1] : value;
}

// The one value from outside that the channel ever holds, or NULL.
static Value *only_value(const Bundle *bundle, uint32_t channel) {
  Value *only = NULL;
  bundle_each_sender(sender, bundle) {
    Value *value = value_before_test(bundle->op, channel_sent(bundle, sender, channel));
    if (value == channel_parameter(bundle, channel))
      continue;
    if (only && value != only)
      return NULL;
    only = value;
  }
  return only && !value_is_inside(only, bundle->op) ? only : NULL;
}

static bool forward_invariant_channels(Builder *b, Op *op) {
  Bundle bundles[MAX_BUNDLES];
  bool changed = false;
  for (uint32_t k = op_bundles(op, bundles); k--;) {
    const Bundle *bundle = &bundles[k];
    for (uint32_t i = 0; i < bundle->count; i++) {
      Value *value = only_value(bundle, i);
      changed |= value && forward(b, channel_result(bundle, i), value);
      changed |= value && forward(b, channel_parameter(bundle, i), value);
    }
  }
  return changed;
}

static bool are_sent_alike(const Bundle *bundle, uint32_t i, uint32_t j) {
  bundle_each_sender(sender, bundle) if (channel_sent(bundle, sender, i) !=
                                         channel_sent(bundle, sender, j)) return false;
  return bundle_next_sender(bundle, NULL) != NULL;
}

// How far back a channel looks for its twin, which keeps the time linear.
enum { TWIN_DISTANCE = 64 };

static bool merge_with_twin(Builder *b, const Bundle *bundle, uint32_t channel) {
  for (uint32_t i = channel > TWIN_DISTANCE ? channel - TWIN_DISTANCE : 0; i < channel; i++) {
    if (are_sent_alike(bundle, i, channel)) {
      bool changed = forward(b, channel_result(bundle, channel), channel_result(bundle, i));
      return forward(b, channel_parameter(bundle, channel), channel_parameter(bundle, i)) ||
             changed;
    }
  }
  return false;
}

static bool merge_duplicate_channels(Builder *b, Op *op) {
  Bundle bundles[MAX_BUNDLES];
  bool changed = false;
  for (uint32_t i = op_bundles(op, bundles); i--;)
    for (uint32_t channel = 1; channel < bundles[i].count; channel++)
      changed |= merge_with_twin(b, &bundles[i], channel);
  return changed;
}

#define WITH_CHANNELS                                                                              \
  OP_IF, OP_FIR_IF, OP_AFFINE_IF, OP_INDEX_SWITCH, OP_EXECUTE_REGION, OP_FOR, OP_AFFINE_FOR,       \
      OP_FIR_DO_LOOP, OP_FIR_ITERATE_WHILE, OP_WHILE

const Pattern channel_patterns[] = {
    PATTERN(drop_unused_channels, WITH_CHANNELS),
    PATTERN(forward_invariant_channels, WITH_CHANNELS),
    PATTERN(merge_duplicate_channels, WITH_CHANNELS),
    {0},
};
