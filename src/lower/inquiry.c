#include "lower/inquiry.h"

#include "ir/edit.h"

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

static Int constant_of(Arena *arena, const Value *value, Signedness signedness) {
  return value ? int_wrap(arena, *value_constant(value), value->width, signedness) : INT_ZERO;
}

Interval inquire_difference(Inquiry *inquiry, Arena *arena, const Value *x, const Value *y,
                            Signedness signedness, const Op *at) {
  if (value_constant(x) && (!y || value_constant(y))) {
    Int difference =
        int_sub(arena, constant_of(arena, x, signedness), constant_of(arena, y, signedness));
    return (Interval){difference, difference};
  }
  Structured *s = inquiry ? analysis_around(inquiry, at) : NULL;
  Expr left = s ? structured_value(s, x, signedness, at) : NULL;
  Expr right = !left ? NULL : y ? structured_value(s, y, signedness, at) : s->pool->zero;
  if (!right)
    return INTERVAL_ALL;
  Expr difference = expr_sub(s->pool, left, right);
  Facts *facts = structured_facts(s, at);
  Interval range = {facts_lower_bound(facts, difference), facts_upper_bound(facts, difference)};
  if (facts_are_contradictory(facts) || interval_is_empty(range))
    return INTERVAL_ALL;
  return (Interval){int_copy(arena, range.low), int_copy(arena, range.high)};
}
