// Loop guards: moves the analysis's facts to a program point.
//
// The facts are those of the branches, assumptions and loops that dominate the point. They are
// kept along one path down the dominator tree, so a move pays only for the part that differs. Each
// move forgets whatever the caller had assumed on top.
#pragma once

#include "scev/state.h"

#define ALL_LEAVES UINT64_MAX

// At the start of a block; at its terminator; on an edge.
void move_to_start(Analysis *a, const Block *block);
void move_to_end(Analysis *a, const Block *block);
void move_to_edge(Analysis *a, const Edge *edge);
// At the header, knowing only what holds on entry: nothing about the iteration.
void move_to_entry(Analysis *a, const Loop *loop);
// Drops the facts, so that the next move learns them again with what has been found since.
void forget_guards(Analysis *a);

// What the branch into a block says, if one branch decides that; else NULL.
Expr entry_condition(Analysis *a, const Block *block);

// Assumes, without a move, what holds because control went from `dominator` to `edge`.
// Only guards with one of these `leaves` are looked at.
void assume_path(Analysis *a, const Block *dominator, const Edge *edge, uint64_t leaves);

// Learns what can be said of the parameters of a block that is no header, from the values and the
// guards of its edges. The facts are those of its immediate dominator.
void settle_merge(Analysis *a, const Block *block);
