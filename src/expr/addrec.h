// Add-recurrences. {a,+,b,+,c} over a loop is a + b*k + c*C(k,2) at its iteration k, and is kept
// as just that sum. Products of binomials of one iteration are expanded into sums of binomials, so
// `expr_add` and `expr_mul` are the algebra of recurrences, and `expr_replace` of the iteration
// gives the value at one.
#pragma once

#include "base/limits.h"
#include "expr/expr.h"

Expr addrec_new(ExprPool *pool, Expr iteration, const Expr *operands, uint32_t count);
// The operands of `e` as a recurrence, none of which mentions `iteration`; one if `e` does not.
// False if `e` is no polynomial in the iteration. Any other unbounded leaf may stand in for it.
bool addrec_operands(ExprPool *pool, Expr e, Expr iteration, ExprVec *operands);

typedef struct {
  Expr start, step;
} Line;

// `e` as start + step * x, for an atom x that neither mentions.
bool expr_as_line(ExprPool *pool, Expr e, Expr x, Line *line);

// The value of `e` in the first iteration, and `distance` iterations later (or earlier).
Expr addrec_initial(ExprPool *pool, Expr e, Expr iteration);
Expr addrec_shifted(ExprPool *pool, Expr e, Expr iteration, int64_t distance);
