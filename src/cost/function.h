// The cost of one call of a function: a bound on its steps, over its inputs.
//
// A step is a trip of a loop, or whatever the client charges for a call.
#pragma once

#include "cost/totals.h"

typedef struct {
  // Of one execution of the call, over the values that `total_at` takes; NULL if there is no bound.
  // It is asked for again under a wider licence if it, or its total, has none.
  Expr steps;
  bool is_unseen; // something that the call runs is left out of `steps`
} CallCost;

typedef struct {
  CallCost (*of_call)(void *context, Totals *totals, const Op *call);
  void *context;
} CallCosts;

// All the trips of a loop, or all the executions of a call.
typedef struct {
  const Loop *loop; // or NULL, and then
  const Op *call;
  Expr steps;      // never negative; NULL if there is no bound
  bool is_leading; // it grows as fast as any part that has a bound
} CostPart;

typedef Vec(CostPart) CostParts;

typedef struct {
  Expr steps;  // never negative for any input; NULL if there is no bound
  Expr growth; // with `steps`: the formula to take its order from
  // What the symbols stand for, and what the bound rests on: see `stable` and `condition` there.
  Basis *basis;
  CostParts parts;       // loops, then calls, without those that take no step
  const CostPart *fault; // the first part without a bound; or NULL
  const Block *cycle;    // an entry of a cycle that is no loop, which leaves no bound; or NULL
  OpVec unseen;          // calls
} Cost;

// The analysis has been run.
Cost cost_of_function(Analysis *analysis, const Function *function, const Cfg *cfg,
                      CallCosts calls);
