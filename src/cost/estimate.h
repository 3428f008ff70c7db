// Upper bounds of expressions by their structure, and a measure to choose among bounds.
#pragma once

#include "expr/expr.h"

// Reduces an upper bound of any expression to upper bounds of linear ones. Leaves are either fixed,
// and may stand in the result, or varying.
typedef struct {
  ExprPool *pool;
  void *context;
  bool (*is_fixed)(void *context, Expr e);
  // A fixed bound of a sum whose varying terms are leaves or their lifts; or NULL.
  Expr (*linear)(void *context, Expr e);
  // The least constant that is known to bound `e`, or infinity.
  Int (*most)(void *context, Expr e);
} Estimator;

// A fixed expression that is at least `e`; or NULL.
Expr estimate(const Estimator *s, Expr e);

// Whether a constant bound says more than that a value fits its type.
bool is_telling(Int bound);
// Whether a bound of `e` is far from the ends of the types of its symbols. A variable that only its
// type bounds is about to overflow, and no loop is to be bounded by that.
bool is_clear_of_types(ExprPool *pool, Expr e, Int bound);
// Whether `most`, a constant bound of `e`, is better than any formula could be. It is not if it may
// be the range of a narrow type, or the logarithm of a wide one.
bool is_plainly_small(Expr e, Int most);

// How fast an expression grows when all its leaves grow alike. The degree of a product is the sum
// of those of its factors. It only guides choices among bounds that are all true.
typedef uint32_t Degree;
enum {
  DEGREE_CONSTANT = 0,
  DEGREE_LOG = 1,
  DEGREE_LINEAR = 32,
  DEGREE_EXPONENTIAL = 1 << 16,
  DEGREE_UNBOUNDED = 1 << 30, // of NULL
};

Degree degree_of(Expr e);
// Of two bounds that may be NULL, the one of lower degree; else the first.
Expr lower_order(Expr a, Expr b);

static inline Expr positive_part(ExprPool *pool, Expr e) {
  return e ? expr_max(pool, pool->zero, e) : NULL;
}

// A leaf or a lifted symbol.
static inline bool is_variable(Expr atom) {
  return expr_is_leaf(atom) || expr_is_lifted_symbol(atom);
}
