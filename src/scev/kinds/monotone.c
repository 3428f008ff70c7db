// Variables without a formula whose steps can still be bounded. Such a variable keeps to one side
// of its start; and the slack of an exit's inequality, if it shrinks on every path through the
// body, bounds the count: by a quotient where it falls by a constant, by a logarithm where it
// halves.
#include "scev/bounds.h"
#include "scev/cases.h"
#include "scev/control.h"
#include "scev/place.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

// A lower bound from a step that may be larger than this says too little to be worth giving.
enum { MAX_TELLING_STEP = 1 << 16 };

// How a quantity changes from one iteration to the next, over all paths.
typedef struct {
  Analysis *analysis;
  Expr current;
  Interval change;
  Interval range; // of the next value
  Int divisor;    // of the change
  bool halves, doubles;
} Trend;

static bool observe_direction(void *context, Expr next) {
  Trend *trend = context;
  Analysis *a = trend->analysis;
  Expr change = expr_sub(a->pool, next, trend->current);
  if (int_is_finite(trend->change.low) && !facts_prove_at_least(a->facts, change, INT_ZERO))
    trend->change.low = INT_MINUS_INFINITY;
  if (int_is_finite(trend->change.high) &&
      !facts_prove_at_least(a->facts, expr_neg(a->pool, change), INT_ZERO))
    trend->change.high = INT_INFINITY;
  trend->range = interval_hull(trend->range, facts_range(a->facts, next));
  trend->divisor = int_gcd(a->arena, trend->divisor, facts_divisor(a->facts, change));
  return true;
}

static void describe_view(Analysis *a, LoopState *state, const Value *parameter, Signedness s) {
  ValueState *value = value_state(a, parameter);
  Expr self = lifted_symbol(a, parameter, s), start = value->start[s];
  place_at_entry(a, state->loop);
  Trend trend = {a,
                 self,
                 {INT_ZERO, INT_ZERO},
                 facts_range(a->facts, start),
                 facts_divisor(a->facts, start),
                 false,
                 false};
  if (!each_next_value(a, state, self, a->pool->always, observe_direction, &trend))
    return;
  narrow_symbol(value, s, trend.range);
  Int alignment = int_gcd(a->arena, trend.divisor, int_pow2(a->arena, parameter->width));
  value->divisor = int_max(value->divisor, alignment);
  ExprVec *invariants = &block_state(a, state->loop->header)->invariants;
  if (int_is_finite(trend.change.low))
    vec_push(a->arena, invariants, expr_le(a->pool, start, self));
  if (int_is_finite(trend.change.high))
    vec_push(a->arena, invariants, expr_le(a->pool, self, start));
  if (int_is_finite(trend.change.low) || int_is_finite(trend.change.high))
    value->kind = &monotone_kind;
  facts_refresh(a->facts);
}

static void describe(Analysis *a, LoopState *state, const Value *parameter) {
  const ValueState *value = value_state(a, parameter);
  for (Signedness s = UNSIGNED; s <= SIGNED; s++) {
    const Value *source = value->next[s] ? lifted_value(a, value->next[s]) : NULL;
    bool is_fresh = source && source->def && source->width == parameter->width;
    if (value->start[s] && !is_fresh && parameter->width > 1)
      describe_view(a, state, parameter, s);
  }
}

static bool observe_slack(void *context, Expr next) {
  Trend *trend = context;
  Analysis *a = trend->analysis;
  Expr slack = facts_simplify(a->facts, trend->current), change = expr_sub(a->pool, next, slack);
  trend->change = interval_hull(trend->change, (Interval){facts_range(a->facts, change).low,
                                                          facts_upper_bound(a->facts, change)});
  // 2 * (next + 1) <= slack + 1
  trend->halves =
      trend->halves &&
      facts_prove_at_least(a->facts, expr_add_scaled(a->pool, slack, int_of(-2), next), INT_ONE);
  return int_sign(trend->change.high) < 0;
}

static bool observe_growth(void *context, Expr next) {
  const Trend *trend = context;
  Analysis *a = trend->analysis;
  return facts_prove_at_least(a->facts, expr_add_scaled(a->pool, next, int_of(-2), trend->current),
                              INT_ZERO);
}

