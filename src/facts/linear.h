// Linear forms on the stack. The prover tries many, and makes a node of none.
#pragma once

#include "base/limits.h"
#include "expr/expr.h"

// A coefficient is a machine word that can be negated. The prover does without any larger one.
static inline bool is_coefficient(Int number) {
  return int_fits_int64(number) && int_to_int64(number) != INT64_MIN;
}

typedef struct {
  int64_t coefficient;
  Expr atom;
} LinearTerm;

// constant + sum of coefficient * atom, in the order of operands.
typedef struct {
  Int constant;
  uint32_t count;
  LinearTerm terms[MAX_LINEAR_TERMS];
} Linear;

static inline void linear_start(Linear *form, Int constant) {
  form->constant = constant;
  form->count = 0;
}

// These return false, and leave the form useless, if a term or a coefficient does not fit.
bool linear_add(Arena *arena, Linear *form, int64_t factor, Expr e);
// Starts `result` as factor * `form`, without one of the terms.
bool linear_start_scaled(Arena *arena, Linear *result, int64_t factor, const Linear *form,
                         uint32_t omitted);
// Adds factor * `e`, without its term in `omitted`, if it has one.
bool linear_add_without(Arena *arena, Linear *form, int64_t factor, Expr e, Expr omitted);

void linear_remove(Linear *form, uint32_t index);
Expr linear_node(ExprPool *pool, const Linear *form);
