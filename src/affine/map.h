// Affine maps and integer sets: lists of unbounded expressions over numbered inputs.
#pragma once

#include "expr/expr.h"

// Input i, dimensions first and then symbols, is the unbounded symbol numbered i + 1. The results
// of a set are conditions, all of which must hold.
typedef struct {
  uint32_t dimensions, symbols;
  ExprVec results;
} AffineMap;

static inline uint32_t affine_map_inputs(const AffineMap *map) {
  return map->dimensions + map->symbols;
}

static inline Expr affine_input(ExprPool *pool, uint32_t index) {
  return expr_symbol(pool, index + 1, 0);
}
