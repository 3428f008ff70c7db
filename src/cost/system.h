// A transition system over integers. It knows nothing of the IR.
//
// A run starts at location 0, which no transition enters, and takes transitions for as long as it
// likes. In a transition, each leaf is one of three things:
//
// - an input, which has one value throughout the run;
// - a variable of the location that the transition leaves;
// - arbitrary: any value that the guard allows, and another each time.
//
// A variable of the target that the update does not assign keeps the value that its leaf has in the
// transition.
#pragma once

#include "facts/facts.h"

typedef struct {
  Expr variable; // an unbounded leaf, or a lifted symbol
  Expr value;
} Assignment;

// The assignments take place at once.
typedef Vec(Assignment) Update;

// Bit i stands for transition i. An arena aligns to no more than this.
typedef UInt128 TransitionSet __attribute__((aligned(ARENA_ALIGNMENT)));

typedef struct {
  uint32_t from, to;
  ExprVec guard; // conditions that all hold
  Update update;
  Expr weight;          // what taking it costs, for `ranking_weight`; or NULL
  bool is_backedge;     // see `most_backedges`
  TransitionSet before; // those that it may directly follow; set by `system_link`
} Transition;

typedef struct {
  ExprVec variables; // as in assignments
  // If not NULL, a bound on the backedges that arrive here between two other arrivals, over the
  // variables as they are after the first of these.
  Expr most_backedges;
  ExprVec invariants; // set by `system_prepare`
} SystemLocation;

typedef Vec(Transition *) TransitionVec;

typedef struct {
  ExprPool *pool;
  void *context;
  bool (*is_input)(void *context, Expr leaf);
  Facts *facts; // its own, with what is known of the inputs assumed
  Vec(SystemLocation) locations;
  TransitionVec transitions;

  uint32_t base;             // the mark of the facts before any transition is entered
  const Transition *entered; // or NULL
  uint32_t location, mark;   // whose invariants are assumed, and up to where; none if `mark` is 0
} System;

// Finds invariants, drops the transitions that cannot be taken, splits those with alternatives in
// their guards, and links them. False if there are more than a set can hold, or the allowance runs
// out.
bool system_prepare(System *system);
// Replaces the transition at `index` by its cases: one under `condition`, one under its negation.
// False if it has only one, or there is no room. The system has to be linked again.
bool system_split(System *system, uint32_t index, Expr condition);
void system_link(System *system);
// Sets `before` of a transition, which need not be among those of the system.
void system_link_one(System *system, Transition *transition);

// The value that `e` has after the update, in terms of the values before it.
Expr updated(ExprPool *pool, const Update *update, Expr e);
// The assignment to `leaf`, under either lift; or NULL.
const Assignment *assignment_to(const Update *update, Expr leaf);

// Adds a condition to a guard.
void add_conjuncts(ExprPool *pool, ExprVec *guard, Expr condition);

// Whether all leaves of `e` are inputs; and whether all are inputs or variables of the location.
bool system_is_fixed(const System *system, Expr e);
bool system_is_state(const System *system, uint32_t location, Expr e);
// The terms of the sum `e` that are not fixed.
Expr system_varying_part(const System *system, Expr e);
// The terms g of the guard and the invariants, each of which says g >= 0.
ExprVec system_slacks(const System *system, const Transition *transition);

// What follows from the guard of a transition and the invariants of its source.
bool system_is_feasible(System *system, const Transition *transition);
Expr system_simplify(System *system, const Transition *transition, Expr e);
bool system_at_most(System *system, const Transition *transition, Expr e, int64_t bound);
// The least constant that is found to bound `e`, or infinity.
Int system_most(System *system, const Transition *transition, Expr e);

static inline TransitionSet set_of(uint32_t index) {
  return (TransitionSet)1 << index;
}

// Of a set that is not empty.
static inline uint32_t set_first(TransitionSet set) {
  return (uint64_t)set ? (uint32_t)__builtin_ctzll((uint64_t)set)
                       : 64 + (uint32_t)__builtin_ctzll((uint64_t)(set >> 64));
}

static inline uint32_t set_size(TransitionSet set) {
  return (uint32_t)(__builtin_popcountll((uint64_t)set) +
                    __builtin_popcountll((uint64_t)(set >> 64)));
}

#define ALL_TRANSITIONS (~(TransitionSet)0)

#define set_each(index, set)                                                                       \
  for (TransitionSet index##_left = (set), index##_once = 1; index##_once; index##_once = 0)       \
    for (uint32_t index; index##_left && (index = set_first(index##_left), true);                  \
         index##_left &= index##_left - 1)

// The transitions that may come before one of `set`, with only those of `through` between them.
TransitionSet system_reaching(const System *system, TransitionSet set, TransitionSet through);
