// The arguments that bound a transition by a term that it lowers.
#pragma once

#include "cost/tally.h"

// `slack` is not negative when the target is taken, and `cycle` has the transitions that lie on
// a cycle with it and have no better bound. `most` is NULL if the argument fails.
Tally tally_by_norm(Ranking *ranking, uint32_t target, Expr slack, TransitionSet cycle);
// The total weight of `weighted`, if the norm that is `term` at the source of the first of them
// pays for it; or NULL.
Expr weight_by_norm(Ranking *ranking, TransitionSet weighted, Expr term);
// Like `tally_by_norm`, for the first of the slacks that falls in phases, where a step is one
// transition of the cycle or, if `stride` is 2, two in a row.
Tally tally_by_phases(Ranking *ranking, uint32_t target, const ExprVec *slacks, TransitionSet cycle,
                      uint32_t stride);
