// Random expressions, each with the values that it must have, worked out beside the DAG.
#pragma once

#include "expr/expr.h"
#include "support/support.h"

// Three 4-bit symbols, an unbounded one and an iteration, at a number of random points.
enum { SAMPLE_LEAVES = 5, SAMPLE_POINTS = 96 };

typedef struct {
  ExprPool *pool;
  Random random;
  Expr leaves[SAMPLE_LEAVES];
  int64_t points[SAMPLE_POINTS][SAMPLE_LEAVES];
} Sampler;

typedef struct {
  Expr e;
  Int values[SAMPLE_POINTS];
} Sample;

void sampler_start(Sampler *sampler, Arena *arena, uint64_t seed);
Sample sample_integer(Sampler *sampler, int depth);
Sample sample_condition(Sampler *sampler, int depth);

// The value of `e` at one of the points.
Int sampler_value(Sampler *sampler, Expr e, int point);
const char *expr_debug_text(ExprPool *pool, Expr e);
