// Variables without a formula whose steps can still be bounded. Such a variable keeps to one side
// of its start; and the slack of an exit's inequality, if it shrinks on every path through the
// body, bounds the count: by a quotient where it falls by a constant, by a logarithm where it
// halves.
#include "ir/slice.h"
#include "scev/bounds.h"
#include "scev/cases.h"
#include "scev/control.h"
#include "scev/guards.h"
#include "scev/recurrence.h"
#include "scev/translate.h"

// A lower bound from a step that may be larger than this says too little to be worth giving.
enum { LARGE_STEP = 1 << 16 };

// How a quantity changes from one iteration to the next, over all paths.
typedef struct {
  Analysis *analysis;
  Expr current;
  Interval change;
  bool halves, loses_a_quarter;
  bool must_change; // or the loop is left
} Trend;

// A walk from a parameter's next values back to the parameter, through joins and constant steps.
typedef struct {
  Analysis *analysis;
  const Value *parameter;
  Signedness signedness;
  bool rises, falls; // on every path, if it changes at all
  bool steps;        // on some path it is its own value plus something
  Interval others;   // of the values that do not come from it
  Slice slice;
} Sources;

static void trace_other(Sources *sources, const Value *value) {
  Analysis *a = sources->analysis;
  sources->rises = sources->falls = false;
  sources->others = interval_hull(
      sources->others, facts_range(a->plain_facts, value_view(a, value, sources->signedness)));
}

static void trace(Sources *sources, const Value *value) {
  Analysis *a = sources->analysis;
  const Loop *loop = loop_of(a, sources->parameter->owner);
  if (loop_contains(a->cfg, loop, value_block(value)) && value->owner != loop->header &&
      !is_bound(a, value) && !is_over_budget(a))
    slice_add(&sources->slice, value);
  else if (value != sources->parameter)
    trace_other(sources, value);
}

static bool trace_step(Sources *sources, const Op *op) {
  Analysis *a = sources->analysis;
  Signedness s = sources->signedness;
  bool is_pointer = op->code == OP_PTR_ADD && s == UNSIGNED && op->flags & (FLAG_NSW | FLAG_NUW);
  if (!is_pointer && ((op->code != OP_ADD && op->code != OP_SUB) ||
                      !(op->flags & (s == SIGNED ? FLAG_NSW : FLAG_NUW))))
    return false;
  Signedness reading = is_pointer ? !(op->flags & FLAG_NUW) : s;
  Interval step = facts_range(a->plain_facts, value_view(a, op->operands[1], reading));
  step = interval_scale(a->arena, step, int_of(op->code == OP_SUB ? -1 : 1));
  sources->rises &= int_sign(step.low) >= 0;
  sources->falls &= int_sign(step.high) <= 0;
  sources->steps = true;
  trace(sources, op->operands[0]);
  return true;
}

static void trace_sources(Sources *sources, const Value *value) {
  Analysis *a = sources->analysis;
  budget_spend(budget_of(a), 1);
  if (!value->def) {
    vec_each (edge, &cfg_info(a->cfg, value->owner)->predecessors) {
      trace(sources, (*edge)->arguments.at[value->index]);
    }
  } else if (value->def->code == OP_SELECT) {
    trace(sources, value->def->operands[1]);
    trace(sources, value->def->operands[2]);
  } else if (!trace_step(sources, value->def)) {
    trace_other(sources, value);
  }
}

static void note_direction(Analysis *a, LoopState *state, const Value *parameter, Signedness s,
                           bool rises, bool falls) {
  SymbolState *value = symbol_state(a, parameter);
  Expr self = lifted_symbol(a, parameter, s), start = value->start[s];
  if (!rises && !falls)
    return;
  vec_push(a->arena, &block_state(a, state->loop->header)->invariants,
           rises ? expr_le(a->pool, start, self) : expr_le(a->pool, self, start));
  value->kind = &monotone_kind;
}

static void describe(Analysis *a, LoopState *state, const Value *parameter) {
  SymbolState *value = symbol_state(a, parameter);
  for (Signedness s = UNSIGNED; s <= SIGNED; s++) {
    if (!value->start[s])
      continue;
    Sources sources = {a,
                       parameter,
                       s,
                       true,
                       true,
                       false,
                       facts_range(a->facts, value->start[s]),
                       slice_new(a->cfg)};
    Interval start = sources.others;
    vec_each (edge, &state->loop->backedges) {
      trace(&sources, (*edge)->arguments.at[parameter->index]);
    }
    for (const Value *next;
         (!sources.steps || sources.rises || sources.falls) && (next = slice_next(&sources.slice));)
      trace_sources(&sources, next);
    note_direction(a, state, parameter, s, sources.rises, sources.falls);
    if (!sources.steps)
      analysis_narrow(a, parameter, s, sources.others);
    if (value->next[s])
      analysis_narrow(a, parameter, s,
                      interval_hull(start, facts_range(a->plain_facts, value->next[s])));
  }
}

