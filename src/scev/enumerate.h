// Adds up a sum that has no formula, term by term.
#pragma once

#include "scev/state.h"

// The sum of `term` over the first `passes` iterations of the loop, if that is a constant number of
// them and only the iteration and the entries of constant tables vary in `term`; else NULL.
Expr sum_by_enumeration(Analysis *a, const LoopState *state, Expr term, Expr passes);
