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
  // If not NULL, the call may be left out, and charged this much. It is if it has no bound that
  // assumes nothing.
  Expr fallback;
} CallCost;

typedef struct {
  void *context;
  CallCost (*of_call)(void *context, Totals *totals, const Op *call);
  // See `Basis.most_result`. May be NULL.
  Expr (*most_result)(void *context, Totals *totals, const Op *call, Term term);
  const OpVec *inlined; // calls that preparation has taken out of their blocks; or NULL
  const Op *first;      // a call that is taken before all else, as it likely has no bound; or NULL
  bool wants_executions;
  bool stops_at_fault; // no part comes after one without a bound
} CallCosts;

// All the trips of a loop, or all the executions of a call.
typedef struct {
  const Loop *loop; // or NULL, and then
  const Op *call;
  Expr steps;        // never negative; NULL if there is no bound
  Expr executions;   // of the call, or the entries to the loop, if that is wanted and known
  bool is_leading;   // it grows as fast as any part that has a bound
  bool is_recursion; // it has the recursive calls at all depths: see cost/recursion.h
} CostPart;

typedef Vec(CostPart) CostParts;

typedef struct {
  Expr steps; // never negative for any input; NULL if there is no bound
  Expr known; // the sum of the parts that have a bound; NULL if that is too long
  // What the symbols stand for, and what the bound rests on: see `stable` and `condition` there.
  Basis *basis;
  Totals *totals;
  CostParts parts;       // loops, then calls, as a rule; without those that take no step
  const CostPart *fault; // the first part without a bound; or NULL
  const Block *cycle;    // on a cycle that is no loop, as setjmp may close; or NULL
  OpVec unseen;          // calls of which something is left out,
  OpVec left_out;        // and those of which all is
} Cost;

// The basis has the function for its scope, and its analysis has been run.
Cost cost_of_function(Basis *basis, CallCosts calls);
// Sets what follows from the parts.
void cost_add_up(Cost *cost);

static inline const Block *part_block(const CostPart *part) {
  return part->loop ? part->loop->header : part->call->block;
}
