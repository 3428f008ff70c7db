// Moves the analysis's facts to a place in the function.
//
// The facts are those of the branches, assumptions and loops that dominate the place. They are
// kept along one path down the dominator tree, so a move pays only for the part that differs. Each
// move forgets whatever the caller had assumed on top.
#pragma once

#include "scev/state.h"

#define ALL_LEAVES UINT64_MAX

// At the start of a block; at its terminator; on an edge.
void place_at_start(Analysis *a, const Block *block);
void place_at_end(Analysis *a, const Block *block);
void place_on_edge(Analysis *a, const Edge *edge);
// At the header, knowing only what holds on entry: nothing about the iteration.
void place_at_entry(Analysis *a, const Loop *loop);
// Forgets the path, once more is known of the values on it.
void place_reset(Analysis *a);

// What the branch into a block says, if one branch decides that; else NULL.
Expr entry_condition(Analysis *a, const Block *block);

// Assumes, without a move, what holds because control went from `dominator` to `edge`.
// Only guards with one of these `leaves` are looked at.
void assume_way(Analysis *a, const Block *dominator, const Edge *edge, uint64_t leaves);

// Learns what can be said of the parameters of a block that is no header, from the values and the
// guards of its edges. The facts are those of its immediate dominator.
void settle_merge(Analysis *a, const Block *block);
