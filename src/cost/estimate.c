// Each operation is monotone in its operands once their signs are known, so it is bounded by the
// same operation on bounds of them.
#include "cost/estimate.h"

#include "base/limits.h"
#include "expr/rewrite.h"

bool is_telling(Int bound) {
  enum { BITS = 24 };
  return int_less(bound, int_of(1 << BITS));
}

static bool is_too_narrow(void *bits, Expr e) {
  return e->kind == EXPR_SYMBOL && e->width > 1 && e->width < *(const uint32_t *)bits + 2;
}

bool is_clear_of_types(ExprPool *pool, Expr e, Int bound) {
  return is_telling(int_abs(pool->arena, bound)) &&
         !expr_find(pool, e, 1, is_too_narrow, &(uint32_t){int_bit_length(bound)});
}

bool is_plainly_small(Expr e, Int most) {
  enum { SMALL = 64 };
  bool counts_bits = e->kinds & (1U << EXPR_ILOG | 1U << EXPR_POPCOUNT | 1U << EXPR_CTTZ);
  return int_less(most, int_of(counts_bits ? 1 : SMALL));
}

// ---- Degrees ----

static Degree capped(uint64_t degree) {
  return degree < DEGREE_UNBOUNDED / 2 ? (Degree)degree : DEGREE_UNBOUNDED / 2;
}

// b^log(x) is a power of x.
static Degree degree_of_power(Expr e) {
  Degree base = degree_of(e->args[0]), exponent = degree_of(e->args[1]);
  if (!exponent)
    return capped((uint64_t)base * DEGREE_LINEAR);
  return !base && exponent == DEGREE_LOG ? DEGREE_LINEAR
                                         : capped((uint64_t)DEGREE_EXPONENTIAL + base + exponent);
}

Degree degree_of(Expr e) {
  enum { LARGE = 2000 };
  if (!e || e->size > LARGE)
    return e ? capped(UINT64_MAX) : DEGREE_UNBOUNDED;
  if (is_variable(e))
    return DEGREE_LINEAR;
  switch (e->kind) {
  case EXPR_POW:
    return degree_of_power(e);
  case EXPR_BINOMIAL:
    return capped(degree_of(e->args[0]) * (uint64_t)int_to_int64(e->args[1]->value));
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
    return degree_of(e->args[0]);
  case EXPR_MOD:
    return degree_of(e->args[is_telling(e->args[1]->value)]);
  case EXPR_ISQRT:
    return (degree_of(e->args[0]) + 1) / 2;
  case EXPR_ILOG:
  case EXPR_POPCOUNT:
  case EXPR_CTTZ:
    return degree_of(e->args[0]) ? DEGREE_LOG : DEGREE_CONSTANT;
  default:
    break;
  }
  uint64_t result = e->kind == EXPR_MIN ? UINT64_MAX : 0;
  for (uint32_t i = e->kind == EXPR_SELECT; i < e->count; i++) {
    if (expr_is_const(e->args[i]) && !is_telling(e->args[i]->value))
      continue;
    Degree part = degree_of(e->args[i]);
    if (e->kind == EXPR_PRODUCT)
      result += part;
    else if (e->kind == EXPR_MIN ? part < result : part > result)
      result = part;
  }
  return capped(result);
}

Expr lower_order(Expr a, Expr b) {
  return degree_of(b) < degree_of(a) ? b : a;
}

// ---- Atoms ----

static bool is_at_least(const Estimator *s, Expr e, Int bound) {
  return int_at_most(s->most(s->context, expr_neg(s->pool, e)), int_neg(s->pool->arena, bound));
}

static bool is_natural(const Estimator *s, Expr e) {
  return is_at_least(s, e, INT_ZERO);
}

static Expr signed_by(const Estimator *s, int sign, Expr e) {
  return sign > 0 ? e : expr_neg(s->pool, e);
}

static Expr magnitude(const Estimator *s, Expr e) {
  Expr above = estimate(s, e);
  Expr below = !above || is_natural(s, e) ? s->pool->zero : estimate(s, expr_neg(s->pool, e));
  return above && below ? expr_max(s->pool, above, below) : NULL;
}

// floor(x / (c * y)) * y is at most x / c, and less than y below it. Returns NULL for a product of
// any other form.
static Expr of_quotient_times_divisor(const Estimator *s, int sign, Expr product) {
  for (uint32_t i = 0; product->count == 2 && i < 2; i++) {
    Expr quotient = product->args[i], y = product->args[!i];
    if (quotient->kind != EXPR_FLOORDIV)
      continue;
    Int c = expr_coefficient(quotient->args[1], y);
    if (int_sign(c) <= 0 || quotient->args[1] != expr_scale(s->pool, y, c) ||
        !is_at_least(s, y, INT_ONE))
      continue;
    Expr whole = expr_floordiv(s->pool, quotient->args[0], expr_const(s->pool, c));
    return estimate(s, sign > 0 ? whole : expr_sub(s->pool, y, whole));
  }
  return NULL;
}

