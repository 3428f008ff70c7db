// The inequalities that bound an atom: those that were assumed, and those that its meaning gives.
#pragma once

#include "facts/known.h"
#include "facts/linear.h"

// factor * atom + sum of factors[i] * parts[i] + constant >= 0. For an assumed relation e >= 0,
// both `key` and `parts[0]` are e, whose term in the atom is then left out of the sum.
typedef struct {
  Expr key; // the same for relations that must not be used one after the other
  bool is_assumed;
  int64_t factor, factors[2];
  Expr parts[2]; // the second may be NULL
  Int constant;
} Relation;

typedef struct {
  Relation at[2 * MAX_RELATIONS];
  uint32_t count, most;
} Relations;

// Finds those in which the atom has this sign: its lower bounds for 1, its upper bounds for -1.
void find_relations(Facts *facts, Expr atom, int sign, Relations *relations);
// False if only its range bounds the atom.
static inline bool may_have_relations(const Facts *facts, Expr atom) {
  return atom->leaves & facts->top.related || !(expr_is_leaf(atom) || expr_is_lifted_symbol(atom));
}
