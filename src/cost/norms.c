// A norm f is a term at each location, and max(0, f) is a potential. If some transitions each lower
// it by d, they are taken at most 1/d times as often as it is raised by one. Another transition
// that may raise it pays for that: either the increment, or the whole new value as a reset, behind
// which nothing matters. This is the method of Sinn, Zuleger and Veith (2017).
#include "cost/norms.h"

// Where a location has several ways on, the norm may follow any. This many are tried.
enum { VARIANTS = 2 };

typedef struct {
  Ranking *ranking;
  uint32_t target;
  TransitionSet region; // any other transition counts as a reset
  Expr *at;             // by location; NULL where the norm has no term
  bool had_choice;

  TransitionSet lowering;
  Int least_fall;
  bool halves; // every lowering transition does, and none increments
  Charges refills;
} Norm;

// ---- Carrying a term to the other locations ----

// What the norm will be after the transition, in terms of the state before it; or NULL.
static Expr pulled_back(const Norm *norm, const Transition *transition) {
  Ranking *r = norm->ranking;
  if (!norm->at[transition->to])
    return NULL;
  Expr e = updated(r->pool, &transition->update, norm->at[transition->to]);
  bool is_needed = transition->from == transition_at(r, norm->target)->to;
  if (!system_is_state(r->system, transition->from, e) ||
      (!is_needed && system_is_fixed(r->system, e)))
    return NULL;
  return e;
}

// Of the terms that differ only by a constant, the greatest is raised by none of the ways on.
static Expr term_for(Norm *norm, uint32_t location, uint32_t variant) {
  ExprPool *pool = norm->ranking->pool;
  Expr found[VARIANTS];
  uint32_t count = 0;
  set_each(i, norm->region) {
    const Transition *transition = transition_at(norm->ranking, i);
    Expr e = transition->from == location ? pulled_back(norm, transition) : NULL;
    uint32_t same = 0;
    while (e && same < count && !differ_by_constant(pool, e, 1, found[same]))
      same++;
    if (!e || same == VARIANTS)
      continue;
    if (same == count || int_less(found[same]->value, e->value))
      found[same] = e;
    count += same == count;
  }
  norm->had_choice |= count > 1;
  return count ? found[variant < count ? variant : count - 1] : NULL;
}

static void carry(Norm *norm, uint32_t variant) {
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    set_each(i, norm->region) {
      const Transition *transition = transition_at(norm->ranking, i);
      if (norm->at[transition->from] || !transition->from || !pulled_back(norm, transition))
        continue;
      norm->at[transition->from] = term_for(norm, transition->from, variant);
      has_grown = true;
    }
  }
}

// ---- What each transition does to the norm ----

typedef enum { STEP_FAILS, STEP_RESETS, STEP_CONTINUES } Step;

static void note_fall(Norm *norm, uint32_t index, Expr now, Expr next) {
  Ranking *r = norm->ranking;
  const Transition *transition = transition_at(r, index);
  Expr change = expr_sub(r->pool, next, now);
  if (!system_at_most(r->system, transition, change, -1) ||
      !system_at_most(r->system, transition, expr_neg(r->pool, now), -1))
    return;
  Int fall = int_neg(r->pool->arena, system_most(r->system, transition, change));
  norm->lowering |= set_of(index);
  norm->least_fall = int_min(norm->least_fall, int_max(fall, INT_ONE));
  norm->halves = norm->halves && !expr_is_const(change) &&
                 system_at_most(r->system, transition, expr_add(r->pool, change, next), 0);
}

static Step take_step(Norm *norm, uint32_t index) {
  Ranking *r = norm->ranking;
  const Transition *transition = transition_at(r, index);
  Expr next = updated(r->pool, &transition->update, norm->at[transition->to]);
  Expr now = norm->region & set_of(index) ? norm->at[transition->from] : NULL;
  Expr change = now ? expr_sub(r->pool, next, now) : NULL;
  if (change && system_at_most(r->system, transition, change, 0)) {
    note_fall(norm, index, now, next);
    return STEP_CONTINUES;
  }
  if (index == norm->target)
    return STEP_FAILS;
  if (system_at_most(r->system, transition, next, 0))
    return STEP_RESETS;
  if (!(r->bounded & set_of(index)))
    return STEP_FAILS;
  Expr reset = ranking_upper(r, transition, next);
  Expr increment = change && degree_of(reset) ? ranking_upper(r, transition, change) : NULL;
  Expr refill = lower_order(reset, increment);
  if (!refill)
    return STEP_FAILS;
  charges_add(r, &norm->refills, index, positive_part(r->pool, refill));
  norm->halves &= refill == reset;
  return refill == reset ? STEP_RESETS : STEP_CONTINUES;
}

