// Random expressions, each with the values that it must have, worked out beside the DAG.
#pragma once

#include "expr/expr.h"
#include "support/support.h"

// Three 4-bit symbols, an unbounded one and an iteration, at a number of random points.
enum { RECIPE_LEAVES = 5, RECIPE_POINTS = 96 };

typedef struct {
  ExprPool *pool;
  Random random;
  Expr leaves[RECIPE_LEAVES];
  int64_t points[RECIPE_POINTS][RECIPE_LEAVES];
} Kitchen;

typedef struct {
  Expr e;
  Int values[RECIPE_POINTS];
} Recipe;

void kitchen_start(Kitchen *kitchen, Arena *arena, uint64_t seed);
Recipe recipe_integer(Kitchen *kitchen, int depth);
Recipe recipe_condition(Kitchen *kitchen, int depth);

// The value of `e` at one of the points.
Int kitchen_value(Kitchen *kitchen, Expr e, int point);
const char *expr_debug_text(ExprPool *pool, Expr e);
