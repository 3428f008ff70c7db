// A glance answers most questions, and decides which are put to the analysis.
#include "lower/inquiry.h"

#include "ir/edit.h"
#include "scev/glance.h"

// NULL outside of a func.func.
static Structured *analysis_around(Inquiry *inquiry, const Op *op) {
  while (op && op->code != OP_FUNC)
    op = op_parent(op);
  if (op && op != inquiry->func) {
    arena_reset(inquiry->scratch);
    inquiry->func = op;
    inquiry->analysis = structured_analyze(inquiry->scratch, op);
  }
  return op ? inquiry->analysis : NULL;
}

static Interval analyzed_difference(Inquiry *inquiry, Arena *arena, const Value *x, const Value *y,
                                    Signedness signedness, const Op *at) {
  Structured *s = analysis_around(inquiry, at);
  Expr left = s ? structured_value(s, x, signedness, at) : NULL;
  Expr right = !left ? NULL : y ? structured_value(s, y, signedness, at) : s->pool->zero;
  if (!right)
    return INTERVAL_ALL;
  Expr difference = expr_sub(s->pool, left, right);
  Facts *facts = structured_facts(s, at);
  Interval range = {facts_lower_bound(facts, difference), facts_upper_bound(facts, difference)};
  if (facts_are_contradictory(facts))
    return INTERVAL_ALL;
  return (Interval){int_copy(arena, range.low), int_copy(arena, range.high)};
}

Interval inquire_difference(Inquiry *inquiry, Arena *arena, const Value *x, const Value *y,
                            Signedness signedness, const Op *at) {
  Glance left = glance(x), right = y ? glance(y) : (Glance){0};
  Interval range = glance_range(arena, x, left, signedness);
  if (y)
    range = interval_add(
        arena, range, interval_scale(arena, glance_range(arena, y, right, signedness), int_of(-1)));
  // The terms of one value may be related to each other.
  if (!inquiry || interval_is_point(range) ||
      !((!y && int_sign(range.low) < 0) || glance_may_relate(left, right, at)))
    return range;
  Interval analyzed =
      interval_meet(range, analyzed_difference(inquiry, arena, x, y, signedness, at));
  return interval_is_empty(analyzed) ? range : analyzed;
}
