#include "cost/results.h"

#include "cost/estimate.h"
#include "cost/levels.h"

// Whether a caller may need bounds of the result, because it has no formula.
static bool wants_result(const Frame *frame) {
  const FunctionSummary *summary = summary_of(frame->costs->program, frame->node);
  bool is_called = false;
  vec_each (callees, &frame->node->called_as)
    is_called |= (*callees)->sites.count != 0;
  return is_called && !summary->result.formula && !expr_is_const(frame->cost.steps) &&
         scope_is_small(frame->cost.totals, NULL);
}

// NULL unless it returns a number.
static const Value *integer_result(const Op *exit) {
  const Value *result = exit->operand_count == 1 ? exit->operands[0] : NULL;
  return result && result->type->kind == TYPE_INTEGER && result->width > 1 ? result : NULL;
}

static Expr most_result(Frame *frame, Signedness reading, int sign) {
  ExprPool *pool = frame_pool(frame);
  Expr greatest = NULL;
  vec_each (block, &frame->basis->cfg->blocks) {
    const Op *last = (*block)->last;
    if (last->code != OP_RETURN)
      continue;
    const Value *result = integer_result(last);
    if (!result)
      return NULL;
    Expr term = expr_scale(pool, basis_plain(frame->basis, result, reading), int_of(sign));
    Expr most = upper_at(frame->cost.totals, term, *block);
    if (!most || most->size > MAX_SUMMARY_SIZE || !is_telling(most->value))
      return NULL;
    greatest = greatest ? expr_max(pool, greatest, most) : most;
  }
  return greatest;
}

// What one activation adds to the result of at most one recursive call; infinite if it may do more.
// Read as unsigned, the sum can only fall by wrapping.
static Int own_share(Frame *frame, const Value *value, uint32_t depth) {
  const Op *op = value->def;
  if (value_constant(value))
    return *value_constant(value);
  if (depth == MAX_MERGE_DEPTH || (!op && !value->owner->previous))
    return INT_INFINITY;
  if (op && op->code == OP_CALL) {
    const CallSite *site = frame_note(frame, op)->site;
    return site && call_site_callee(site) == frame->node ? INT_ZERO : INT_INFINITY;
  }
  if (op && op->code == OP_ADD &&
      (value_constant(op->operands[0]) || value_constant(op->operands[1])))
    return int_add(frame_pool(frame)->arena, own_share(frame, op->operands[0], depth + 1),
                   own_share(frame, op->operands[1], depth + 1));
  if (op)
    return INT_INFINITY;
  Int most = INT_ZERO;
  vec_each (edge, &cfg_info(frame->basis->cfg, value->owner)->predecessors)
    if (int_is_finite(most))
      most = int_max(most, own_share(frame, (*edge)->arguments.at[value->index], depth + 1));
  return most;
}

// Of a function that counts by calling itself; or NULL.
static Expr most_count(Frame *frame) {
  ExprPool *pool = frame_pool(frame);
  Int share = INT_ZERO;
  vec_each (block, &frame->basis->cfg->blocks)
    if ((*block)->last->code == OP_RETURN) {
      const Value *result = integer_result((*block)->last);
      share = result ? int_max(share, own_share(frame, result, 0)) : INT_INFINITY;
    }
  vec_each (part, &frame->cost.parts)
    if (part->is_recursion && part->executions && is_telling(share))
      return expr_scale(pool, expr_plus(pool, part->executions, 1), share);
  return NULL;
}

void bound_result(Frame *frame) {
  CostSummary *summary = cost_summary_of(frame->costs, frame->node);
  if (!wants_result(frame))
    return;
  if (frame->group) {
    Expr count = most_count(frame);
    summary->result_reading = UNSIGNED;
    summary->most_result[0] = count ? frame_export(frame, count) : NULL;
    return;
  }
  frame->basis->licence = LICENCE_MEASURES;
  totals_limit(frame->cost.totals, EFFORT_SMALL_NESTS);
  Expr most = most_result(frame, SIGNED, 1), least = most ? most_result(frame, SIGNED, -1) : NULL;
  // A counter that may wrap has no lower bound when it is read as signed.
  Expr unsigned_most = least ? NULL : most_result(frame, UNSIGNED, 1);
  summary->result_reading = unsigned_most ? UNSIGNED : SIGNED;
  most = unsigned_most ? unsigned_most : most;
  summary->most_result[0] = most ? frame_export(frame, most) : NULL;
  summary->most_result[1] = least ? frame_export(frame, least) : NULL;
}
