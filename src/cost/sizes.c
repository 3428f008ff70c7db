// Upper bounds of values.
//
// A guard or an invariant may cap a term outright. Otherwise the term is followed back through the
// updates, to the transitions that reset it. It is then at most the greatest of the resets, plus
// all the increments on the way, times all the factors.
#include "cost/tally.h"

#include "base/limits.h"

// ---- Caps ----

// `e` plus the multiple of `slack` that cancels one of its terms; or NULL.
static Expr cancelled(ExprPool *pool, Expr e, Term term, Expr slack) {
  Int other = expr_coefficient(slack, term.atom);
  if (int_sign(other) != -int_sign(term.coefficient))
    return NULL;
  Int divisor = int_abs(pool->arena, other);
  Expr sum = expr_add_scaled(pool, expr_scale(pool, e, divisor),
                             int_abs(pool->arena, term.coefficient), slack);
  return expr_floordiv(pool, sum, expr_const(pool, divisor));
}

// The varying term of `e` with the highest leaf. There has to be one.
static Term last_varying(const System *system, Expr e) {
  Expr varying = system_varying_part(system, e);
  return expr_term(varying, expr_term_count(varying) - 1);
}

// A bound that follows from `depth` of the slacks; or NULL.
static Expr capped(Ranking *r, const ExprVec *slacks, Expr e, uint32_t depth) {
  Expr varying = system_varying_part(r->system, e), best = NULL;
  if (varying == r->pool->zero)
    return e;
  for (uint32_t i = 0; depth && i < slacks->count; i++) {
    Expr next =
        cancelled(r->pool, e, expr_term(varying, expr_term_count(varying) - 1), slacks->at[i]);
    if (!next || expr_term_count(system_varying_part(r->system, next)) >=
                     expr_term_count(varying) + (depth > 1))
      continue;
    Expr bound = capped(r, slacks, next, depth - 1);
    if (bound && best && degree_of(bound) == degree_of(best) && bound->size < best->size)
      best = bound;
    best = lower_order(best, bound);
  }
  return best;
}

static Expr cap_of(Ranking *r, const Transition *transition, Expr e) {
  enum { DEPTH = 2 };
  Int most = system_most(r->system, transition, e);
  if (is_plainly_small(e, most))
    return expr_const(r->pool, most);
  ExprVec slacks = system_slacks(r->system, transition);
  return capped(r, &slacks, e, DEPTH);
}

// ---- Following a term back ----

// The value of a term after each of some transitions is of interest.
typedef struct {
  Expr term;
  TransitionSet wanted, done;
} Source;

typedef struct {
  Ranking *ranking;
  Vec(Source) sources;
  Expr reset; // the greatest so far, or NULL
  Charges increments, factors;
} Flow;

static bool follow(Flow *flow, Expr term, TransitionSet after) {
  ExprPool *pool = flow->ranking->pool;
  vec_each (source, &flow->sources)
    if (source->term == term) {
      source->wanted |= after;
      return true;
    }
  vec_push(pool->arena, &flow->sources, (Source){term, after, 0});
  return !budget_exceeds(&pool->budget, flow->sources.count, MAX_FOLLOWED_TERMS);
}

static bool reset_to(Flow *flow, Expr bound) {
  if (bound)
    flow->reset = flow->reset ? expr_max(flow->ranking->pool, flow->reset, bound) : bound;
  return bound;
}

// The positive c for which `e` has c times each term of `part`; or 0.
static Int multiple_in(Arena *arena, Expr e, Expr part) {
  Term first = expr_term(part, 0);
  Int c = int_truncdiv(arena, expr_coefficient(e, first.atom), first.coefficient);
  for (uint32_t i = 0; i < expr_term_count(part); i++) {
    Term term = expr_term(part, i);
    if (!int_equal(expr_coefficient(e, term.atom), int_mul(arena, c, term.coefficient)))
      return INT_ZERO;
  }
  return int_max(c, INT_ZERO);
}

