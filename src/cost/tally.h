// The inside of a `Ranking`. Counts need sizes, for the refills of a norm, and sizes need counts,
// for the increments of a variable; so each file calls the other.
#pragma once

#include "cost/estimate.h"
#include "cost/ranking.h"

// The members together are taken at most this often.
typedef struct {
  TransitionSet members;
  Expr most;
  Degree degree;
} Tally;

struct Ranking {
  System *system;
  ExprPool *pool;
  Vec(Tally) tallies;
  TransitionSet bounded; // the members of any tally
  TransitionSet cyclic;  // those that one run may take twice

  Map sizes;      // by transition and expression
  uint32_t epoch; // a failure to find a size is remembered while this stays the same
  uint32_t depth; // of searches for sizes under way
};

// An amount that is paid each time that a transition of the set is taken.
typedef struct {
  TransitionSet set;
  Expr amount;
} Charge;

typedef Vec(Charge) Charges;

// The amount must never be negative.
void charges_add(Ranking *ranking, Charges *charges, uint32_t transition, Expr amount);
// NULL if a transition that pays has no bound.
Expr charges_total(Ranking *ranking, const Charges *charges);

static inline const Transition *transition_at(const Ranking *ranking, uint32_t index) {
  return ranking->system->transitions.at[index];
}
