// Expressions for tests: from text, as text, at random, and their values.
//
// The names a, b, c, d, i, j, m, n, s, x, `s->len` and `%5` are unbounded symbols, numbered from 1
// in this order. p is a signed and u and v are unsigned 32-bit symbols, w is one of 8 bits with no
// natural reading, and f is a single bit. k and l are the iterations of an outer and an inner loop.
#pragma once

#include "expr/text/parse.h"
#include "support/check.h"

enum { FORMULA_LEAVES = 19 };

Expr formula(ExprPool *pool, const char *text);
const char *formula_text(ExprPool *pool, Expr e, Notation notation);

// Of any kind of node, over every leaf but w.
Expr random_formula(Random *random, ExprPool *pool, int depth);
Expr random_condition(Random *random, ExprPool *pool, int depth);

// The text of an affine expression over d0, d1, s0 and s1, rich in digits that recombine. It may
// divide by s0 and s1, and has huge constants if `is_huge`.
const char *random_affine_text(Random *random, Arena *arena, int depth, bool is_huge);

// A value for each leaf, by its number.
typedef struct {
  Int of[FORMULA_LEAVES + 1];
} Point;

Point random_point(Random *random, Arena *arena);
// False if a power is too large to compute.
bool value_at(Arena *arena, Expr e, const Point *point, Int *value);
