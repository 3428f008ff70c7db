// For the constructors alone: making a node of operands that are already in normal form.
#pragma once

#include "expr/expr.h"

typedef struct {
  ExprKind kind;
  uint32_t width, leaf, count;
  const Expr *args;
  const Int *coefficients;
  Int value;
} NodeKey;

// A leaf, a constant or a truncation; a node that has nothing but one operand, or several; a sum.
Expr node_intern(ExprPool *pool, const NodeKey *key);
Expr node_unary(ExprPool *pool, ExprKind kind, Expr x);
Expr node_new(ExprPool *pool, ExprKind kind, const Expr *args, uint32_t count);
Expr node_sum(ExprPool *pool, Int constant, const Int *coefficients, const Expr *atoms,
              uint32_t count);

static inline Expr node_binary(ExprPool *pool, ExprKind kind, Expr x, Expr y) {
  return node_new(pool, kind, (Expr[]){x, y}, 2);
}

// A number that is congruent to `e`. False if that has a leaf, or a power that cannot be reduced.
bool expr_constant_modulo(Arena *arena, Expr e, Int modulus, Int *result);

// The operands of an associative and commutative operation, kept in order. Never copied.
typedef struct {
  ExprVec list;
  Expr first[8];
} Operands;

static inline void operands_start(Operands *operands) {
  operands->list = (ExprVec){operands->first, 0, countof(operands->first)};
}

void operands_insert(ExprPool *pool, Operands *operands, Expr e);
void operands_remove(Operands *operands, uint32_t index);

// A 1-bit symbol or truncation as the comparison that it stands for; a condition as it is.
static inline Expr as_condition(ExprPool *pool, Expr bit) {
  if (bit->kind != EXPR_SYMBOL && bit->kind != EXPR_TRUNC)
    return bit;
  return expr_sign_test(pool, EXPR_NONZERO, expr_lift(pool, bit, UNSIGNED));
}
