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

struct NodeEntry {
  Expr node;
  Expr mirror; // once it is made: a condition's negation, a symbol's zext, a zext's sext
};

Expr node_intern(ExprPool *pool, const NodeKey *key);

static inline Expr node_new(ExprPool *pool, ExprKind kind, const Expr *args, uint32_t count) {
  uint32_t width = kind >= EXPR_NONNEGATIVE;
  return node_intern(pool, &(NodeKey){.kind = kind, .width = width, .args = args, .count = count});
}

static inline Expr node_binary(ExprPool *pool, ExprKind kind, Expr x, Expr y) {
  return node_new(pool, kind, (Expr[]){x, y}, 2);
}

static inline Expr node_mirror(ExprPool *pool, Expr e, Expr make(ExprPool *, Expr)) {
  if (!pool->entries[e->id].mirror) {
    Expr mirror = make(pool, e);
    pool->entries[e->id].mirror = mirror;
  }
  return pool->entries[e->id].mirror;
}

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

// Whether x = sign * y + offset for some constant offset.
bool differ_by_constant(ExprPool *pool, Expr x, int sign, Expr y);

// A 1-bit symbol or truncation as the comparison that it stands for; a condition as it is.
Expr as_condition(ExprPool *pool, Expr bit);
