// Loads and calls inside a loop that give one value throughout it, or are assumed to. Preparation
// has given each a value from before the loop, which the solver takes for invariant.
#pragma once

#include "scev/state.h"

// `e` with those values for the reads that are proved not to change.
Expr with_invariant_reads(Analysis *a, LoopState *state, Expr e);
// The same also for those that nothing in the loop plainly changes, which are added to `stable`.
Expr with_stable_reads(Analysis *a, LoopState *state, Expr e, ValueVec *stable);

// A call with effects mostly gives new data each time. It may still be taken for stable where the
// exit test `leaves` uses it as a status, by its sign, or as the limit of a counter.
void admit_status_or_limit(Analysis *a, LoopState *state, Expr leaves);

// The union of two sets of reads. Neither is changed.
ValueVec reads_union(Analysis *a, ValueVec x, ValueVec y);