// The terms of `e` that are variables of the location.
static Expr variables_in(const System *system, uint32_t location, Expr e) {
  Expr part = system->pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (is_variable(term.atom) && !system_is_fixed(system, term.atom) &&
        system_is_state(system, location, term.atom))
      part = expr_add_scaled(system->pool, part, term.coefficient, term.atom);
  }
  return part;
}

// `value` is factor * source + increment.
static bool grow_from(Flow *flow, uint32_t index, Expr value, Expr source, Int factor) {
  Ranking *r = flow->ranking;
  const Transition *transition = transition_at(r, index);
  Expr increment = expr_add_scaled(r->pool, value, int_neg(r->pool->arena, factor), source);
  increment = positive_part(r->pool, ranking_upper(r, transition, increment));
  bool grows = increment != r->pool->zero || !int_is(factor, 1);
  if (!increment || (grows && !(r->bounded & set_of(index))))
    return false;
  charges_add(r, &flow->increments, index, increment);
  if (!int_is(factor, 1))
    charges_add(r, &flow->factors, index, expr_const(r->pool, factor));
  return follow(flow, source, transition->before);
}

// A counter that may wrap is at most what it would be without.
static Expr without_wrap(Ranking *r, const Transition *transition, Expr value) {
  Wrap wrap;
  bool is_less = !expr_is_lifted_symbol(value) && expr_as_wrap(r->pool, value, &wrap) &&
                 !int_sign(wrap.range.low) &&
                 system_at_most(r->system, transition, expr_neg(r->pool, wrap.inner), 0);
  return is_less ? wrap.inner : value;
}

// Accounts for `value`, which a followed term has after the transition.
static bool step_back(Flow *flow, uint32_t index, Expr value) {
  Ranking *r = flow->ranking;
  System *system = r->system;
  const Transition *transition = transition_at(r, index);
  if (system_is_fixed(system, value) || !(r->cyclic & set_of(index)))
    return reset_to(flow, ranking_upper(r, transition, value));
  Expr own = NULL;
  value = without_wrap(r, transition, value);
  vec_each (source, &flow->sources) {
    if (!system_is_state(system, transition->from, source->term))
      continue;
    if (system_at_most(system, transition, expr_sub(r->pool, value, source->term), 0))
      return follow(flow, source->term, transition->before);
    if (!own && int_sign(multiple_in(r->pool->arena, value, source->term)))
      own = source->term;
  }
  if (reset_to(flow, cap_of(r, transition, value)))
    return true;
  if (own)
    return grow_from(flow, index, value, own, multiple_in(r->pool->arena, value, own));
  Expr other = variables_in(system, transition->from, value);
  if (other != r->pool->zero &&
      system_at_most(system, transition, expr_sub(r->pool, value, other), 0))
    return follow(flow, other, transition->before);
  return reset_to(flow, ranking_upper(r, transition, value)) ||
         (other != r->pool->zero && grow_from(flow, index, value, other, INT_ONE));
}

static Expr flow_total(Flow *flow) {
  Ranking *r = flow->ranking;
  ExprPool *pool = r->pool;
  Expr total = flow->reset ? flow->reset : pool->zero;
  if (flow->factors.count)
    total = positive_part(pool, total);
  total = expr_add(pool, total, charges_total(r, &flow->increments));
  vec_each (factor, &flow->factors)
    total = expr_mul(pool, total,
                     expr_binary(pool, EXPR_POW, factor->amount, ranking_count(r, factor->set)));
  return total;
}

// For a sum of variables of the transition's source.
static Expr by_flow(Ranking *r, const Transition *transition, Expr term) {
  Flow flow = {.ranking = r};
  follow(&flow, term, transition->before);
  for (uint32_t i = 0; i < flow.sources.count;) {
    Source *source = &flow.sources.at[i];
    if (source->done == source->wanted) {
      i++;
      continue;
    }
    uint32_t index = set_first(source->wanted & ~source->done);
    source->done |= set_of(index);
    const Transition *earlier = transition_at(r, index);
    Expr value =
        system_simplify(r->system, earlier, updated(r->pool, &earlier->update, source->term));
    if (!step_back(&flow, index, value))
      return NULL;
    i = 0;
  }
  return flow_total(&flow);
}

// ---- Any term ----

