// The inside of a `Totals`: what is known of each level of a nest, from the analysis or from a
// transition system. A scope is a loop, or NULL for the function.
#pragma once

#include "cost/totals.h"

typedef struct {
  Model *model;
  Ranking *ranking;           // NULL if there is none
  bool is_built, is_complete; // the second, if the allowance was enough
  Expr trips;                 // of one run, over values on entry; or NULL
  bool has_trips;
  bool is_screened, is_worth_ranking; // the second, once the first is set
} Level;

struct Totals {
  Basis *basis;
  Analysis *analysis;
  ExprPool *pool;
  const Cfg *cfg;
  Facts *bare;
  UseVec uses; // that the systems have to cover
  Map levels;  // by loop and licence
  Effort effort;
};

// The constant bound of the analysis, if it is telling.
Expr constant_trips(Totals *t, const Loop *loop);
// Of one run, over values on entry to the loop.
Expr trips_of_one_run(Totals *t, const Loop *loop);
// A system that is tried as a last resort seldom helps, and takes long unless this holds.
bool scope_is_small(const Totals *t, const Loop *scope);
// Whether the effort and the allowance permit a system of this scope.
bool may_build_system(Totals *t, const Loop *scope);
bool loop_is_worth_ranking(Totals *t, const Loop *loop);
// `weight` may be NULL.
void level_build(Totals *t, Level *level, const Loop *scope, const Use *weight);
// The trips of `loop` in one run of `scope`.
Expr trips_by_ranking(Totals *t, const Loop *loop, const Loop *scope);
// The greatest value of a term at a point: by a system that covers it, or by that of `scope`.
Expr upper_in_level(Totals *t, const Level *level, Expr term, ProgramPoint point);
Expr upper_by_ranking(Totals *t, Expr term, ProgramPoint point, const Loop *scope);
