// Linear forms on the stack. The prover tries many, and makes a node of none.
#pragma once

#include "expr/expr.h"

enum { MAX_LINEAR_TERMS = 10 };

// constant + sum of coefficient * atom, in the order of operands.
typedef struct {
  Int constant;
  uint32_t count; // above MAX_LINEAR_TERMS once it has overflowed
  Term terms[MAX_LINEAR_TERMS];
} Linear;

static inline void linear_start(Linear *form, Int constant) {
  form->constant = constant;
  form->count = 0;
}

static inline bool linear_fits(const Linear *form) {
  return form->count <= MAX_LINEAR_TERMS;
}

void linear_add(Arena *arena, Linear *form, Int factor, Expr e);
// factor * `form`
void linear_scaled(Arena *arena, Linear *result, Int factor, const Linear *form);
void linear_remove(Linear *form, uint32_t index);
Expr linear_node(ExprPool *pool, const Linear *form);
