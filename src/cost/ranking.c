// The order in which the arguments are tried. Each bound that is found may pay for the refills of
// another norm, or open a cycle, so they are tried until nothing new comes.
#include "cost/norms.h"

#include "base/limits.h"

static Degree degree_at(const Ranking *r, uint32_t index) {
  Degree least = DEGREE_UNBOUNDED;
  vec_each (tally, &r->tallies)
    if (tally->members & set_of(index) && tally->degree < least)
      least = tally->degree;
  return least;
}

static TransitionSet bounded_below(const Ranking *r, Degree degree) {
  TransitionSet set = 0;
  vec_each (tally, &r->tallies)
    set |= tally->degree < degree ? tally->members : 0;
  return set;
}

// Keeps the tally if it is the best for some member.
static void offer(Ranking *r, Tally tally) {
  if (!tally.most || !(tally.members & ~bounded_below(r, tally.degree + 1)) ||
      budget_exceeds(&r->pool->budget, tally.most->size, MAX_BOUND_SIZE))
    return;
  vec_push(r->pool->arena, &r->tallies, tally);
  r->bounded |= tally.members;
}

static void offer_count(Ranking *r, TransitionSet members, Expr most) {
  offer(r, (Tally){members, most, degree_of(most)});
}

// ---- Transitions that only others lead to ----

// Whether a transition of `cut` comes between any two of `set`.
static bool separates(const Ranking *r, TransitionSet cut, TransitionSet set) {
  return !(system_reaching(r->system, set, ~cut) & set);
}

// The members of the cut that come last before one of `set`, once it is without those that it can
// do without. Backedges go first, so that a loop is left as often as it is entered.
static TransitionSet frontier(const Ranking *r, TransitionSet cut, TransitionSet set) {
  for (TransitionSet tried = 0;;) {
    TransitionSet last = system_reaching(r->system, set, ~cut) & cut, backedges = 0;
    set_each(i, last & ~tried) {
      backedges |= transition_at(r, i)->is_backedge ? set_of(i) : 0;
      tried |= transition_at(r, i)->from ? 0 : set_of(i);
    }
    if (!(last & ~tried))
      return last;
    TransitionSet one = set_of(set_first(backedges ? backedges : last & ~tried));
    tried |= one;
    cut &= separates(r, cut & ~one, set) ? ~one : cut;
  }
}

// Tries the cuts of lower degree first.
static bool bound_by_cut(Ranking *r, TransitionSet set, Degree wanted) {
  if (!separates(r, bounded_below(r, wanted) & ~set, set))
    return false;
  Degree least = wanted;
  vec_each (tally, &r->tallies)
    if (tally->degree + 1 < least && separates(r, bounded_below(r, tally->degree + 1) & ~set, set))
      least = tally->degree + 1;
  offer_count(r, set, ranking_count(r, frontier(r, bounded_below(r, least) & ~set, set)));
  return true;
}

static TransitionSet parallel_to(const Ranking *r, const Transition *transition) {
  TransitionSet set = 0;
  for (uint32_t i = 0; i < r->system->transitions.count; i++)
    if (transition_at(r, i)->from == transition->from && transition_at(r, i)->to == transition->to)
      set |= set_of(i);
  return set;
}

// ---- Bounds that come with the system ----

static void bound_by_location(Ranking *r, uint32_t location) {
  Expr most = r->system->locations.at[location].most_backedges;
  TransitionSet backedges = 0;
  Charges charges = {0};
  for (uint32_t i = 0; most && i < r->system->transitions.count; i++) {
    const Transition *transition = transition_at(r, i);
    if (transition->to != location || transition->is_backedge) {
      backedges |= transition->to == location ? set_of(i) : 0;
      continue;
    }
    Expr each = r->bounded & set_of(i)
                    ? ranking_upper(r, transition, updated(r->pool, &transition->update, most))
                    : NULL;
    if (!each)
      return;
    charges_add(r, &charges, i, positive_part(r->pool, each));
  }
  offer_count(r, backedges, charges_total(r, &charges));
}

