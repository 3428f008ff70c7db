// What the branches above a place say of values: that a condition holds, or that a selector is or
// is not some constant. A walk down the dominator tree gathers this in a table, by value id.
//
// To branch on poison is undefined, so a value that was branched on is no poison.
#pragma once

#include "canon/scoped.h"
#include "ir/build.h"

// Control has taken edge or region number `way` of `op`.
void conditions_learn_way(ScopedTable *known, Op *op, uint32_t way);
// Control has got past `op`.
void conditions_learn_past(ScopedTable *known, Op *op);

// The entries of a table from `first` on.
typedef struct {
  const ScopedTable *table;
  uint32_t first;
} KnownValues;

// Puts constants in place of known operands, and drops the cases of a switch that are ruled out.
void conditions_apply(Builder *b, KnownValues known, Op *op);
