#include "prepare/idioms.h"

#include "ir/build.h"

// ---- Division that rounds up ----

static bool is_constant(Value **use, int64_t number) {
  const Int *constant = value_constant(use_update(use));
  return constant && int_is(*constant, number);
}

static bool have_same_operands(Op *a, Op *b) {
  for (uint32_t i = 0; i < 2; i++) {
    const Value *x = use_update(&a->operands[i]), *y = use_update(&b->operands[i]);
    if (x != y && !(value_constant(x) && value_constant(y) &&
                    int_equal(*value_constant(x), *value_constant(y))))
      return false;
  }
  return true;
}

// The division x / d, if the parameter is `x % d > 0 ? x / d + 1 : x / d`; else NULL.
static Op *division_rounded_up(const Cfg *cfg, const Value *parameter) {
  const BlockInfo *info = cfg_info(cfg, parameter->owner);
  const Op *branch = info->predecessors.count == 2 ? info->dominator->last : NULL;
  if (!branch || branch->code != OP_BRANCH)
    return NULL;
  Op *test = value_def_if(use_update(&branch->operands[0]), OP_ICMP);
  Edge *const *ways = info->predecessors.at;
  uint32_t up = ways[1]->from == branch->edges[0].to;
  if (!test || (test->data.predicate != CMP_UGT && test->data.predicate != CMP_NE) ||
      !is_constant(&test->operands[1], 0) || ways[up]->from != branch->edges[0].to ||
      ways[!up]->from != branch->edges[1].to || ways[0]->from == ways[1]->from ||
      cfg_info(cfg, ways[0]->from)->predecessors.count != 1 ||
      cfg_info(cfg, ways[1]->from)->predecessors.count != 1)
    return NULL;
  Op *remainder = value_def_if(use_update(&test->operands[0]), OP_UREM);
  Op *sum = value_def_if(use_update(&ways[up]->arguments.at[parameter->index]), OP_ADD);
  Op *division = value_def_if(use_update(&ways[!up]->arguments.at[parameter->index]), OP_UDIV);
  return remainder && sum && division && have_same_operands(remainder, division) &&
                 use_update(&sum->operands[0]) == op_result(division) &&
                 is_constant(&sum->operands[1], 1)
             ? division
             : NULL;
}

bool idioms_round_divisions_up(Preparation *preparation, const Block *block) {
  const BlockInfo *info = cfg_info(preparation->cfg, block);
  bool changed = false;
  vec_each (parameter, &block->parameters) {
    Op *division = division_rounded_up(preparation->cfg, *parameter);
    if (!division)
      continue;
    Builder b = {.ir = preparation->ir};
    builder_before(&b, info->dominator->last);
    Value *quotient = build_value(&b, OP_CEIL_UDIV, (*parameter)->type, division->operands, 2);
    vec_each (edge, &info->predecessors)
      (*edge)->arguments.at[(*parameter)->index] = quotient;
    changed = true;
  }
  return changed;
}

// ---- Tests for overflow ----

// The sum is less than x if it overflows or if y is negative, but not both.
Value *idiom_overflow_test(Ir *ir, Op *test) {
  Predicate predicate = test->data.predicate;
  bool is_signed = predicate == CMP_SLT || predicate == CMP_SGE;
  Op *sum = value_def_if(test->operands[0], OP_ADD);
  if (!sum || sum->flags || !op_result(sum)->width ||
      !(is_signed || predicate == CMP_ULT || predicate == CMP_UGE) ||
      use_update(&sum->operands[0]) != test->operands[1])
    return NULL;
  Builder b = {.ir = ir};
  builder_before(&b, test);
  Value *step = use_update(&sum->operands[1]);
  Value *is_less = build_value(&b, OP_OVERFLOWS, op_result(test)->type, sum->operands, 2);
  is_less->def->data.checked.code = OP_ADD;
  is_less->def->data.checked.signedness = is_signed ? SIGNED : UNSIGNED;
  if (is_signed)
    is_less =
        build_binary(&b, OP_XOR, is_less,
                     build_compare(&b, CMP_SLT, step, ir_constant(ir, step->type, INT_ZERO)), 0);
  return predicate == CMP_SLT || predicate == CMP_ULT ? is_less : build_not(&b, is_less);
}
