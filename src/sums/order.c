#include "sums/order.h"

#include "base/limits.h"

#include <math.h>

static const GrowthFactor NO_FACTOR = {.ratio = 1};

static int compare_numbers(double a, double b) {
  return (a > b) - (a < b);
}

// Of two factors in one x: an exponential outweighs any power, and a power any logarithm.
static int compare_rates(const GrowthFactor *a, const GrowthFactor *b) {
  return a->ratio != b->ratio     ? compare_numbers(a->ratio, b->ratio)
         : a->degree != b->degree ? compare_numbers(a->degree, b->degree)
                                  : compare_numbers(a->logs, b->logs);
}

static bool text_precedes(Str a, Str b) {
  int order = memcmp(a.at, b.at, a.length < b.length ? a.length : b.length);
  return order ? order < 0 : a.length < b.length;
}

// ---- Monomials ----

static const GrowthFactor *factor_in(const Monomial *monomial, Str text) {
  vec_each (factor, monomial)
    if (str_equal(factor->text, text))
      return factor;
  return &NO_FACTOR;
}

// `monomial` with `factor` in place of the one that it has in the same x.
static Monomial with_factor(Arena *arena, const Monomial *monomial, GrowthFactor factor) {
  Monomial result = {0};
  bool is_due = compare_rates(&factor, &NO_FACTOR);
  vec_each (old, monomial) {
    if (is_due && (old->place != factor.place ? old->place > factor.place
                                              : text_precedes(factor.text, old->text))) {
      vec_push(arena, &result, factor);
      is_due = false;
    }
    if (!str_equal(old->text, factor.text))
      vec_push(arena, &result, *old);
  }
  if (is_due)
    vec_push(arena, &result, factor);
  return result;
}

static GrowthFactor at_rate(GrowthFactor factor, double ratio, double degree, double logs) {
  factor.ratio = ratio, factor.degree = degree, factor.logs = logs;
  return factor;
}

static Monomial monomial_product(Arena *arena, Monomial a, const Monomial *b) {
  vec_each (y, b) {
    const GrowthFactor *x = factor_in(&a, y->text);
    a = with_factor(arena, &a,
                    at_rate(*y, x->ratio * y->ratio, x->degree + y->degree, x->logs + y->logs));
  }
  return a;
}

static bool is_factorwise_at_most(const Monomial *a, const Monomial *b) {
  vec_each (factor, a)
    if (compare_rates(factor, factor_in(b, factor->text)) > 0)
      return false;
  vec_each (factor, b)
    if (compare_rates(factor_in(a, factor->text), factor) > 0)
      return false;
  return true;
}

// ---- Comparison ----

typedef struct {
  Arena *arena;
  uint32_t splits; // of minima
} Comparison;

static bool monomial_at_most(Comparison *c, const Monomial *a, const Monomial *b);

// A minimum of which `a` has a whole power more than `b`, or NULL.
static const GrowthFactor *excess_minimum(const Monomial *a, const Monomial *b) {
  vec_each (factor, a)
    if (factor->pair && factor->degree >= factor_in(b, factor->text)->degree + 1)
      return factor;
  return NULL;
}

static Monomial without_one(Arena *arena, const Monomial *monomial, const GrowthFactor *factor) {
  return with_factor(arena, monomial, at_rate(*factor, 1, factor->degree - 1, factor->logs));
}

// Whether a * order <= b.
static bool multiple_at_most(Comparison *c, const Monomial *a, Order order, const Monomial *b) {
  vec_each (monomial, &order.monomials) {
    Monomial product = monomial_product(c->arena, *a, monomial);
    if (!monomial_at_most(c, &product, b))
      return false;
  }
  return monomial_at_most(c, a, b);
}

// Whether a <= b * order.
static bool at_most_multiple(Comparison *c, const Monomial *a, const Monomial *b, Order order) {
  vec_each (monomial, &order.monomials) {
    Monomial product = monomial_product(c->arena, *b, monomial);
    if (monomial_at_most(c, a, &product))
      return true;
  }
  return monomial_at_most(c, a, b);
}

// A minimum is at most what either operand is, and at least what both are.
static bool monomial_at_most(Comparison *c, const Monomial *a, const Monomial *b) {
  if (is_factorwise_at_most(a, b))
    return true;
  const GrowthFactor *above = excess_minimum(b, a), *below = excess_minimum(a, b);
  if ((!above && !below) || ++c->splits > MAX_ORDER_SPLITS)
    return false;
  if (above) {
    Monomial rest = without_one(c->arena, b, above);
    return at_most_multiple(c, a, &rest, above->pair[0]) &&
           at_most_multiple(c, a, &rest, above->pair[1]);
  }
  Monomial rest = without_one(c->arena, a, below);
  return multiple_at_most(c, &rest, below->pair[0], b) ||
         multiple_at_most(c, &rest, below->pair[1], b);
}

static bool is_bounded_by(Arena *arena, const Monomial *a, const Monomial *b) {
  return monomial_at_most(&(Comparison){.arena = arena}, a, b);
}