// ---- Norms ----

// The transitions that lie on a cycle with this one, and have no better bound.
static TransitionSet cycle_of(const Ranking *r, uint32_t index) {
  TransitionSet open = ~bounded_below(r, degree_at(r, index)), cycle = 0;
  set_each(i, system_reaching(r->system, set_of(index), open) & open) cycle |=
      system_reaching(r->system, set_of(i), open) & set_of(index) ? set_of(i) : 0;
  return cycle;
}

static ExprVec slacks_of_state(const Ranking *r, const Transition *transition) {
  ExprVec all = system_slacks(r->system, transition), slacks = {0};
  vec_each (slack, &all)
    if (slacks.count < MAX_NORMS && system_is_state(r->system, transition->from, *slack) &&
        !system_is_fixed(r->system, *slack))
      vec_push(r->pool->arena, &slacks, *slack);
  return slacks;
}

// Several slacks together may bound a variable that none of them bounds alone.
static void add_ranges(Ranking *r, const Transition *transition, ExprVec *slacks) {
  ExprPool *pool = r->pool;
  vec_each (assignment, &transition->update)
    for (int sign = -1;
         sign <= 1 && system_is_state(r->system, transition->from, assignment->variable);
         sign += 2) {
      Expr term = expr_scale(pool, assignment->variable, int_of(sign));
      Int most = system_most(r->system, transition, term);
      if (is_clear_of_types(pool, term, most))
        vec_push(pool->arena, slacks, expr_sub(pool, expr_const(pool, most), term));
    }
}

static bool is_settled(Ranking *r, uint32_t index) {
  return degree_at(r, index) <= DEGREE_LINEAR || budget_is_spent(&r->pool->budget);
}

static void bound_by_norms(Ranking *r, uint32_t index, TransitionSet cycle, const ExprVec *slacks) {
  for (uint32_t i = 0; i < slacks->count && !is_settled(r, index); i++)
    offer(r, tally_by_norm(r, index, slacks->at[i], cycle));
}

// With phases, and with norms that are no slack of the transition as it stands.
static void bound_by_more(Ranking *r, uint32_t index, TransitionSet cycle, const ExprVec *slacks) {
  ExprVec others = {0};
  for (uint32_t i = 0; i < slacks->count && i < MAX_PAIRED_NORMS; i++)
    for (uint32_t j = 0; j < i; j++) {
      Expr sum = expr_add(r->pool, slacks->at[i], slacks->at[j]);
      if (!system_is_fixed(r->system, sum))
        vec_push(r->pool->arena, &others, sum);
    }
  add_ranges(r, transition_at(r, index), &others);
  bound_by_norms(r, index, cycle, &others);
  for (uint32_t stride = 1; stride <= 2 && !is_settled(r, index); stride++)
    offer(r, tally_by_phases(r, index, slacks, cycle, stride));
}

// ---- The whole ----

// Whether it found a new bound.
// `tried` has, by transition, the number of tallies when it was last tried in this way.
static bool try_all(Ranking *r, bool tries_hard, uint32_t *tried) {
  uint32_t known = r->tallies.count;
  for (uint32_t i = 0; i < r->system->transitions.count; i++) {
    const Transition *transition = transition_at(r, i);
    if (tried[i] == r->tallies.count)
      continue;
    tried[i] = r->tallies.count;
    if (!tries_hard && !is_settled(r, i) &&
        !bound_by_cut(r, parallel_to(r, transition), degree_at(r, i)))
      bound_by_cut(r, set_of(i), degree_at(r, i));
    if (!tries_hard && transition->is_backedge && !is_settled(r, i))
      bound_by_location(r, transition->to);
    TransitionSet cycle = is_settled(r, i) ? 0 : cycle_of(r, i);
    ExprVec slacks = cycle ? slacks_of_state(r, transition) : (ExprVec){0};
    if (cycle)
      (tries_hard ? bound_by_more : bound_by_norms)(r, i, cycle, &slacks);
  }
  return r->tallies.count > known;
}

