// Follows poison backwards, to the values from which another may be computed anew.
#include "canon/round.h"

bool op_is_scalar_arithmetic(const Op *op) {
  return op_is(op, TRAIT_ELEMENTWISE) && !op_is(op, TRAIT_FLOAT) && op_result(op)->width;
}

bool value_is_signless(const Value *value) {
  return value->width && value->type->text.at[0] == 'i';
}

bool sources_hold(const Sources *sources, const Value *value) {
  for (uint32_t i = 0; i < sources->count; i++)
    if (sources->values[i] == value)
      return true;
  return false;
}

static void note(Sources *sources, Value *value, bool is_divisor) {
  uint32_t i = 0;
  while (i < sources->count && sources->values[i] != value)
    i++;
  if (i == MAX_SOURCES || !value->width || value_constant(value))
    return;
  if (i == sources->count) {
    sources->values[sources->count++] = value;
    sources->is_divisor[i] = false;
  }
  sources->is_divisor[i] |= is_divisor;
}

// A selection takes poison only from its condition and the arm that it picks. The bounds of a
// loop that has started are no poison.
static void note_operands(Sources *sources, const Value *value) {
  const Op *op = value->def ? value->def : value->owner->region->parent;
  if (op->code == OP_FOR || op->code == OP_FIR_DO_LOOP) {
    for (uint32_t i = 0; i < 3; i++)
      note(sources, op->operands[i], false);
  } else if (value->def && op_is_scalar_arithmetic(op)) {
    bool divides = op_traits(op) & TRAIT_MAY_TRAP;
    for (uint32_t i = 0; i < (op->code == OP_SELECT ? 1 : op->operand_count); i++)
      note(sources, op->operands[i], divides && i == 1);
  }
}

void sources_add(Sources *sources, Value *value, bool is_divisor) {
  uint32_t next = sources->count;
  note(sources, value, is_divisor);
  for (; next < sources->count; next++)
    note_operands(sources, sources->values[next]);
}

Expr round_meaning(Round *r, const Value *value, const Op *at) {
  return value->width == 1 ? structured_truth(r->s, value, at)
                           : structured_value(r->s, value, SIGNED, at);
}

// The furthest come first: of two equal values, using the earlier leaves more operations dead.
AvailableVec available_sources(Round *r, const Sources *sources, const Op *at) {
  AvailableVec available = {0};
  for (uint32_t i = sources->count; i--;) {
    Value *value = sources->values[i];
    if (value->def == at || (at->region_count && value_is_inside(value, at)) ||
        !value_is_signless(value))
      continue;
    AvailableValue known = {value, round_meaning(r, value, at), sources->is_divisor[i]};
    if (known.meaning)
      vec_push(r->scratch, &available, known);
  }
  return available;
}

uint32_t op_cost(const Op *op) {
  return op->code == OP_CONST ? 0 : OP_COST + (op_traits(op) & TRAIT_MAY_TRAP ? 1 : 0);
}

uint32_t expansion_cost(const Builder *b, const Op *mark) {
  uint32_t cost = 0;
  for (const Op *op = expansion_mark(b); op != mark; op = op->previous)
    cost += op_cost(op);
  return cost;
}
