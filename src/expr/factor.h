// Takes apart what the normal form has multiplied out.
#pragma once

#include "expr/expr.h"

bool expr_has_positive_term(Expr e);

// factor * quotient + rest
typedef struct {
  Expr factor, quotient, rest;
} Factoring;

// The terms of `e` that have the atom `factor` as a factor, divided by it, and the others.
Factoring expr_collect(ExprPool *pool, Expr e, Expr factor);
// Collects the factor that most terms share. False if no two share one.
bool expr_factor_once(ExprPool *pool, Expr e, Factoring *result);
