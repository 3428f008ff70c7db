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
// A guess at the multiple of `divisor`, which is no constant, that `e` holds: one step of long
// division.
Expr expr_whole_part(ExprPool *pool, Expr e, Expr divisor);
// `x` / `divisor` in binomials, if they show that a constant divisor leaves no remainder; else
// NULL.
Expr expr_binomial_quotient(ExprPool *pool, Expr x, Expr divisor);

// A divisor of every value of a polynomial, such as 6 for n^3 - n; 0 if it is 0.
Int expr_fixed_divisor(ExprPool *pool, Expr e);

// coefficient * the product of the factors / denominator, a division that leaves no remainder.
typedef struct {
  Int coefficient, denominator;
  ExprVec factors; // equal ones stand together
} Factorization;

// Multiplies out the binomials of `e`, and splits off the linear factors that a short search finds.
// Each iteration becomes the unbounded symbol of the same number, since its powers would turn back
// into binomials. False if `e` is too large for this.
bool expr_factorize(ExprPool *pool, Expr e, Factorization *result);
// Likewise without the factoring; NULL also if a denominator is left.
Expr expr_multiplied_out(ExprPool *pool, Expr e);