static bool observe_rise(void *context, Expr next) {
  const Trend *trend = context;
  return facts_prove_gap(trend->analysis->facts, trend->current, next, INT_ZERO);
}

// The midpoint of a signed bisection rounds down only once its ends are known not to be negative.
static void prove_rises(Analysis *a, LoopState *state, Expr slack) {
  for (uint32_t i = 0; i < expr_term_count(slack); i++) {
    Term term = expr_term(slack, i);
    const Value *parameter = unsolved_parameter(a, state, term.atom);
    if (!parameter || term.atom->kind != EXPR_SEXT || int_sign(term.coefficient) > 0 ||
        expr_term_count(slack) != 2 || !unsolved_parameter(a, state, expr_term(slack, !i).atom) ||
        symbol_state(a, parameter)->kind)
      continue;
    Trend trend = {.analysis = a, .current = term.atom};
    Expr start = symbol_state(a, parameter)->start[SIGNED],
         given = expr_le(a->pool, a->pool->zero, slack);
    if (start && each_next_value(a, state, term.atom,
                                 expr_and(a->pool, expr_le(a->pool, start, term.atom), given),
                                 observe_rise, &trend))
      note_direction(a, state, parameter, SIGNED, true, false);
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
  // 4 * (next + 1) <= 3 * (slack + 1)
  trend->loses_a_quarter =
      trend->loses_a_quarter && !expr_is_const(change) &&
      (trend->halves ||
       facts_prove_at_least(
           a->facts,
           expr_add_scaled(a->pool, expr_scale(a->pool, slack, int_of(3)), int_of(-4), next),
           INT_ONE));
  return int_sign(trend->change.high) < 0;
}

static bool observe_growth(void *context, Expr next) {
  const Trend *trend = context;
  Analysis *a = trend->analysis;
  if (trend->must_change && next == facts_simplify(a->facts, trend->current))
    return true;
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
  Expr start = parameter ? symbol_state(a, parameter)->start[e->kind == EXPR_SEXT] : NULL;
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
static bool offer_doubling(Analysis *a, LoopState *state, Expr slack, bool tests_next,
                           bool must_change) {
  ExprPool *pool = a->pool;
  Term last = expr_term(slack, expr_term_count(slack) - 1);
  Expr limit = expr_without(pool, slack, last);
  if (int_sign(last.coefficient) > 0 || !is_invariant(limit, state->iteration) ||
      !unsolved_parameter(a, state, last.atom))
    return false;
  move_to_entry(a, state->loop);
  Expr start = initial_value(a, state, last.atom);
  Int least = start ? facts_lower_bound(a->facts, start) : INT_MINUS_INFINITY;
  int64_t c = int_is(least, 0);
  Expr x = expr_plus(pool, last.atom, c);
  Trend trend = {.analysis = a, .current = x, .must_change = must_change};
  if (int_sign(least) < 0 ||
      !each_next_value(a, state, x, expr_le(pool, pool->one, x), observe_growth, &trend))
    return false;
  Expr most = expr_floordiv(pool, limit, expr_const(pool, int_neg(a->arena, last.coefficient)));
  Expr ratio =
      expr_floordiv(pool, expr_plus(pool, most, c), expr_const(pool, int_max(least, INT_ONE)));
  Expr steps = expr_binary(pool, EXPR_ILOG, ratio, expr_int(pool, 2));
  steps = expr_plus(pool, steps, !tests_next);
  if (must_change) // the limit is that of the type
    offer_bound_assuming(state, facts_range(a->facts, steps).high, ASSUMES_NO_OVERFLOW);
  else
    offer_bound(a, state, steps, NULL);
  return true;
}

// `slack` is not negative in any iteration that takes a backedge; or with `tests_next`, in any
// that a backedge leads to.
static void offer_slack(Analysis *a, LoopState *state, Expr slack, bool tests_next,
                        const ExitTest *test) {
  ExprPool *pool = a->pool;
  move_to_entry(a, state->loop);
  Expr initial = initial_value(a, state, slack);
  if (!initial)
    return;
  // Unless it holds on entry too, nothing is known of the first step.
  bool skips_first = tests_next && !facts_prove_at_least(a->facts, initial, INT_ZERO);
  if (!skips_first)
    prove_rises(a, state, slack);
  Trend trend = {a, slack, {INT_INFINITY, INT_MINUS_INFINITY}, true, true, false};
  bool shrinks =
      !skips_first || each_next_value(a, state, slack, pool->always, observe_slack, &trend);
  if (!shrinks || !skips_first) {
    trend = (Trend){a, slack, {INT_INFINITY, INT_MINUS_INFINITY}, true, true, false};
    // By induction it is never above its start, which may rule out a wrap.
    Expr given = expr_le(pool, pool->zero, slack);
    if (!skips_first && expr_term_count(slack) > 1)
      given = expr_and(pool, given, expr_le(pool, slack, initial));
    if (!each_next_value(a, state, slack, given, observe_slack, &trend))
      return;
    if (skips_first) {
      move_to_entry(a, state->loop);
      initial = expr_const(pool, facts_range(a->facts, slack).high);
    }
  }
  if (interval_is_empty(trend.change) || !int_is_finite(initial->value))
    return;
  int64_t extra = !tests_next || (skips_first && !shrinks);
  Expr least_fall = expr_const(pool, int_neg(a->arena, trend.change.high));
  Expr halvings = expr_binary(pool, EXPR_ILOG, expr_plus(pool, initial, 1), expr_int(pool, 2));
  // Three losses of a quarter are more than a half.
  Expr steps = trend.halves            ? halvings
               : trend.loses_a_quarter ? expr_linear(pool, int_of(3), halvings, int_of(2))
                                       : expr_floordiv(pool, initial, least_fall);
  bool is_the_test = !tests_next && test->leaves == expr_lt(pool, slack, pool->zero);
  offer_bound(a, state, expr_max(pool, pool->zero, expr_plus(pool, steps, extra)),
              is_the_test ? test->block : NULL);
  if (state->tests.count > 1 || !is_the_test || int_less(trend.change.low, int_of(-LARGE_STEP)))
    return;
  Expr most_fall = expr_const(pool, int_neg(a->arena, trend.change.low));
  move_to_entry(a, state->loop);
  state->bounds.least = facts_simplify(
      a->facts,
      expr_max(pool, pool->zero, expr_plus(pool, expr_floordiv(pool, initial, most_fall), 1)));
  if (most_fall == least_fall) {
    settle_count(a, state, state->bounds.least, test->block);
  }
}

// `e`, which a rotated loop tests of the next values, as a function of the current ones. This is
// only a guess at a good slack: what is needed of it is proved afterwards.
static Expr pulled_back(Analysis *a, const LoopState *state, Expr e) {
  ExprPool *pool = a->pool;
  Expr result = pool->zero;
  vec_each (parameter, &state->loop->header->parameters) {
    const SymbolState *value = symbol_state_if_made(a, *parameter);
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
  if (!value || value->def || value->owner != start->state->loop->header)
    return value && !value->def && loop_of(start->analysis, value->owner) == start->state->loop;
  Expr next = symbol_state(start->analysis, value)->next[UNSIGNED];
  const Value *source = next ? lifted_value(start->analysis, next) : NULL;
  return !source || !source->def; // not one that is loaded afresh each time
}

static bool holds_on_backedges(Analysis *a, const LoopState *state, Expr slack, bool tests_next) {
  vec_each (edge, &state->loop->backedges) {
    move_to_edge(a, *edge);
    Expr e = tests_next ? next_value(a, state, slack, *edge) : slack;
    if (!facts_are_contradictory(a->facts) &&
        !facts_prove_at_least(a->facts, facts_simplify(a->facts, e), INT_ZERO))
      return false;
  }
  return true;
}

static void try_slack(Analysis *a, LoopState *state, Expr slack, const ExitTest *test) {
  move_to_entry(a, state->loop);
  Expr current = with_unknowns_at_most(a, state, slack), earlier = pulled_back(a, state, slack);
  bool has_start = initial_value(a, state, current) != NULL;
  bool tests_next = earlier && holds_on_backedges(a, state, earlier, true);
  slack = tests_next ? earlier : current;
  if (is_invariant(slack, state->iteration) ||
      (!tests_next && !(has_start && holds_on_backedges(a, state, current, false))))
    return;
  if (!offer_doubling(a, state, slack, tests_next, false))
    offer_slack(a, state, slack, tests_next, test);
}

static bool observe_order(void *context, Expr next) {
  return facts_prove_at_least(context, next, INT_ZERO);
}

// Whether `gap`, the difference of two variables, is never negative. Then that is noted. A gap
// from 0 up to `least` takes no backedge.
static bool keeps_order(Analysis *a, LoopState *state, Expr gap, int64_t least) {
  if (expr_term_count(gap) != 2 || !unsolved_parameter(a, state, expr_term(gap, 0).atom) ||
      !unsolved_parameter(a, state, expr_term(gap, 1).atom))
    return false;
  move_to_entry(a, state->loop);
  Expr initial = initial_value(a, state, gap), ordered = expr_le(a->pool, a->pool->zero, gap);
  if (!initial || !facts_prove_at_least(a->facts, initial, INT_ZERO) ||
      !each_next_value(a, state, gap, expr_le(a->pool, expr_int(a->pool, least), gap),
                       observe_order, a->facts))
    return false;
  vec_push(a->arena, &block_state(a, state->loop->header)->invariants, ordered);
  forget_guards(a);
  return true;
}

// `lo != hi` and an unsigned `hi - lo > 1` are inequalities once the two are known to keep their
// order. Returns what the test compares with 0.
static Expr compared_in_order(Analysis *a, LoopState *state, Expr leaves) {
  ExprPool *pool = a->pool;
  Expr e = leaves->args[0], atom = expr_term(e, 0).atom;
  if (leaves->kind == EXPR_ZERO && !keeps_order(a, state, e, 1))
    keeps_order(a, state, expr_neg(pool, e), 1);
  if (expr_term_count(e) != 1 || atom->kind != EXPR_MOD || !keeps_order(a, state, atom->args[0], 0))
    return e;
  move_to_start(a, state->loop->header);
  return facts_simplify(a->facts, e);
}

// A walk down a heap that goes on while it finds a child, as in `if (least == i) break; i = least`,
// is at least held by its type.
static void offer_walk_to_child(Analysis *a, LoopState *state, const ExitTest *test) {
  const Loop *loop = state->loop;
  const Op *branch = test->block->last;
  const Op *same = branch->code == OP_BRANCH ? value_def_if(branch->operands[0], OP_ICMP) : NULL;
  if (!same || same->data.predicate > CMP_NE || loop->backedges.count != 1 ||
      !cfg_dominates_latches(a->cfg, test->block, loop) ||
      !loop_contains(a->cfg, loop, branch->edges[same->data.predicate == CMP_EQ].to) ||
      loop_contains(a->cfg, loop, branch->edges[same->data.predicate == CMP_NE].to))
    return;
  for (uint32_t i = 0; i < 2; i++) {
    const Value *x = same->operands[i];
    if (x->def || x->owner != loop->header || x->type->kind != TYPE_INTEGER ||
        loop->backedges.at[0]->arguments.at[x->index] != same->operands[!i])
      continue;
    Expr most = expr_const(a->pool, interval_of_type(a->arena, x->width, SIGNED).high);
    offer_doubling(a, state, expr_sub(a->pool, most, lifted_symbol(a, x, SIGNED)), false, true);
  }
}

static void estimate(Analysis *a, LoopState *state) {
  ExprPool *pool = a->pool;
  Expr joint_slack = pool->zero;
  const ExitTest *last = NULL;
  uint32_t joined = 0;
  vec_each (test, &state->tests) {
    if (!test->bound)
      offer_walk_to_child(a, state, test);
    if (test->bound || !test->leaves || !expr_is_comparison(test->leaves) ||
        test->leaves->kind == EXPR_NONZERO || is_over_budget(a) ||
        !expr_find(pool, test->leaves, state->iteration->leaf, mentions_parameter,
                   &(Start){a, state, true}))
      continue;
    Expr e = compared_in_order(a, state, test->leaves),
         slack = expr_plus(pool, expr_neg(pool, e), -1);
    try_slack(a, state, slack, test);
    if (test->leaves->kind == EXPR_ZERO && !test->bound)
      try_slack(a, state, expr_plus(pool, e, -1), test);
    if (test->leaves->kind == EXPR_NONNEGATIVE) {
      joint_slack = expr_add(pool, joint_slack, slack);
      last = test;
      joined++;
    }
  }
  // In a merge either of two counters may be the one that advances.
  if (joined == 2 && !state->bounds.backedges && !int_is_finite(state->bounds.max))
    try_slack(a, state, joint_slack, last);
}

const RecurrenceKind monotone_kind = {"monotone", .describe = describe, .estimate = estimate};
