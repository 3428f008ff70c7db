// Orders of growth, such as n^2/b + n*log(m), and their algebra.
//
// An order stands for a function of some names, each of which is at least 1, up to a constant
// factor. Neither it nor a logarithm or minimum in it is ever taken to be below 1. It belongs to no
// pool of expressions, and is never changed once it is made.
#pragma once

#include "base/text.h"

typedef struct Order Order;

// ratio^x * x^degree * log(x)^logs, where x is a name, the minimum of two orders, or a formula that
// is not looked into. The numbers are whole, except that a degree may end in a half. They are
// doubles so that they cannot overflow.
typedef struct {
  Str text;          // of x; factors with the same text have the same x
  uint32_t place;    // factors are written in this order
  const Order *pair; // the operands of a minimum, or NULL
  bool is_opaque;
  double ratio, degree, logs;
} GrowthFactor;

typedef Vec(GrowthFactor) Monomial;

// The sum of 1 and some monomials, none of which is bounded by another. `(Order){0}` is O(1).
struct Order {
  Vec(Monomial) monomials;
};

static inline bool order_is_constant(Order order) {
  return !order.monomials.count;
}

// The text is not copied.
Order order_of_factor(Arena *arena, GrowthFactor factor);

// Each of these is an upper bound of what it is named for.
Order order_sum(Arena *arena, Order a, Order b);
Order order_product(Arena *arena, Order a, Order b);
Order order_min(Arena *arena, Order a, Order b);
Order order_log(Arena *arena, Order a);
// For an exponent that is not negative. Degrees are rounded up to halves.
Order order_power(Arena *arena, Order a, double exponent);
// The divisor is a product of powers of names.
Order order_quotient(Arena *arena, Order a, const Monomial *divisor);
// What `a` comes to while the name stays below some constant.
Order order_with_bounded(Arena *arena, Order a, Str name);

// True only if `a` is O(`b`), however the names grow.
bool order_at_most(Arena *arena, Order a, Order b);
// A total order: positive if `a` is worse, when all names that multiply are equally large and those
// that divide are 1. It is 0 only for the same order.
int order_compare(Order a, Order b);

// Without the `O(` and `)`.
void order_print(Text *out, Order order);
