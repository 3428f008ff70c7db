// Why no ranking argument bounds a loop: a path through it that may bring its test no nearer.
#pragma once

#include "cost/ranking.h"
#include "cost/transitions.h"

typedef struct {
  const Value *variable; // a parameter of the header; NULL if nothing was found
  Expr condition;        // on the values of that pass, under which it makes no progress; or NULL
} Stall;

// `model` has the loop for its scope.
Stall find_stall(Basis *basis, Model *model, Ranking *ranking, const Loop *loop);