typedef struct {
  Analysis *analysis;
  LoopState *state;
  bool is_complete;
} Start;

static Expr start_rule(Rewriter *rewriter, Expr e) {
  Start *context = rewriter->context;
  Analysis *a = context->analysis;
  const Value *parameter = unsolved_parameter(a, context->state, e);
  Expr start = parameter ? value_state(a, parameter)->start[e->kind == EXPR_SEXT] : NULL;
  if (e == context->state->iteration)
    return a->pool->zero;
  context->is_complete &= start || !(expr_is_lifted_symbol(e) || expr_is_leaf(e));
  return start;
}

// `e` in the first iteration; NULL if more than the header's parameters vary in it.
static Expr initial_value(Analysis *a, LoopState *state, Expr e) {
  Start context = {a, state, true};
  e = rewrite(&(Rewriter){a->pool, start_rule, &context, .first_leaf = state->iteration->leaf}, e);
  return context.is_complete ? facts_simplify(a->facts, e) : NULL;
}

// Where a variable x + c > 0 at least doubles on its way up to the limit, as in a walk down a heap.
static void offer_doubling(Analysis *a, LoopState *state, Expr slack, bool tests_next) {
  ExprPool *pool = a->pool;
  Term last = expr_term(slack, expr_term_count(slack) - 1);
  Expr limit = expr_without(pool, slack, last);
  if (int_sign(last.coefficient) > 0 || !is_invariant(limit, state->iteration) ||
      !unsolved_parameter(a, state, last.atom))
    return;
  place_at_entry(a, state->loop);
  Expr start = initial_value(a, state, last.atom);
  Int least = start ? facts_lower_bound(a->facts, start) : INT_MINUS_INFINITY;
  int64_t c = int_is(least, 0);
  Expr x = expr_plus(pool, last.atom, c);
  Trend trend = {.analysis = a, .current = x};
  if (int_sign(least) < 0 ||
      !each_next_value(a, state, x, expr_le(pool, pool->one, x), observe_growth, &trend))
    return;
  Expr most = expr_floordiv(pool, limit, expr_const(pool, int_neg(a->arena, last.coefficient)));
  Expr ratio =
      expr_floordiv(pool, expr_plus(pool, most, c), expr_const(pool, int_max(least, INT_ONE)));
  Expr steps = expr_binary(pool, EXPR_ILOG, ratio, expr_int(pool, 2));
  offer_bound(a, state, expr_plus(pool, steps, !tests_next), NULL);
}

// `slack` is not negative in any iteration that takes a backedge; or with `tests_next`, in any
// that a backedge leads to.
static void offer_slack(Analysis *a, LoopState *state, Expr slack, bool tests_next,
                        const ExitTest *test) {
  ExprPool *pool = a->pool;
  place_at_entry(a, state->loop);
  Expr initial = initial_value(a, state, slack);
  if (!initial)
    return;
  // Unless it holds on entry too, nothing is known of the first step.
  bool skips_first = tests_next && !facts_prove_at_least(a->facts, initial, INT_ZERO);
  Trend trend = {a, slack, {INT_INFINITY, INT_MINUS_INFINITY}, .halves = true};
  bool shrinks =
      !skips_first || each_next_value(a, state, slack, pool->always, observe_slack, &trend);
  if (!shrinks || !skips_first) {
    trend = (Trend){a, slack, {INT_INFINITY, INT_MINUS_INFINITY}, .halves = true};
    if (!each_next_value(a, state, slack, expr_le(pool, pool->zero, slack), observe_slack, &trend))
      return;
    if (skips_first) {
      place_at_entry(a, state->loop);
      initial = expr_const(pool, facts_range(a->facts, slack).high);
    }
  }
  if (interval_is_empty(trend.change) || !int_is_finite(initial->value))
    return;
  int64_t extra = !tests_next || (skips_first && !shrinks);
  Expr least_fall = expr_const(pool, int_neg(a->arena, trend.change.high));
  Expr steps = trend.halves
                   ? expr_binary(pool, EXPR_ILOG, expr_plus(pool, initial, 1), expr_int(pool, 2))
                   : expr_floordiv(pool, initial, least_fall);
  bool is_the_test = !tests_next && test->leaves == expr_lt(pool, slack, pool->zero);
  offer_bound(a, state, expr_max(pool, pool->zero, expr_plus(pool, steps, extra)),
              is_the_test ? test->block : NULL);
  if (state->tests.count > 1 || !is_the_test ||
      int_less(trend.change.low, int_of(-MAX_TELLING_STEP)))
    return;
  Expr most_fall = expr_const(pool, int_neg(a->arena, trend.change.low));
  place_at_entry(a, state->loop);
  state->bounds.least = facts_simplify(
      a->facts,
      expr_max(pool, pool->zero, expr_plus(pool, expr_floordiv(pool, initial, most_fall), 1)));
  if (most_fall == least_fall) {
    uint32_t reads = test->reads;
    settle_count(a, state, state->bounds.least, test->block);
    state->backedges.reads = reads;
  }
}

