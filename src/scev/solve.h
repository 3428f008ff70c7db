// Finds the first iteration in which a condition holds.
//
// The solver works in unbounded integers. Where the condition has a value that wraps, it solves as
// if that did not, and hands back "it does not wrap" as something to prove or to assume.
#pragma once

#include "facts/facts.h"

// Of the set of iterations in which a condition holds.
typedef enum { SHAPE_RISING, SHAPE_INTERVAL, SHAPE_SCATTERED } Shape;

// Where `assumed` holds, and `in_range` holds in some iteration, `model` equals the condition up to
// that iteration. If `fires`, the model first holds in iteration `first`; if not, it never does.
typedef struct {
  Expr first, fires, assumed; // free of the iteration
  Expr model, in_range;
  Shape shape;
  bool wraps_for_ever; // if `in_range` fails in iteration `first`, the condition never holds
} Solution;

typedef struct {
  ExprPool *pool;
  Facts *facts; // what holds on entry to the loop
  Expr k;
  uint32_t steps;
} Solver;

Solver solver_new(Facts *facts, Expr iteration);
// Nothing but the iteration may vary in `condition`.
bool solve(Solver *solver, Expr condition, Solution *solution);
// The solution of `a || b`.
Solution solution_either(const Solver *solver, const Solution *a, const Solution *b);

// For the kinds of recurrence.
Solution solution_of(const Solver *solver, Expr model, Expr first, Expr fires, Shape shape);
// `e` in the given iteration, simplified.
Expr solver_at(const Solver *solver, Expr e, Expr iteration);
// For a condition that holds in one of the first two iterations if it ever does.
Solution solution_within_two(const Solver *solver, Expr condition);

// These rest on the numbering of leaves: see scev/state.h.
static inline bool is_invariant(Expr e, Expr iteration) {
  return e->leaf < iteration->leaf;
}

// Whether nothing varies in `e` but the iteration.
static inline bool is_closed(Expr e, Expr iteration) {
  return e->leaf <= iteration->leaf;
}

static inline bool solver_varies(const Solver *solver, Expr e) {
  return e->leaf >= solver->k->leaf;
}

static inline bool solution_is_certain(const Solver *solver, const Solution *solution) {
  Expr always = solver->pool->always;
  return solution->fires == always && solution->assumed == always && solution->in_range == always;
}
