// The first part of a round: folds what plain ranges decide, and lists the operations about which
// the analysis may know more. A function that has none is not analyzed.
#include "canon/pass_state.h"
#include "canon/round.h"
#include "ir/evaluate.h"
#include "ir/unfold.h"
#include "scev/glance.h"

typedef enum { SKIPPED, CANDIDATE, FOLDED } Verdict;

// FOLDED if ranges decide the predicate of the first two operands of `op`, which is then `*truth`.
static Verdict compare(Round *r, const Op *op, Predicate predicate, const Op *at, bool *truth) {
  if (op->operands[0]->width <= 1)
    return SKIPPED;
  Viewpoint view;
  viewpoint_at(&view, at);
  Glance left = glance(&view, op->operands[0]), right = glance(&view, op->operands[1]);
  Signedness signedness = predicate_is_unsigned(predicate) ? UNSIGNED : SIGNED;
  Interval x = glance_range(r->scratch, op->operands[0], left, signedness);
  Interval y = glance_range(r->scratch, op->operands[1], right, signedness);
  uint32_t possible = (int_less(x.low, y.high) ? ORDER_LESS : 0) |
                      (interval_is_empty(interval_meet(x, y)) ? 0 : ORDER_EQUAL) |
                      (int_less(y.low, x.high) ? ORDER_GREATER : 0);
  *truth = possible & predicate_orders(predicate);
  if (!*truth || !(possible & ~predicate_orders(predicate)))
    return FOLDED;
  return glance_may_relate(&view, left, right) ? CANDIDATE : SKIPPED;
}

static Verdict fold_to(Round *r, Op *op, Value *value) {
  value_replace(r->b, op_result(op), value);
  return FOLDED;
}

static Verdict look_at_condition(Round *r, Op *op) {
  const Value *condition = op_condition(op);
  const Op *test = condition ? value_def_if(condition, OP_ICMP) : NULL;
  if (!test || test->block == op->block)
    return SKIPPED;
  bool truth;
  Verdict verdict = compare(r, test, test->data.predicate, op, &truth);
  if (verdict == FOLDED)
    op_set_operand(r->b, op, 0, build_bool(r->b, truth));
  return verdict;
}

static Verdict look_at_comparison(Round *r, Op *op) {
  bool truth;
  Verdict verdict = compare(r, op, op->data.predicate, op, &truth);
  return verdict == FOLDED ? fold_to(r, op, build_bool(r->b, truth)) : verdict;
}

// Either operand will do where the two are equal.
static Verdict look_at_extremum(Round *r, Op *op) {
  bool is_maximum = op->code == OP_UMAX || op->code == OP_SMAX, is_below;
  Predicate at_most = op->code == OP_SMIN || op->code == OP_SMAX ? CMP_SLE : CMP_ULE;
  Verdict verdict = compare(r, op, at_most, op, &is_below);
  if (verdict != FOLDED && !value_constant(op->operands[0]))
    verdict = compare(r, op, predicate_negated(predicate_swapped(at_most)), op, &is_below);
  return verdict == FOLDED ? fold_to(r, op, op->operands[is_below == is_maximum]) : verdict;
}

// A dividend may be below its divisor, or have terms that the divisor cancels.
static Verdict look_at_division(Round *r, Op *op) {
  Viewpoint view;
  viewpoint_at(&view, op);
  Glance x = glance(&view, op->operands[0]), y = glance(&view, op->operands[1]);
  Glance result = glance(&view, op_result(op));
  if (op_result(op)->width > 64)
    return CANDIDATE;
  if (result.low == result.high)
    return fold_to(r, op, build_integer(r->b, op_result(op)->type, result.low));
  bool is_mask = op->code == OP_AND && y.low == y.high && !(y.low & ((uint64_t)y.low + 1));
  bool is_whole = op->code == OP_SREM   ? y.low > 0 && x.low > -y.low && x.high < y.low
                  : op->code == OP_UREM ? x.low >= 0 && x.high < y.low
                                        : is_mask && x.low >= 0 && x.high <= y.low;
  if (is_whole)
    return fold_to(r, op, op->operands[0]);
  bool may_cancel = x.is_scaled && (x.low >= 0 || op_result(op)->type->kind == TYPE_INDEX);
  return (op->code != OP_AND || is_mask) && (may_cancel || glance_may_relate(&view, x, y))
             ? CANDIDATE
             : SKIPPED;
}