// `e`, which a rotated loop tests of the next values, as a function of the current ones. This is
// only a guess at a good slack: what is needed of it is proved afterwards.
static Expr pulled_back(Analysis *a, const LoopState *state, Expr e) {
  ExprPool *pool = a->pool;
  Expr result = pool->zero;
  vec_each (parameter, &state->loop->header->parameters) {
    const ValueState *value = a->values[(*parameter)->id];
    for (Signedness s = UNSIGNED; value && !value->form[UNSIGNED] && s <= SIGNED; s++) {
      Expr next = value->next[s];
      if (!next || is_closed(next, state->iteration))
        continue;
      Term last = expr_term(next, expr_term_count(next) - 1);
      Int coefficient = expr_coefficient(e, last.atom);
      if (!int_divides(a->arena, last.coefficient, coefficient))
        continue;
      Int factor = int_truncdiv(a->arena, coefficient, last.coefficient);
      e = expr_add_scaled(pool, e, int_neg(a->arena, factor), next);
      result = expr_add_scaled(pool, result, factor, lifted_symbol(a, *parameter, s));
    }
  }
  return is_closed(e, state->iteration) && result != pool->zero
             ? expr_add(pool, result, addrec_shifted(pool, e, state->iteration, -1))
             : NULL;
}

static bool mentions_parameter(void *context, Expr e) {
  const Start *start = context;
  const Value *value = lifted_value(start->analysis, e);
  return value && !value->def;
}

static bool holds_on_backedges(Analysis *a, const LoopState *state, Expr slack, bool tests_next) {
  vec_each (edge, &state->loop->backedges) {
    place_on_edge(a, *edge);
    Expr e = tests_next ? next_value(a, state, slack, *edge) : slack;
    if (!facts_are_contradictory(a->facts) &&
        !facts_prove_at_least(a->facts, facts_simplify(a->facts, e), INT_ZERO))
      return false;
  }
  return true;
}

static void try_slack(Analysis *a, LoopState *state, Expr slack, const ExitTest *test) {
  place_at_entry(a, state->loop);
  Expr current = with_unknowns_at_most(a, state, slack), earlier = pulled_back(a, state, slack);
  bool has_start = initial_value(a, state, current) != NULL;
  bool tests_next = earlier && holds_on_backedges(a, state, earlier, true);
  slack = tests_next ? earlier : current;
  if (is_invariant(slack, state->iteration) ||
      (!tests_next && !(has_start && holds_on_backedges(a, state, current, false))))
    return;
  offer_doubling(a, state, slack, tests_next);
  offer_slack(a, state, slack, tests_next, test);
}

static void estimate(Analysis *a, LoopState *state) {
  ExprPool *pool = a->pool;
  vec_each (test, &state->tests) {
    if (test->bound || !test->leaves || !expr_is_comparison(test->leaves) ||
        test->leaves->kind == EXPR_NONZERO || is_over_budget(a, state) ||
        !expr_find(pool, test->leaves, state->iteration->leaf, mentions_parameter,
                   &(Start){a, state, true}))
      continue;
    Expr e = test->leaves->args[0];
    try_slack(a, state, expr_plus(pool, expr_neg(pool, e), -1), test);
    if (test->leaves->kind == EXPR_ZERO && !test->bound)
      try_slack(a, state, expr_plus(pool, e, -1), test);
  }
}

const RecurrenceKind monotone_kind = {"monotone", .describe = describe, .estimate = estimate};
