// Affine maps and integer sets: lists of unbounded expressions over numbered inputs.
#pragma once

#include "affine/form.h"

// Input i, dimensions first and then symbols, is the unbounded symbol numbered i + 1. The results
// of a set are conditions, all of which must hold.
typedef struct {
  uint32_t dimensions, symbols;
  ExprVec results;
  FormVec forms; // how the results were spelled, if that is known; read them by `affine_map_form`
} AffineMap;

static inline uint32_t affine_map_inputs(const AffineMap *map) {
  return map->dimensions + map->symbols;
}

static inline Expr affine_input(ExprPool *pool, uint32_t index) {
  return expr_symbol(pool, index + 1, 0);
}

// Appends the result that `form` means.
void affine_map_add(ExprPool *pool, AffineMap *map, Form form);
// The form that a result was added with, or else one made for it. Fails if it can have none.
Form affine_map_form(ExprPool *pool, const AffineMap *map, uint32_t result);
// Whether both have the same inputs and mean the same by each result.
bool affine_map_equal(const AffineMap *a, const AffineMap *b);
