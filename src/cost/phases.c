// Nested ranking functions (Ben-Amram and Genaim, 2017), for cycles at one location.
//
// The terms f[0], ..., f[d - 1] are one if each step has f[i]' <= f[i] + f[i + 1] - 1, with f[d] =
// 0. If all are at most M >= 0 on entry, then after k steps f[0] is at most the sum over i < d of
// M * C(k, i) - C(k, i + 1). No term of that is positive once k >= d * M + d - 1.
#include "base/limits.h"
#include "cost/norms.h"

typedef struct {
  Expr at[MAX_PHASES];
  uint32_t count;
} Phases;

static Expr change_of(Ranking *r, const Transition *step, Expr f) {
  return expr_sub(r->pool, updated(r->pool, &step->update, f), f);
}

// Whether every step has f' <= f + g - 1.
static bool falls_but_for(Ranking *r, const TransitionVec *steps, Expr f, Expr g) {
  vec_each (step, steps)
    if (!system_at_most(r->system, *step, expr_sub(r->pool, change_of(r, *step, f), g), -1))
      return false;
  return true;
}

// Each further term is the change of the one before in the first step.
static bool find_phases(Ranking *r, const TransitionVec *steps, Phases *f) {
  for (;; f->count++) {
    Expr last = f->at[f->count - 1];
    if (falls_but_for(r, steps, last, r->pool->zero))
      return true;
    Expr next = expr_plus(r->pool, change_of(r, steps->at[0], last), 1);
    if (f->count == MAX_PHASES || !system_is_state(r->system, steps->at[0]->from, next) ||
        system_is_fixed(r->system, next) || !falls_but_for(r, steps, last, next))
      return false;
    f->at[f->count] = next;
  }
}

// Two transitions as one, which shows what a swap or a change of sign hides. NULL if the second
// assigns an arbitrary value, which might have the name of one of the first.
static Transition *chained(Ranking *r, const Transition *first, const Transition *second) {
  ExprPool *pool = r->pool;
  Transition *both = arena_new(pool->arena, Transition);
  both->from = both->to = first->from;
  vec_each (condition, &first->guard)
    add_conjuncts(pool, &both->guard, *condition);
  vec_each (condition, &second->guard)
    if (system_is_state(r->system, second->from, *condition))
      add_conjuncts(pool, &both->guard, updated(pool, &first->update, *condition));
  vec_each (variable, &r->system->locations.at[first->from].variables) {
    Expr value = updated(pool, &second->update, *variable);
    if (!system_is_state(r->system, second->from, value))
      return NULL;
    vec_push(pool->arena, &both->update,
             (Assignment){*variable, updated(pool, &first->update, value)});
  }
  return both;
}

// Empty if they cannot be made.
static TransitionVec steps_of(Ranking *r, TransitionSet cycle, uint32_t stride) {
  TransitionVec steps = {0};
  if (stride > 1 && set_size(cycle) > MAX_CHAINED_PATHS)
    return steps;
  set_each(i, cycle) {
    Transition *second = r->system->transitions.at[i];
    set_each(j, stride > 1 ? second->before & cycle : set_of(i)) {
      Transition *step = stride > 1 ? chained(r, transition_at(r, j), second) : second;
      if (!step)
        return (TransitionVec){0};
      vec_push(r->pool->arena, &steps, step);
    }
  }
  return steps;
}

// Over all the times that the cycle is entered. After the last whole step, the guard fails.
static Expr total_length(Ranking *r, TransitionSet entries, const Phases *f, uint32_t stride) {
  ExprPool *pool = r->pool;
  Charges charges = {0};
  set_each(i, entries) {
    const Transition *entry = transition_at(r, i);
    Expr greatest = pool->zero;
    for (uint32_t j = 0; j < f->count; j++) {
      Expr start = ranking_upper(r, entry, updated(pool, &entry->update, f->at[j]));
      if (!start)
        return NULL;
      greatest = expr_max(pool, greatest, start);
    }
    charges_add(
        r, &charges, i,
        expr_linear(pool, int_of(stride * f->count), greatest, int_of(stride * (f->count - 1))));
  }
  return charges_total(r, &charges);
}

Tally tally_by_phases(Ranking *r, uint32_t target, const ExprVec *slacks, TransitionSet cycle,
                      uint32_t stride) {
  const Tally none = {.degree = DEGREE_UNBOUNDED};
  TransitionSet entries = system_reaching(r->system, cycle, 0) & ~cycle;
  set_each(i, cycle) if (transition_at(r, i)->from != transition_at(r, target)->from) return none;
  TransitionVec steps = entries & ~r->bounded ? (TransitionVec){0} : steps_of(r, cycle, stride);
  for (uint32_t k = 0; steps.count && k < slacks->count; k++) {
    TransitionSet members = 0;
    set_each(i, cycle) members |=
        system_at_most(r->system, transition_at(r, i), expr_neg(r->pool, slacks->at[k]), 0)
            ? set_of(i)
            : 0;
    // In the middle of a step nothing is known of the terms, so each transition has to need the
    // slack.
    Phases f = {{expr_plus(r->pool, slacks->at[k], 1)}, 1};
    Expr most = (stride == 1 || members == cycle) && find_phases(r, &steps, &f)
                    ? total_length(r, entries, &f, stride)
                    : NULL;
    if (most)
      return (Tally){members, most, degree_of(most)};
  }
  return none;
}