static Expr of_product(const Estimator *s, int sign, Expr product) {
  Expr result = of_quotient_times_divisor(s, sign, product);
  if (result)
    return result;
  result = s->pool->one;
  for (uint32_t i = 0; result && i < product->count; i++) {
    Expr factor = magnitude(s, product->args[i]);
    result = factor ? expr_mul(s->pool, result, factor) : NULL;
  }
  return result;
}

// -floor(x / y) is ceil(-x / y), and -trunc(x / y) is trunc(-x / y).
static Expr of_quotient(const Estimator *s, int sign, Expr quotient) {
  Expr x = quotient->args[0], y = quotient->args[1];
  if (!is_natural(s, y))
    return magnitude(s, x);
  Expr most = estimate(s, signed_by(s, sign, x));
  if (!most || !s->is_fixed(s->context, y))
    return positive_part(s->pool, most);
  if (quotient->kind == EXPR_TRUNCDIV)
    return expr_truncdiv(s->pool, most, y);
  return (sign > 0 ? expr_floordiv : expr_ceildiv)(s->pool, most, y);
}

// A wrap only lowers what is not below its range, and only raises what is not above it.
static Expr of_wrap(const Estimator *s, int sign, const Wrap *wrap) {
  bool is_bounded = sign > 0 ? is_at_least(s, wrap->inner, wrap->range.low)
                             : int_at_most(s->most(s->context, wrap->inner), wrap->range.high);
  return is_bounded ? estimate(s, signed_by(s, sign, wrap->inner)) : NULL;
}

static Expr of_remainder(const Estimator *s, Expr x, Expr y) {
  Expr by_divisor = is_at_least(s, y, INT_ONE) ? estimate(s, expr_plus(s->pool, y, -1)) : NULL;
  return lower_order(by_divisor, is_natural(s, x) && is_natural(s, y) ? estimate(s, x) : NULL);
}

static Expr of_power(const Estimator *s, Expr power) {
  ExprPool *pool = s->pool;
  Expr base = magnitude(s, power->args[0]), exponent = base ? estimate(s, power->args[1]) : NULL;
  return exponent ? expr_binary(pool, EXPR_POW, expr_max(pool, pool->one, base), exponent) : NULL;
}

// Of an operation that does not fall as its first operand grows, or is bounded by one such.
static Expr of_rising(const Estimator *s, Expr atom) {
  ExprPool *pool = s->pool;
  Expr x = atom->args[0], two = expr_int(pool, 2);
  Expr most =
      atom->kind == EXPR_BINOMIAL || atom->kind == EXPR_CTTZ ? magnitude(s, x) : estimate(s, x);
  if (!most)
    return NULL;
  switch (atom->kind) {
  case EXPR_BINOMIAL:
    return is_natural(s, x)
               ? expr_binomial(pool, most, (uint32_t)int_to_int64(atom->args[1]->value))
               : expr_binary(pool, EXPR_POW, most, atom->args[1]);
  case EXPR_ISQRT:
    return expr_unary(pool, EXPR_ISQRT, most);
  case EXPR_ILOG:
    return expr_binary(pool, EXPR_ILOG, most,
                       s->is_fixed(s->context, atom->args[1]) ? atom->args[1] : two);
  default:
    return expr_plus(pool, expr_binary(pool, EXPR_ILOG, most, two), 1);
  }
}

static Expr of_bitwise(const Estimator *s, Expr atom) {
  Expr x = atom->args[0], y = atom->args[1];
  if (atom->kind == EXPR_BITAND)
    return lower_order(is_natural(s, x) ? estimate(s, x) : NULL,
                       is_natural(s, y) ? estimate(s, y) : NULL);
  return is_natural(s, x) && is_natural(s, y) ? estimate(s, expr_add(s->pool, x, y)) : NULL;
}

