// What exits and kinds of recurrence tell the count of a loop.
#pragma once

#include "scev/state.h"

// The loop takes at most `count` backedges. If it takes that many, it then leaves from `block` or
// an earlier one; NULL if that could be any.
void offer_bound(Analysis *a, LoopState *state, Expr count, const Block *block);
// Bounds for compilers alone, which rest on a set of Assumption. The second is also shown to
// people: `access` can be made `count` times before it is out of bounds.
void offer_bound_assuming(LoopState *state, Int count, uint32_t assumes);
void offer_array_bound(Analysis *a, LoopState *state, Int count, const Op *access);

// Narrows the constant bounds by the symbolic ones, and by the range of the iteration.
void tighten_constant_bounds(Analysis *a, LoopState *state);
// For compilers: by the overflow that a longer run would meet; by the count, once `ends_by` is set.
void bound_by_overflow(Analysis *a, LoopState *state);
void bound_by_certain_count(Analysis *a, LoopState *state);

// An upper bound of `e`: each term that varies independently of the header is at its largest.
Expr with_unknowns_at_most(Analysis *a, const LoopState *state, Expr e);

// The loop takes just `count` backedges, and then leaves from `block`.
void settle_count(Analysis *a, LoopState *state, Expr count, const Block *block);
// Whether the count needs no assumption, other than that pointers meet.
bool has_exact_count(const Analysis *a, const LoopState *state);