// Goes back from the target, as far as the resets.
static bool walk(Norm *norm) {
  TransitionSet wanted = set_of(norm->target), done = 0;
  if (!norm->at[transition_at(norm->ranking, norm->target)->to])
    return false;
  while (wanted != done) {
    uint32_t index = set_first(wanted & ~done);
    done |= set_of(index);
    Step step = take_step(norm, index);
    if (step == STEP_FAILS || !(norm->lowering & set_of(norm->target)))
      return false;
    if (step == STEP_CONTINUES)
      wanted |= transition_at(norm->ranking, index)->before;
  }
  return true;
}

// A potential of x lasts for ceil(x / d) falls by d, or for log2(2 * x) halvings.
static Expr falls_allowed(Norm *norm) {
  ExprPool *pool = norm->ranking->pool;
  vec_each (refill, &norm->refills)
    refill->amount = norm->halves
                         ? expr_binary(pool, EXPR_ILOG, expr_scale(pool, refill->amount, int_of(2)),
                                       expr_int(pool, 2))
                         : expr_ceildiv(pool, refill->amount, expr_const(pool, norm->least_fall));
  return charges_total(norm->ranking, &norm->refills);
}

static Norm norm_from(Ranking *r, uint32_t target, Expr term, TransitionSet region) {
  Expr *at = arena_array(r->pool->arena, Expr, r->system->locations.count);
  at[transition_at(r, target)->from] = term;
  return (Norm){r, target, region, at, .least_fall = INT_INFINITY, .halves = true};
}

static Tally tally_in(Ranking *r, uint32_t target, Expr term, TransitionSet region) {
  Tally best = {.degree = DEGREE_UNBOUNDED};
  for (uint32_t variant = 0; variant < VARIANTS; variant++) {
    Norm norm = norm_from(r, target, term, region);
    carry(&norm, variant);
    Expr most = walk(&norm) ? falls_allowed(&norm) : NULL;
    if (degree_of(most) < best.degree)
      best = (Tally){norm.lowering, most, degree_of(most)};
    if (!norm.had_choice || best.degree <= DEGREE_LINEAR)
      break;
  }
  return best;
}

// Within the cycle, each entry pays anew: that gives lexicographic orders and phases. Within all
// that leads to the target, what is left of the potential is kept: that gives amortized bounds.
Tally tally_by_norm(Ranking *r, uint32_t target, Expr slack, TransitionSet cycle) {
  const Transition *transition = transition_at(r, target);
  Expr term = expr_plus(r->pool, slack, 1);
  if (transition->from == transition->to &&
      !system_at_most(r->system, transition,
                      expr_sub(r->pool, updated(r->pool, &transition->update, term), term), -1))
    return (Tally){.degree = DEGREE_UNBOUNDED};
  TransitionSet all = system_reaching(r->system, set_of(target), ALL_TRANSITIONS) & r->cyclic;
  Tally amortized = tally_in(r, target, term, all);
  if (all == cycle || amortized.degree <= DEGREE_LINEAR)
    return amortized;
  Tally local = tally_in(r, target, term, cycle);
  return local.degree < amortized.degree ? local : amortized;
}

// ---- Weights ----

// The potential pays for a weight w, and is refilled by what it lacks for that:
// max(0, w) + max(0, f') - max(0, f), which is at most max(0, f' - f, w - f, w + f' - f).
static bool pay_weight(Norm *norm, uint32_t index) {
  Ranking *r = norm->ranking;
  ExprPool *pool = r->pool;
  const Transition *transition = transition_at(r, index);
  Expr now = norm->at[transition->from], next = norm->at[transition->to], refill = pool->zero;
  if (!now || !next)
    return false;
  next = updated(pool, &transition->update, next);
  const Expr needs[] = {next, transition->weight, expr_add(pool, next, transition->weight)};
  for (size_t i = 0; i < countof(needs); i++) {
    Expr lack = expr_sub(pool, needs[i], now);
    if (system_at_most(r->system, transition, lack, 0))
      continue;
    Expr most = ranking_upper(r, transition, lack);
    if (!most)
      return false;
    refill = expr_max(pool, refill, most);
  }
  charges_add(r, &norm->refills, index, refill);
  return true;
}

Expr weight_by_norm(Ranking *r, TransitionSet weighted, Expr term) {
  Norm norm = norm_from(r, set_first(weighted), term, r->cyclic);
  carry(&norm, 0);
  norm.target = UINT32_MAX; // no transition has to lower it
  for (TransitionSet wanted = weighted, done = 0; wanted != done;) {
    uint32_t index = set_first(wanted & ~done);
    done |= set_of(index);
    Step step = !(weighted & set_of(index)) ? take_step(&norm, index)
                : pay_weight(&norm, index)  ? STEP_CONTINUES
                                            : STEP_FAILS;
    if (step == STEP_FAILS)
      return NULL;
    wanted |= step == STEP_CONTINUES ? transition_at(r, index)->before : 0;
  }
  return charges_total(r, &norm.refills);
}
