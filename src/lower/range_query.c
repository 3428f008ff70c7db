// A glance answers most queries. The rest are put to the analysis, a function at a time.
#include "lower/range_query.h"

#include "ir/edit.h"
#include "scev/glance.h"
#include "scev/structured.h"

// Returns whether the analysis is likely to show more.
static bool answer_at_a_glance(Arena *arena, RangeQuery *q) {
  Viewpoint view;
  viewpoint_at(&view, q->at);
  Glance x = glance(&view, q->x), y = q->y ? glance(&view, q->y) : (Glance){0};
  q->answer = glance_range(arena, q->x, x, q->signedness);
  if (q->y) {
    Interval subtrahend = glance_range(arena, q->y, y, q->signedness);
    q->answer = interval_add(arena, q->answer, interval_scale(arena, subtrahend, int_of(-1)));
  }
  return !interval_is_point(q->answer) && glance_may_relate(&view, x, y);
}

static void answer_by_analysis(Arena *arena, Structured *s, RangeQuery *q) {
  Expr x = structured_value(s, q->x, q->signedness, q->at);
  Expr y = q->y ? structured_value(s, q->y, q->signedness, q->at) : s->pool->zero;
  if (!x || !y)
    return;
  Expr difference = expr_sub(s->pool, x, y);
  Facts *facts = structured_facts(s, q->at);
  Interval range = {facts_lower_bound(facts, difference), facts_upper_bound(facts, difference)};
  range = interval_meet(range, q->answer);
  if (!facts_are_contradictory(facts) && !interval_is_empty(range))
    q->answer = (Interval){int_copy(arena, range.low), int_copy(arena, range.high)};
}

// NULL outside of a func.func.
static const Op *function_around(const Op *op) {
  while (op && op->code != OP_FUNC)
    op = op_parent(op);
  return op;
}

void answer_queries(Arena *arena, Arena *scratch, RangeQueryVec queries) {
  Vec(RangeQuery *) open = {0};
  vec_each (query, &queries)
    if (answer_at_a_glance(arena, query) && scratch && function_around(query->at))
      vec_push(arena, &open, query);
  for (uint32_t first = 0, end = 0; first < open.count;) {
    const Op *func = function_around(open.at[first]->at);
    arena_reset(scratch);
    OpVec asked = {0};
    for (; end < open.count && function_around(open.at[end]->at) == func; end++)
      vec_push(scratch, &asked, open.at[end]->at);
    Structured *s = structured_analyze_for(scratch, func, asked);
    for (; first < end; first++)
      answer_by_analysis(arena, s, open.at[first]);
  }
}