static Expr by_structure(const Estimator *s, int sign, Expr atom) {
  Wrap wrap;
  if (expr_as_wrap(s->pool, atom, &wrap))
    return of_wrap(s, sign, &wrap);
  switch (atom->kind) {
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
    return of_quotient(s, sign, atom);
  case EXPR_PRODUCT:
    return of_product(s, sign, atom);
  case EXPR_POW:
    return of_power(s, atom);
  case EXPR_MOD:
    return sign > 0 ? of_remainder(s, atom->args[0], atom->args[1]) : NULL;
  case EXPR_BITAND:
  case EXPR_BITOR:
  case EXPR_BITXOR:
    return sign > 0 ? of_bitwise(s, atom) : NULL;
  case EXPR_BINOMIAL:
  case EXPR_ISQRT:
  case EXPR_ILOG:
  case EXPR_POPCOUNT:
  case EXPR_CTTZ:
    return sign > 0 ? of_rising(s, atom) : NULL;
  default:
    return estimate(s, signed_by(s, sign, atom));
  }
}

static Expr of_term(const Estimator *s, Term term) {
  ExprPool *pool = s->pool;
  int sign = int_sign(term.coefficient);
  Int most = s->most(s->context, signed_by(s, sign, term.atom));
  Expr bound = is_plainly_small(term.atom, most) ? NULL : by_structure(s, sign, term.atom);
  if (!bound && is_telling(most))
    bound = expr_const(pool, most);
  return bound ? expr_scale(pool, bound, int_abs(pool->arena, term.coefficient)) : NULL;
}

// ---- Sums ----

// Whether the term may be any of its operands, so that a bound has to cover them all.
static bool needs_every_arm(Term term) {
  return term.atom->kind == EXPR_SELECT ||
         term.atom->kind == (int_sign(term.coefficient) > 0 ? EXPR_MAX : EXPR_MIN);
}

static Expr with_arm(const Estimator *s, Expr e, Term term, uint32_t arm) {
  return expr_add_scaled(s->pool, expr_without(s->pool, e, term), term.coefficient,
                         term.atom->args[arm]);
}

static uint32_t count_varying(const Estimator *s, Expr e) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    count += !s->is_fixed(s->context, expr_term(e, i).atom);
  return count;
}

// Where any arm will do, one that cancels what varies loses the least.
static Expr by_best_arm(const Estimator *s, Expr e, Term term) {
  Expr best = NULL;
  uint32_t fewest = UINT32_MAX;
  for (uint32_t i = 0; i < term.atom->count; i++) {
    Expr arm = term.atom->args[i], whole = with_arm(s, e, term, i);
    bool is_limit = expr_is_const(arm) && !is_telling(int_abs(s->pool->arena, arm->value));
    Expr bound = is_limit ? NULL : estimate(s, whole);
    uint32_t varying = count_varying(s, whole);
    if (degree_of(bound) < degree_of(best) ||
        (degree_of(bound) == degree_of(best) && varying < fewest)) {
      best = bound;
      fewest = varying;
    }
  }
  return best;
}

static Expr by_arms(const Estimator *s, Expr e, Term term) {
  if (!needs_every_arm(term))
    return by_best_arm(s, e, term);
  Expr result = NULL;
  for (uint32_t i = term.atom->kind == EXPR_SELECT; i < term.atom->count; i++) {
    Expr bound = estimate(s, with_arm(s, e, term, i));
    if (!bound)
      return NULL;
    result = result ? expr_max(s->pool, result, bound) : bound;
  }
  return result;
}

// The choice to split `e` on, since its arms may cancel other terms; or a term without an atom.
static Term choice_in(const Estimator *s, Expr e) {
  Term found = {0};
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    bool is_choice = expr_is_extremum(term.atom) || term.atom->kind == EXPR_SELECT;
    bool is_clamp = is_choice && needs_every_arm(term) && expr_is_const(term.atom->args[0]);
    if (is_choice && !(is_clamp && e != term.atom) && !s->is_fixed(s->context, term.atom) &&
        (!found.atom || needs_every_arm(term)))
      found = term;
  }
  return found;
}

Expr estimate(const Estimator *s, Expr e) {
  ExprPool *pool = s->pool;
  if (s->is_fixed(s->context, e))
    return e;
  if (budget_is_spent(&pool->budget) || budget_exceeds(&pool->budget, e->size, MAX_BOUND_SIZE))
    return NULL;
  Term choice = choice_in(s, e);
  if (choice.atom)
    return by_arms(s, e, choice);
  Expr linear = e, rest = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (is_variable(term.atom) || s->is_fixed(s->context, term.atom))
      continue;
    Expr bound = expr_is_extremum(term.atom)
                     ? by_arms(s, expr_scale(pool, term.atom, term.coefficient), term)
                     : of_term(s, term);
    if (!bound)
      return NULL;
    linear = expr_without(pool, linear, term);
    rest = expr_add(pool, rest, bound);
  }
  if (!s->is_fixed(s->context, linear))
    linear = s->linear(s->context, linear);
  return linear ? expr_add(pool, linear, rest) : NULL;
}
