// Loads and calls inside a loop that give one value throughout it. Each gets a second symbol,
// numbered as if it were defined just before the loop, so that the solver takes it for invariant.
#pragma once

#include "scev/state.h"

// `e` over those symbols: of the reads that are proved not to change, and with `assumes_stable`
// also of those that nothing in the loop plainly changes. Adds the reads used to the set `reads`.
Expr hoist_reads(Analysis *a, LoopState *state, Expr e, bool assumes_stable, uint32_t *reads);

// A call with effects mostly gives new data each time. It may still be taken for stable where the
// exit test `leaves` uses it as a status, by its sign, or as the limit of a counter.
void admit_status_or_limit(Analysis *a, LoopState *state, Expr leaves);

// `e` with one symbol for those of the set `reads` that read the same thing. Where they are only
// assumed to be stable, that they agree is added to `condition`.
Expr merge_equal_reads(Analysis *a, LoopState *state, Expr e, uint32_t reads, Expr *condition);

// Whether a set of the loop's reads has one that is only assumed not to change.
bool has_assumed_reads(const LoopState *state, uint32_t reads);
// `e` over the reads themselves again.
Expr unhoist_reads(Analysis *a, const LoopState *state, Expr e);