// Digits of one number may recombine, and terms may cancel.
static Verdict look_at_sum(const Op *op) {
  if (value_constant(op->operands[1]))
    return SKIPPED;
  Viewpoint nowhere;
  nowhere.count = 0;
  Glance x = glance(&nowhere, op->operands[0]), y = glance(&nowhere, op->operands[1]);
  uint64_t shared =
      op->code == OP_SUB ? (x.roots | x.wholes) & (y.roots | y.wholes) : x.wholes & y.wholes;
  return shared && op->operands[0] != op->operands[1] ? CANDIDATE : SKIPPED;
}

static Verdict look_at_value(Round *r, Op *op) {
  if ((!op_is(op, TRAIT_BINARY) && op->code != OP_ICMP) || !op_result(op)->width ||
      !op_result(op)->use_count)
    return SKIPPED;
  if (op->code == OP_ICMP)
    return look_at_comparison(r, op);
  if (op_result(op)->width == 1)
    return SKIPPED;
  if (op_is(op, TRAIT_EXTREMUM))
    return look_at_extremum(r, op);
  if (op->code == OP_ADD || op->code == OP_SUB)
    return look_at_sum(op);
  bool divides =
      op_is(op, TRAIT_MAY_TRAP) || op->code == OP_AND || op->code == OP_LSHR || op->code == OP_ASHR;
  return divides ? look_at_division(r, op) : SKIPPED;
}

// Each result that is used must be carried round by sums, or not at all.
static bool may_have_exit_values(const Op *loop) {
  if (needs_only_last_iteration(loop))
    return true;
  const Op *yield = op_body(loop, 0)->last;
  for (uint32_t i = 1; i <= loop->result_count && i <= yield->operand_count; i++) {
    const Value *next = yield->operands[yield->operand_count - i];
    const Op *step = value_block(next) == yield->block ? next->def : NULL;
    bool is_sum = !step || step->code == OP_CONST || step->code == OP_ADD || step->code == OP_SUB ||
                  step->code == OP_MUL || op_is_counted_loop(step) || step->code == OP_AFFINE_APPLY;
    if (loop->results[loop->result_count - i]->use_count && !(next->width && is_sum))
      return false;
  }
  return !op_is_unused(loop) && removable_cost(loop);
}

// A short loop has a closed form that is no larger only if its count is constant.
static Verdict look_at_bounds(Round *r, Op *loop) {
  uint32_t rank = loop_dimensions(loop);
  Viewpoint view;
  viewpoint_at(&view, loop);
  Glance lower = glance(&view, loop->operands[0]), upper = glance(&view, loop->operands[rank]);
  Glance step = glance(&view, loop->operands[(size_t)2 * rank]);
  if (loop->operands[0]->width > 64 ||
      (loop->flags & FLAG_UNSIGNED_LOOP && (lower.low < 0 || upper.low < 0)))
    return CANDIDATE;
  // The least and the greatest distance to the first value that is left out.
  Int128 least = (Int128)upper.low - lower.high + op_is_fortran_loop(loop);
  Int128 most = (Int128)upper.high - lower.low + op_is_fortran_loop(loop);
  if (step.low > 0 && (most <= 0 || (least > 0 && most <= step.low)))
    return make_bounds_constant(r->b, loop, most > 0) ? FOLDED : SKIPPED;
  bool is_short = step.low > 0 && most / step.low <= LONG_LOOP_TRIPS;
  return (least != most && glance_may_relate(&view, lower, upper)) ||
                 ((!is_short || least == most) && may_have_exit_values(loop))
             ? CANDIDATE
             : SKIPPED;
}

static Verdict look_at_loop(Round *r, Op *op) {
  if (op->code == OP_FOR || op->code == OP_FIR_DO_LOOP || op->code == OP_PARALLEL)
    return look_at_bounds(r, op);
  bool is_open = op->code == OP_WHILE ? while_may_be_counted(op)
                                      : op->code == OP_AFFINE_FOR && may_have_exit_values(op);
  return is_open ? CANDIDATE : SKIPPED;
}

bool fold_by_ranges(Round *r, Op *func, OpVec *open) {
  bool changed = false;
  op_each_nested(op, func) {
    if ((!op->operand_count && !op->region_count) || op_is_wrapped(op))
      continue;
    builder_before(r->b, op);
    Verdict verdict = look_at_condition(r, op);
    if (verdict == SKIPPED)
      verdict = op->region_count ? look_at_loop(r, op) : look_at_value(r, op);
    changed |= verdict == FOLDED;
    if (verdict == CANDIDATE)
      vec_push(r->scratch, open, op);
  }
  return changed;
}