static void solve(Ranking *r) {
  *r = (Ranking){.system = r->system, .pool = r->pool};
  TransitionSet initial = 0, never = 0;
  for (uint32_t i = 0; i < r->system->transitions.count; i++)
    initial |= transition_at(r, i)->from ? 0 : set_of(i);
  for (uint32_t i = 0; i < r->system->transitions.count; i++) {
    TransitionSet earlier = system_reaching(r->system, set_of(i), ALL_TRANSITIONS);
    r->cyclic |= earlier & set_of(i);
    never |= (earlier | set_of(i)) & initial ? 0 : set_of(i);
  }
  offer_count(r, never, r->pool->zero);
  offer_count(r, initial, r->pool->one);
  uint32_t tried[2][MAX_TRANSITIONS] = {0};
  // A size that was found with worse counts is found again.
  while (try_all(r, false, tried[0]) || try_all(r, true, tried[1]))
    r->sizes = (Map){0};
}

// The condition under which the transition lowers a slack of its own, if that may go either way.
static Expr turning_point(Ranking *r, const Transition *transition) {
  ExprPool *pool = r->pool;
  vec_each (condition, &transition->guard) {
    if ((*condition)->kind != EXPR_NONNEGATIVE ||
        !system_is_state(r->system, transition->from, *condition))
      continue;
    Expr slack = (*condition)->args[0];
    Expr change = expr_sub(pool, updated(pool, &transition->update, slack), slack);
    if (system_is_state(r->system, transition->from, change) &&
        !system_at_most(r->system, transition, change, -1) &&
        !system_at_most(r->system, transition, expr_neg(pool, change), 0))
      return expr_lt(pool, change, pool->zero);
  }
  return NULL;
}

// Splits the transitions without a bound at their turning points, which may show phases.
static bool refine(Ranking *r) {
  bool has_split = false;
  for (uint32_t i = 0, count = r->system->transitions.count; i < count; i++) {
    const Transition *transition = transition_at(r, i);
    Expr condition = r->bounded & set_of(i) || transition->from != transition->to
                         ? NULL
                         : turning_point(r, transition);
    has_split |= condition && system_split(r->system, i, condition);
  }
  return has_split;
}

Ranking *ranking_new(System *system) {
  enum { REFINEMENTS = 2 };
  if (!system_prepare(system))
    return NULL;
  Ranking *r = arena_new(system->pool->arena, Ranking);
  *r = (Ranking){.system = system, .pool = system->pool};
  solve(r);
  for (uint32_t round = 0; round < REFINEMENTS && !budget_is_spent(&r->pool->budget) && refine(r);
       round++) {
    system_link(system);
    solve(r);
  }
  return r;
}

// The norm is the weight itself, as where a buffer is flushed, or a slack, as where a piece is cut
// off what is left.
Expr ranking_weight(Ranking *r) {
  TransitionSet weighted = 0;
  for (uint32_t i = 0; i < r->system->transitions.count; i++)
    weighted |= transition_at(r, i)->weight ? set_of(i) : 0;
  if (!weighted)
    return r->pool->zero;
  const Transition *first = transition_at(r, set_first(weighted));
  Expr own = system_varying_part(r->system, first->weight), best = NULL;
  if (own != r->pool->zero && system_is_state(r->system, first->from, own))
    best = weight_by_norm(r, weighted, own);
  Int unit = own == r->pool->zero ? INT_ONE : expr_content(r->pool, own);
  ExprVec slacks = slacks_of_state(r, first);
  for (uint32_t i = 0; i < slacks.count && degree_of(best) > DEGREE_LINEAR; i++)
    best = lower_order(best,
                       weight_by_norm(r, weighted, expr_linear(r->pool, unit, slacks.at[i], unit)));
  return best;
}
