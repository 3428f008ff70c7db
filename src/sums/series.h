// Sums that need no case split.
#pragma once

#include "expr/expr.h"

// The iteration `k` runs from `first` up to, but not including, `end`, which is no smaller.
typedef struct {
  ExprPool *pool;
  Expr k, first, end;
} Series;

// The sum of polynomials times powers of constants whose exponents are linear and rise, or NULL.
// `first` must not be negative if there is a power, nor may an exponent be within the range.
Expr series_sum(const Series *series, Expr f);

// A staircase is `sign` * `atom`, a function of k that never falls.
typedef struct {
  Expr atom;
  int sign;
  Expr rise; // the least k at which it exceeds the level `series_level`
  Expr run;  // the iterations since it last rose, if the sum is to be put in terms of that; or NULL
} Staircase;

Expr series_level(ExprPool *pool);
// The sum of a polynomial in k and the staircase, or NULL.
Expr series_sum_by_levels(const Series *series, Expr f, const Staircase *staircase);

// Whether `e` is a power of a constant above 1 whose exponent changes by a small constant `*step`.
bool series_is_power(ExprPool *pool, Expr e, Expr k, int64_t *step);

// `e` with the products and binomials of each symbol, and of one quotient, collected, as those of
// an iteration always are, so that C(n + 1, 2) - C(n, 2) is n.
Expr series_collected(ExprPool *pool, Expr e);