static bool is_absorbed(Arena *arena, const Monomial *a, Order order) {
  vec_each (b, &order.monomials)
    if (is_bounded_by(arena, a, b))
      return true;
  return is_bounded_by(arena, a, &(Monomial){0});
}

// The geometric mean of two monomials is at most their sum: n*m is O(n^2 + m^2).
static bool is_below_a_mean(Arena *arena, const Monomial *a, Order order) {
  Monomial square = monomial_product(arena, *a, a);
  for (uint32_t i = 0; i < order.monomials.count; i++)
    for (uint32_t j = 0; j < i; j++) {
      Monomial product = monomial_product(arena, order.monomials.at[i], &order.monomials.at[j]);
      if (is_bounded_by(arena, &square, &product))
        return true;
    }
  return false;
}

bool order_at_most(Arena *arena, Order a, Order b) {
  vec_each (monomial, &a.monomials)
    if (!is_absorbed(arena, monomial, b) && !is_below_a_mean(arena, monomial, b))
      return false;
  return true;
}

// ---- Ranking ----

static GrowthFactor diagonal_of(Order order);

// The rate of a monomial with one x for all names that multiply.
static GrowthFactor diagonal(const Monomial *monomial) {
  GrowthFactor all = NO_FACTOR;
  vec_each (factor, monomial) {
    GrowthFactor x = {.ratio = factor->is_opaque ? INFINITY : 1, .degree = 1};
    if (factor->pair) {
      GrowthFactor first = diagonal_of(factor->pair[0]), second = diagonal_of(factor->pair[1]);
      x = compare_rates(&first, &second) < 0 ? first : second;
    }
    if (compare_rates(factor, &NO_FACTOR) > 0)
      all = at_rate(all, all.ratio * factor->ratio * pow(x.ratio, factor->degree),
                    all.degree + x.degree * factor->degree,
                    all.logs + x.logs * factor->degree + factor->logs);
  }
  return all;
}

// The monomials of an order stand worst first.
static GrowthFactor diagonal_of(Order order) {
  return order_is_constant(order) ? NO_FACTOR : diagonal(order.monomials.at);
}

static int compare_diagonals(const Monomial *a, const Monomial *b) {
  GrowthFactor x = diagonal(a), y = diagonal(b);
  return compare_rates(&x, &y);
}

// Ties go by the first x, alphabetically, in which the two differ.
static int compare_monomials(const Monomial *a, const Monomial *b) {
  const GrowthFactor *first = NULL;
  for (int side = 0; side < 2; side++)
    vec_each (factor, side ? a : b)
      if (compare_rates(factor, factor_in(side ? b : a, factor->text)) &&
          (!first || text_precedes(factor->text, first->text)))
        first = factor;
  int order = compare_diagonals(a, b);
  return order || !first ? order
                         : compare_rates(factor_in(a, first->text), factor_in(b, first->text));
}

// The worst monomial that is better than `above`, which may be NULL; NULL if there is none.
static const Monomial *next_worst(Order order, const Monomial *above) {
  const Monomial *worst = NULL;
  vec_each (monomial, &order.monomials)
    if ((!above || compare_monomials(monomial, above) < 0) &&
        (!worst || compare_monomials(monomial, worst) > 0))
      worst = monomial;
  return worst;
}

int order_compare(Order a, Order b) {
  for (const Monomial *x = NULL, *y = NULL;;) {
    x = next_worst(a, x), y = next_worst(b, y);
    int order = x && y ? compare_monomials(x, y) : !!x - !!y;
    if (order || !x)
      return order;
  }
}

// ---- Algebra ----

// One monomial that bounds them all: each x at the highest rate that it has in any, or in 1.
static Monomial envelope(Arena *arena, Order order) {
  Monomial all = {0};
  vec_each (monomial, &order.monomials)
    vec_each (factor, monomial)
      if (compare_rates(factor, factor_in(&all, factor->text)) > 0)
        all = with_factor(arena, &all, *factor);
  return all;
}

static Order with_monomial(Arena *arena, Order order, Monomial added) {
  if (is_absorbed(arena, &added, order))
    return order;
  Order result = {0};
  bool is_due = true;
  vec_each (old, &order.monomials) {
    if (is_due && compare_diagonals(old, &added) < 0) {
      vec_push(arena, &result.monomials, added);
      is_due = false;
    }
    if (!is_bounded_by(arena, old, &added))
      vec_push(arena, &result.monomials, *old);
  }
  if (is_due)
    vec_push(arena, &result.monomials, added);
  return result.monomials.count > MAX_ORDER_MONOMIALS
             ? with_monomial(arena, (Order){0}, envelope(arena, result))
             : result;
}

Order order_of_factor(Arena *arena, GrowthFactor factor) {
  return with_monomial(arena, (Order){0}, with_factor(arena, &(Monomial){0}, factor));
}

Order order_sum(Arena *arena, Order a, Order b) {
  vec_each (monomial, &b.monomials)
    a = with_monomial(arena, a, *monomial);
  return a;
}

