// One round of the analysis, and what it does to values: a condition that the facts decide becomes
// a constant, and arithmetic gives way to a cheaper expansion of what it means.
#include "canon/analyzed.h"

#include "affine/simplify.h"
#include "canon/round.h"

// How many operands of operands are followed to see what dies with an operation.
enum { MAX_FREED = 32 };

// The cost of `root` and of the arithmetic that only it uses, if `kept` is used in its place.
static uint32_t freed_cost(Op *root, const Value *kept) {
  Op *freed[MAX_FREED] = {root};
  uint32_t count = 1, cost = 0;
  for (uint32_t i = 0; i < count; i++) {
    cost += op_cost(freed[i]);
    for (uint32_t j = 0; j < freed[i]->operand_count; j++) {
      Value *operand = freed[i]->operands[j];
      if (!--operand->use_count && operand != kept && operand->def && count < MAX_FREED &&
          operand->def->result_count == 1 && op_is_scalar_arithmetic(operand->def))
        freed[count++] = operand->def;
    }
  }
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t j = 0; j < freed[i]->operand_count; j++)
      freed[i]->operands[j]->use_count++;
  return cost;
}

// The constant that a condition is at `at`, or NULL.
static Value *decided(Round *r, const Value *condition, const Op *at) {
  Expr truth = structured_truth(r->s, condition, at);
  return truth && expr_is_const(truth) ? build_bool(r->b, truth == r->s->pool->always) : NULL;
}

const Value *op_condition(const Op *op) {
  bool has_condition = op->code == OP_SELECT || op->code == OP_IF || op->code == OP_FIR_IF ||
                       op->code == OP_BRANCH || op->code == OP_CONDITION || op->code == OP_ASSERT;
  return has_condition && op->operands[0]->width == 1 ? op->operands[0] : NULL;
}

// A condition that comes from another block may be decided by the guards in between.
static bool decide_condition(Round *r, Op *op) {
  const Value *condition = op_condition(op);
  if (!condition || value_constant(condition) || value_block(condition) == op->block)
    return false;
  Value *truth = decided(r, condition, op);
  if (truth)
    op_set_operand(r->b, op, 0, truth);
  return truth;
}

// A value that equals the result of `op` and costs less than what dies with `op`; or NULL.
static Value *cheaper(Round *r, Op *op) {
  Value *result = op_result(op);
  Expr meaning = round_meaning(r, result, op);
  if (!meaning)
    return NULL;
  Interval range = facts_range(structured_facts(r->s, op), meaning);
  if (interval_is_point(range))
    return build_constant(r->b, result->type, int_copy(r->b->ir->arena, range.low));

  Sources sources = {.count = 0};
  sources_add(&sources, result, false);
  AvailableVec available = available_sources(r, &sources, op);
  Facts *facts = structured_facts(r->s, op);
  const Op *mark = expansion_mark(r->b);
  Value *value = expand(r->b, facts, available, affine_simplify(facts, meaning), result->type);
  if (value && expansion_cost(r->b, mark) < freed_cost(op, value))
    return value;
  expansion_undo(r->b, mark);
  return NULL;
}

static bool simplify_value(Round *r, Op *op) {
  builder_before(r->b, op);
  if (decide_condition(r, op))
    return true;
  if (op->result_count != 1 || !op_is_scalar_arithmetic(op))
    return false;
  Value *result = op_result(op);
  if (!result->use_count || !value_is_signless(result))
    return false;
  Value *value = result->width == 1 ? decided(r, result, op) : cheaper(r, op);
  return value && op_replace_with(r->b, op, value);
}

static bool rewrite_loop(Round *r, Op *op) {
  builder_before(r->b, op);
  if (op->code == OP_WHILE)
    return uplift_while(r, op);
  return simplify_short_loop(r, op) || replace_by_exit_values(r, op) || keep_last_iteration(r, op);
}

// Loops come last, the inner ones first, so that a closed form is built from what is left.
bool rewrite_by_analysis(Builder *b, Op *func, Arena *scratch) {
  arena_reset(scratch);
  Round r = {.b = b, .scratch = scratch};
  OpVec open = {0};
  bool changed = fold_by_ranges(&r, func, &open);
  if (!open.count)
    return changed;
  r.s = structured_analyze_for(scratch, func, open);
  vec_each (op, &open)
    changed |= simplify_value(&r, *op);
  while (open.count) {
    Op *op = vec_pop(&open);
    if (structured_answer(r.s, op))
      changed |= rewrite_loop(&r, op);
  }
  return changed;
}
