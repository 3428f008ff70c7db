// The conditions under which control takes an edge or reaches a block.
#pragma once

#include "scev/state.h"

// An i1 as a condition, seeing through the merges that && and || compile to. It may mention values
// of blocks that did not run, but only where they do not matter.
Expr condition_of(Analysis *a, const Value *value);

// When the terminator takes this edge. NULL if no value decides that, as for an invoke.
Expr edge_condition(Analysis *a, const Edge *edge);
// Whether the edge leads straight to undefined behaviour, and so is never taken.
bool edge_is_undefined(const Edge *edge);

// The only edge by which control can enter the block, backedges aside; or NULL.
const Edge *sole_entry(const Analysis *a, const Block *block);

// When control, having passed `dominator`, goes on to `block` or `edge` without passing `dominator`
// again; NULL if that is too hard to say. Control is taken not to leave `within`, if that is given.
Expr reaching_block(Analysis *a, const Block *dominator, const Block *block, const Loop *within);
Expr reaching_edge(Analysis *a, const Block *dominator, const Edge *edge);