// (a + 1) * (b + 1). The 1s matter beside a quotient: n * (m/n + 1) is m + n.
Order order_product(Arena *arena, Order a, Order b) {
  Order result = {0};
  vec_each (x, &a.monomials)
    vec_each (y, &b.monomials)
      result = with_monomial(arena, result, monomial_product(arena, *x, y));
  return order_sum(arena, order_sum(arena, result, a), b);
}

// (x + y)^p and x^p + y^p are within a constant factor of each other.
Order order_power(Arena *arena, Order a, double exponent) {
  Order result = {0};
  vec_each (monomial, &a.monomials) {
    Monomial power = {0};
    vec_each (x, monomial)
      power = with_factor(arena, &power,
                          at_rate(*x, ceil(pow(x->ratio, exponent)),
                                  ceil(2 * x->degree * exponent) / 2, ceil(x->logs * exponent)));
    result = with_monomial(arena, result, power);
  }
  return result;
}

Order order_quotient(Arena *arena, Order a, const Monomial *divisor) {
  Monomial inverse = {0};
  vec_each (x, divisor)
    vec_push(arena, &inverse, at_rate(*x, 1, -x->degree, 0));
  Order result = {0};
  vec_each (monomial, &a.monomials)
    result = with_monomial(arena, result, monomial_product(arena, *monomial, &inverse));
  return result;
}

// The logarithm of a product is the sum of those of its factors, and log(log(x)) is O(log(x)).
Order order_log(Arena *arena, Order a) {
  Monomial all = envelope(arena, a);
  Order result = {0};
  vec_each (x, &all)
    result = order_sum(arena, result,
                       order_of_factor(arena, at_rate(*x, 1, x->ratio > 1, x->ratio == 1)));
  return result;
}

// The same order, spelled in the one way that does not depend on where its names come from.
static Order alphabetical(Arena *arena, Order order) {
  Order result = {0};
  for (const Monomial *monomial = NULL; (monomial = next_worst(order, monomial));) {
    Monomial sorted = {0};
    vec_each (x, monomial) {
      GrowthFactor factor = *x;
      factor.place = 0;
      sorted = with_factor(arena, &sorted, factor);
    }
    vec_push(arena, &result.monomials, sorted);
  }
  return result;
}

// Its text identifies a minimum, so that is canonical.
Order order_min(Arena *arena, Order a, Order b) {
  if (order_at_most(arena, a, b))
    return a;
  if (order_at_most(arena, b, a))
    return b;
  bool is_worse = order_compare(a, b) > 0;
  Text text = {.arena = arena};
  text_put(&text, "min(");
  order_print(&text, alphabetical(arena, is_worse ? a : b));
  text_put(&text, ", ");
  order_print(&text, alphabetical(arena, is_worse ? b : a));
  text_char(&text, ')');
  if (text.length > MAX_ORDER_MINIMUM_LENGTH)
    return is_worse ? b : a;
  const Order *pair = arena_copy(arena, (Order[]){a, b}, 2 * sizeof a);
  return order_of_factor(
      arena, (GrowthFactor){text_str(&text), UINT32_MAX, pair, .ratio = 1, .degree = 1});
}

Order order_with_bounded(Arena *arena, Order a, Str name) {
  Order result = {0};
  vec_each (monomial, &a.monomials)
    result = with_monomial(arena, result,
                           with_factor(arena, monomial, (GrowthFactor){name, .ratio = 1}));
  return result;
}

// ---- Text ----

// Writes `function`(x)^exponent, if the exponent is positive.
static void print_power(Text *out, const char **separator, const char *function, Str x,
                        double exponent) {
  if (exponent <= 0)
    return;
  text_format(out, *function ? "%s%s(%.*s)" : "%s%s%.*s", *separator, function, STR_ARG(x));
  if (exponent > 1)
    text_format(out, "^%.0f", exponent);
  *separator = **separator == '/' ? "/" : "*";
}

static void print_degree(Text *out, const char **separator, Str x, double degree) {
  print_power(out, separator, "", x, trunc(degree));
  print_power(out, separator, "sqrt", x, 2 * fmod(degree, 1));
}

// Returns whether it may come near 0, as a quotient does.
static bool print_monomial(Text *out, const Monomial *monomial) {
  const char *separator = "";
  vec_each (x, monomial)
    print_degree(out, &separator, x->text, x->degree);
  vec_each (x, monomial) {
    print_power(out, &separator, "log", x->text, x->logs);
    if (x->ratio > 1) {
      text_format(out, "%s%.0f^%.*s", separator, x->ratio, STR_ARG(x->text));
      separator = "*";
    }
  }
  separator = "/";
  bool may_vanish = false;
  vec_each (x, monomial) {
    print_degree(out, &separator, x->text, -x->degree);
    may_vanish |= compare_rates(x, &NO_FACTOR) < 0;
  }
  return may_vanish;
}

void order_print(Text *out, Order order) {
  bool may_vanish = true;
  vec_each (monomial, &order.monomials) {
    text_put(out, monomial == order.monomials.at ? "" : " + ");
    may_vanish &= print_monomial(out, monomial);
  }
  if (may_vanish)
    text_put(out, order_is_constant(order) ? "1" : " + 1");
}
