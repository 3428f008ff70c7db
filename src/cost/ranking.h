// How often the transitions of a system can be taken, and how large its values can grow.
//
// Every bound is over the inputs, holds for any run that starts where the facts of the system hold,
// and rests neither on progress nor on the range of a type.
#pragma once

#include "cost/system.h"

typedef struct Ranking Ranking;

// Prepares the system, which may replace its transitions by cases of them, and bounds all that it
// can. NULL if the system is too large.
Ranking *ranking_new(System *system);

// A bound on how often transitions of the set are taken in one run, which is never negative; or
// NULL.
Expr ranking_count(Ranking *ranking, TransitionSet set);
// A bound on the value that `e` has whenever the transition is taken; or NULL. The transition has
// to be linked, but need not be one of the system.
Expr ranking_upper(Ranking *ranking, const Transition *transition, Expr e);
// A bound on the sum of max(0, weight) over the transitions of one run, by a norm that falls by as
// much as they weigh; or NULL.
Expr ranking_weight(Ranking *ranking);
