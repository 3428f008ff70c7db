// Tells at a glance where the analysis may help, so that it is not run on other functions.
#include "canon/round.h"
#include "ir/unfold.h"
#include "scev/glance.h"

// Whether ranges put one value on one side of the other.
static bool are_ordered(Interval x, Interval y) {
  return int_at_most(x.high, y.low) || int_at_most(y.high, x.low);
}

static bool may_order(Arena *arena, const Op *op, Signedness signedness, const Op *at) {
  const Value *a = op->operands[0], *b = op->operands[1];
  if (a->width <= 1)
    return false;
  Glance x = glance(a), y = glance(b);
  return are_ordered(glance_range(arena, a, x, signedness),
                     glance_range(arena, b, y, signedness)) ||
         glance_may_relate(x, y, at);
}

static bool may_decide(Arena *arena, const Op *comparison, const Op *at) {
  Predicate predicate = comparison->data.predicate;
  return may_order(arena, comparison, predicate >= CMP_ULT ? UNSIGNED : SIGNED, at);
}

// A dividend may be below its divisor, or have terms that the divisor cancels.
static bool may_simplify_division(const Op *op) {
  Glance x = glance(op->operands[0]), y = glance(op->operands[1]);
  if (y.low != y.high)
    return glance_may_relate(x, y, op);
  bool is_shift = op->code >= OP_SHL && op->code <= OP_ASHR;
  bool is_small = !is_shift && x.low >= 0 && x.high <= y.low;
  bool is_masked = op->code == OP_AND || is_shift;
  return is_small || (x.is_scaled && (!is_masked || x.low >= 0 || x.is_deep)) ||
         (!is_masked && glance_may_relate(x, (Glance){0}, op));
}

static bool may_cancel(const Op *op) {
  Glance x = glance(op->operands[0]), y = glance(op->operands[1]);
  return x.wholes & y.wholes || (op->code == OP_SUB && (x.roots | x.wholes) & (y.roots | y.wholes));
}

bool value_has_prospects(Arena *arena, const Op *op) {
  const Value *condition = op_condition(op);
  const Op *test = condition ? value_def_if(condition, OP_ICMP) : NULL;
  if (test && test->block != op->block && may_decide(arena, test, op))
    return true;
  if (op->result_count != 1 || !op_is_scalar_arithmetic(op))
    return false;
  if (op->code == OP_ICMP)
    return may_decide(arena, op, op);
  if (op->code >= OP_UMIN && op->code <= OP_SMAX)
    return may_order(arena, op, op->code >= OP_SMIN ? SIGNED : UNSIGNED, op);
  if (op->code == OP_ADD || op->code == OP_SUB)
    return may_cancel(op);
  bool divides =
      (op->code >= OP_UDIV && op->code <= OP_AND) || op->code == OP_LSHR || op->code == OP_ASHR;
  return divides && op_result(op)->width > 1 && may_simplify_division(op);
}

// Only a loop that computes with integers alone has closed forms.
static bool may_close(const Op *loop) {
  if (op_is_unused(loop) || !removable_cost(loop))
    return false;
  op_each_nested(op, loop) if (op->result_count && !op->region_count &&
                               !op_result(op)->width) return false;
  return true;
}

bool loop_has_prospects(const Op *loop) {
  if (loop->code == OP_WHILE)
    return value_def_if(op_body(loop, 0)->last->operands[0], OP_ICMP);
  if (!op_is_counted_loop(loop))
    return false;
  if (loop->code != OP_FOR && loop->code != OP_FIR_DO_LOOP && loop->code != OP_PARALLEL)
    return loop->code == OP_AFFINE_FOR && may_close(loop);
  uint32_t rank = counted_rank(loop);
  Glance lower = glance(loop->operands[0]), upper = glance(loop->operands[rank]);
  Glance step = glance(loop->operands[(size_t)2 * rank]);
  Int128 least = (Int128)upper.low - lower.high, most = (Int128)upper.high - lower.low;
  if (least == most)
    return may_close(loop) || (least < 0 && step.low != step.high);
  bool is_short = step.low > 0 && most / step.low <= LONG_LOOP_TRIPS;
  return most <= 0 || (least > 0 && most <= step.low) || glance_may_relate(lower, upper, loop) ||
         ((!is_short || least > 0) && may_close(loop));
}
