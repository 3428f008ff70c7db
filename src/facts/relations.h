// The inequalities that bound an atom: those that were assumed, and those that its meaning gives.
#pragma once

#include "facts/known.h"
#include "facts/linear.h"

// factor * atom + sum of factors[i] * parts[i] + constant >= 0. An assumed one is its key, and that
// is its one part, but for the term in the atom.
typedef struct {
  Expr key; // the same for relations that must not be used one after the other
  bool is_assumed;
  int64_t factor, factors[2];
  Expr parts[2]; // the second may be NULL
  Int constant;
} Relation;

enum { MAX_RELATIONS = 8 }; // the newest facts are those nearest to the place

typedef struct {
  Relation at[MAX_RELATIONS];
  uint32_t count;
} Relations;

// Finds those in which the atom has this sign: its lower bounds for 1, its upper bounds for -1.
void find_relations(Facts *facts, Expr atom, int sign, Relations *relations);
// If not, nothing but its range says anything about the atom.
static inline bool may_have_relations(const Facts *facts, Expr atom) {
  return atom->leaves & facts->top.related || !(expr_is_leaf(atom) || expr_is_lifted_symbol(atom));
}