typedef struct {
  Ranking *ranking;
  const Transition *transition;
} Moment;

// Through a slack of the guard, which trades a term for others that may have bounds.
static Expr by_trade(Ranking *r, const Transition *transition, Expr e) {
  Term term = last_varying(r->system, e);
  vec_each (condition, &transition->guard) {
    ExprKind kind = (*condition)->kind;
    for (int side = 0; side < (kind == EXPR_ZERO ? 2 : kind == EXPR_NONNEGATIVE); side++) {
      Expr slack = side ? expr_neg(r->pool, (*condition)->args[0]) : (*condition)->args[0];
      Expr traded = cancelled(r->pool, e, term, slack);
      Expr bound = traded ? ranking_upper(r, transition, traded) : NULL;
      if (bound)
        return bound;
    }
  }
  return NULL;
}

static Expr term_by_term(Ranking *r, const Transition *transition, Expr e) {
  Expr sum = r->pool->zero;
  for (uint32_t i = 0; sum && i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    Expr unit = expr_scale(r->pool, term.atom, int_of(int_sign(term.coefficient)));
    Expr bound = ranking_upper(r, transition, unit);
    sum = bound ? expr_add_scaled(r->pool, sum, int_abs(r->pool->arena, term.coefficient), bound)
                : NULL;
  }
  return sum;
}

static Expr upper_of_linear(void *context, Expr e) {
  const Moment *moment = context;
  Ranking *r = moment->ranking;
  const Transition *transition = moment->transition;
  Expr cap = cap_of(r, transition, e);
  if (cap)
    return cap;
  Expr varying = system_varying_part(r->system, e);
  Expr bound = system_is_state(r->system, transition->from, varying)
                   ? by_flow(r, transition, varying)
                   : NULL;
  if (degree_of(bound) > DEGREE_LINEAR)
    bound = lower_order(bound, by_trade(r, transition, varying));
  if (degree_of(bound) > DEGREE_LINEAR && expr_term_count(varying) > 1)
    bound = lower_order(bound, term_by_term(r, transition, varying));
  Int most = bound ? INT_INFINITY : system_most(r->system, transition, varying);
  if (is_telling(most))
    bound = expr_const(r->pool, most);
  return bound ? expr_add(r->pool, expr_sub(r->pool, e, varying), bound) : NULL;
}

static bool is_fixed_at(void *context, Expr e) {
  return system_is_fixed(((const Moment *)context)->ranking->system, e);
}

static Int most_at(void *context, Expr e) {
  const Moment *moment = context;
  return system_most(moment->ranking->system, moment->transition, e);
}

typedef struct Size {
  const Transition *transition;
  Expr bound;
  uint32_t epoch;
  struct Size *other; // of the same expression at another transition
} Size;

static Size *size_entry(Ranking *r, const Transition *transition, Expr e) {
  void **slot = map_slot(r->pool->arena, &r->sizes, e->id);
  for (Size *size = *slot; size; size = size->other)
    if (size->transition == transition)
      return size;
  return *slot = arena_copy(r->pool->arena, &(Size){transition, .other = *slot}, sizeof(Size));
}

// A search that comes back to its own question finds it marked as a failure.
Expr ranking_upper(Ranking *r, const Transition *transition, Expr e) {
  Budget *budget = &r->pool->budget;
  if (system_is_fixed(r->system, e))
    return e;
  r->epoch += !r->depth;
  Size *size = size_entry(r, transition, e);
  if (size->bound || size->epoch == r->epoch || budget_is_spent(budget) ||
      budget_exceeds(budget, r->depth + 1, MAX_SIZE_DEPTH))
    return size->bound;
  size->epoch = r->epoch;
  r->depth++;
  Estimator estimator = {r->pool, &(Moment){r, transition}, is_fixed_at, upper_of_linear, most_at};
  e = system_simplify(r->system, transition, e);
  Expr bound = expr_is_plain(e) ? NULL : cap_of(r, transition, e);
  bound = bound ? bound : estimate(&estimator, e);
  r->depth--;
  return size->bound = bound && !budget_exceeds(budget, bound->size, MAX_BOUND_SIZE) ? bound : NULL;
}
