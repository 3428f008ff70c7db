#include "canon/conditions.h"

#include "canon/branches.h"
#include "canon/equivalence.h"

// An entry's item is one of these: the value is `*bits`, or else none of the cases of `excluder`.
typedef struct {
  const Int *bits;
  const Op *excluder;
} Known;

// How many levels of `and`, `or` and `not` are looked through.
enum { CONDITION_DEPTH = 4 };

static void learn(ScopedTable *known, const Value *value, Known fact) {
  if (value->use_count > 1 && !value_def_if(value, OP_CONST))
    scoped_add(known, value->id, arena_copy(known->arena, &fact, sizeof fact));
}

static bool is_false(const Value *value) {
  const Int *bits = value_constant(value);
  return bits && int_is(*bits, 0);
}

static void learn_condition(ScopedTable *known, const Value *condition, bool truth, int depth) {
  static const Int truths[] = {{0, 0}, {1, 0}};
  learn(known, condition, (Known){.bits = &truths[truth]});
  const Op *op = condition->def;
  if (!op || !depth)
    return;
  if (negated_condition(condition)) {
    learn_condition(known, negated_condition(condition), !truth, depth - 1);
  } else if (op->code == (truth ? OP_AND : OP_OR) ||
             (truth && op->code == OP_SELECT && is_false(op->operands[2]))) {
    learn_condition(known, op->operands[0], truth, depth - 1);
    learn_condition(known, op->operands[1], truth, depth - 1);
  } else if (op->code == OP_ICMP && op->data.predicate == (truth ? CMP_EQ : CMP_NE) &&
             value_constant(op->operands[1])) {
    learn(known, op->operands[0], (Known){.bits = value_constant(op->operands[1])});
  }
}

static bool is_switch(const Op *op) {
  return op->code == OP_SWITCH || op->code == OP_INDEX_SWITCH;
}

void conditions_learn_way(ScopedTable *known, Op *op, uint32_t way) {
  if (op->code == OP_IF || op->code == OP_FIR_IF || op->code == OP_BRANCH)
    learn_condition(known, op->operands[0], way == 0, CONDITION_DEPTH);
  else if (is_switch(op) && way)
    learn(known, op->operands[0], (Known){.bits = &op->data.cases.at[way - 1]});
  else if (is_switch(op))
    learn(known, op->operands[0], (Known){.excluder = op});
}

void conditions_learn_past(ScopedTable *known, Op *op) {
  if (op->code == OP_ASSERT)
    learn_condition(known, op->operands[0], true, CONDITION_DEPTH);
}

static void drop_excluded_cases(Builder *b, Op *op, const Op *excluder) {
  Map excluded = {0};
  IntVec cases = excluder->data.cases;
  vec_each (bits, &cases)
    *map_slot(b->ir->arena, &excluded, int_hash(*bits) >> 1) = bits;
  bool *drop = arena_array(b->ir->arena, bool, op->data.cases.count + 1);
  for (uint32_t i = 0; i < op->data.cases.count; i++) {
    const Int *bits = map_get(&excluded, int_hash(op->data.cases.at[i]) >> 1);
    drop[i + 1] = bits && int_equal(*bits, op->data.cases.at[i]);
  }
  switch_drop_cases(b, op, drop);
}

static const Known *fact_of(KnownValues known, const Value *value) {
  const ScopedEntry *entry = scoped_find(known.table, value->id);
  return entry && entry >= known.table->entries.at + known.first ? entry->item : NULL;
}

static void apply_to_use(Builder *b, KnownValues known, Op *op, Value **slot) {
  const Op *select = value_def_if(*slot, OP_SELECT);
  const Known *choice = select ? fact_of(known, select->operands[0]) : NULL;
  if (choice && choice->bits)
    op_set_use(b, op, slot, select->operands[int_is(*choice->bits, 1) ? 1 : 2]);
  const Known *fact = fact_of(known, *slot);
  if (fact && fact->bits) {
    builder_before(b, op);
    op_set_use(b, op, slot, build_constant(b, (*slot)->type, *fact->bits));
  } else if (fact && is_switch(op) && slot == op->operands) {
    drop_excluded_cases(b, op, fact->excluder);
  }
}

void conditions_apply(Builder *b, KnownValues known, Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    apply_to_use(b, known, op, &op->operands[i]);
  for (uint32_t i = 0; i < op->edge_count; i++)
    vec_each (argument, &op->edges[i].arguments)
      apply_to_use(b, known, op, argument);
}
