// Splits a dividend into a multiple of the divisor, or of a factor of it, and a rest.
#include "affine/divide.h"

#include "base/limits.h"
#include "expr/factor.h"

static bool is_positive(Facts *facts, Expr e) {
  ExprPool *pool = facts_pool(facts);
  return facts_prove(facts, expr_lt(pool, pool->zero, e));
}

// x = unit * whole + rest
typedef struct {
  Int unit;
  Expr whole, rest;
} Split;

// The rest of x's terms modulo `unit`: the one of least size, or if its bit in `others` is set the
// one of the opposite sign. NULL if there are more such bits than terms that leave a rest.
static Expr rest_of(ExprPool *pool, Expr x, Int unit, uint32_t others) {
  Arena *arena = pool->arena;
  SumBuilder rest;
  sum_start(&rest, pool, expr_constant_term(x));
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Term term = expr_term(x, i);
    Int above = int_mod(arena, term.coefficient, unit), below = int_sub(arena, above, unit);
    if (!int_sign(above))
      continue;
    bool is_below_smaller = int_less(int_neg(arena, below), above);
    sum_add(&rest, is_below_smaller != (others & 1) ? below : above, term.atom);
    others >>= 1;
  }
  return others ? NULL : sum_finish(&rest);
}

// Whether floor(x / unit) is known to be one constant, `*period`.
static bool stays_in_period(Facts *facts, Expr x, Int unit, Int *period) {
  Arena *arena = facts_pool(facts)->arena;
  // Loops and guards relate a few plain values, as in j - i. The prover is slow on more.
  bool may_be_related = x->depth <= 2 && x->count > 1 && x->count <= MAX_RELATED_TERMS;
  Int low = may_be_related ? facts_lower_bound(facts, x) : facts_range(facts, x).low;
  if (!int_is_finite(low))
    return false;
  Int high = may_be_related ? facts_upper_bound(facts, x) : facts_range(facts, x).high;
  *period = int_floordiv(arena, low, unit);
  return int_equal(*period, int_floordiv(arena, high, unit));
}

// Looks for a split whose rest is known to lie in [0, unit). Each term can leave a rest of either
// sign; in a long sum only the smaller is tried.
static bool split_at(Facts *facts, Expr x, Int unit, Split *split) {
  ExprPool *pool = facts_pool(facts);
  Arena *arena = pool->arena;
  uint32_t ways = expr_term_count(x) <= MAX_RELATED_TERMS + 1 ? 1U << expr_term_count(x) : 1;
  Expr rest;
  for (uint32_t others = 0; others < ways && (rest = rest_of(pool, x, unit, others)); others++) {
    Int period;
    if (!stays_in_period(facts, rest, unit, &period))
      continue;
    rest = expr_linear(pool, INT_ONE, rest, int_neg(arena, int_mul(arena, period, unit)));
    *split = (Split){unit, expr_divide_terms(pool, expr_sub(pool, x, rest), unit), rest};
    return true;
  }
  return false;
}

// The split with the largest unit, of those that the divisor shares with a coefficient.
static bool split_small_rest(Facts *facts, Expr x, Int divisor, Split *split) {
  Arena *arena = facts_pool(facts)->arena;
  if (split_at(facts, x, divisor, split))
    return true;
  split->unit = INT_ONE;
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Int unit = int_gcd(arena, expr_term(x, i).coefficient, divisor);
    if (int_less(split->unit, unit))
      split_at(facts, x, unit, split);
  }
  return !int_is(split->unit, 1);
}

Expr quotient_mirrored(ExprPool *pool, Expr quotient) {
  Expr dividend = expr_linear(pool, int_of(-1), quotient->args[0], int_of(-1));
  return expr_linear(pool, int_of(-1), expr_floordiv(pool, dividend, quotient->args[1]),
                     int_of(-1));
}

// The normal form merges a quotient that is added in a dividend; this merges one that is
// subtracted.
static Expr merged_through_negation(ExprPool *pool, Expr quotient) {
  Expr x = quotient->args[0];
  for (uint32_t i = 0; i < expr_term_count(x); i++)
    if (int_is(expr_term(x, i).coefficient, -1) && expr_is_constant_quotient(expr_term(x, i).atom))
      return quotient_mirrored(pool, quotient);
  return NULL;
}

// For a rest r in [0, g): floor((g*w + r) / (g*m)) = floor(w / m), and the remainder is
// g*(w mod m) + r.
static Expr reduced_by_constant(Facts *facts, Expr division) {
  ExprPool *pool = facts_pool(facts);
  Expr x = division->args[0], divisor = division->args[1];
  Split split;
  if (!split_small_rest(facts, x, divisor->value, &split))
    return division->kind == EXPR_FLOORDIV ? merged_through_negation(pool, division) : NULL;
  Expr smaller = expr_divide_terms(pool, divisor, split.unit);
  if (division->kind == EXPR_FLOORDIV)
    return expr_floordiv(pool, split.whole, smaller);
  return expr_add_scaled(pool, split.rest, split.unit, expr_mod(pool, split.whole, smaller));
}

// For a positive d: floor((floor(y / a) + r) / d) = floor((y + a*r) / (a*d)) unless a is 0.
static Expr merged_quotients(Facts *facts, Expr x, Expr divisor) {
  ExprPool *pool = facts_pool(facts);
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Term term = expr_term(x, i);
    if (term.atom->kind != EXPR_FLOORDIV || !int_is(term.coefficient, 1))
      continue;
    Expr a = term.atom->args[1];
    if (!is_positive(facts, a))
      continue;
    Expr dividend =
        expr_add(pool, term.atom->args[0], expr_mul(pool, a, expr_without(pool, x, term)));
    return expr_floordiv(pool, dividend, expr_mul(pool, a, divisor));
  }
  return NULL;
}

// floor((d*w + r) / d) = w + floor(r / d) unless d is 0, and the remainders are the same.
static Expr reduced_by_symbol(Facts *facts, Expr division) {
  ExprPool *pool = facts_pool(facts);
  Expr x = division->args[0], divisor = division->args[1];
  bool is_quotient = division->kind == EXPR_FLOORDIV;
  if (is_quotient && !is_positive(facts, divisor))
    return NULL;
  Expr whole = expr_whole_part(pool, x, divisor);
  Expr rest = expr_sub(pool, x, expr_mul(pool, whole, divisor));
  if (facts_prove(facts, expr_le(pool, pool->zero, rest)) &&
      facts_prove(facts, expr_lt(pool, rest, divisor)))
    return is_quotient ? whole : rest;
  if (whole == pool->zero)
    return NULL;
  return is_quotient ? expr_add(pool, whole, expr_floordiv(pool, rest, divisor))
                     : expr_mod(pool, rest, divisor);
}

Expr division_reduced(Facts *facts, Expr division) {
  Expr divisor = division->args[1];
  Expr reduced = expr_is_const(divisor) ? reduced_by_constant(facts, division)
                                        : reduced_by_symbol(facts, division);
  if (reduced || division->kind != EXPR_FLOORDIV ||
      !expr_has_kind(division->args[0], EXPR_FLOORDIV) || !is_positive(facts, divisor))
    return reduced;
  return merged_quotients(facts, division->args[0], divisor);
}

// Whether `x`, with coefficients of least size, is the one of x and c - 1 - x that stands for both.
static bool is_preferred(ExprPool *pool, Expr x, Int divisor) {
  Arena *arena = pool->arena;
  for (uint32_t i = expr_term_count(x); i--;) {
    Int coefficient = expr_term(x, i).coefficient;
    if (!int_equal(int_add(arena, coefficient, coefficient), divisor))
      return int_sign(coefficient) > 0;
  }
  return int_less(int_add(arena, x->value, x->value), divisor);
}

Expr quotient_canonical(Facts *facts, Expr quotient) {
  ExprPool *pool = facts_pool(facts);
  Expr x = quotient->args[0], divisor = quotient->args[1];
  if (!expr_is_const(divisor)) {
    bool mirrors =
        !expr_is_const(x) && int_sign(expr_term(x, expr_term_count(x) - 1).coefficient) < 0;
    return mirrors && is_positive(facts, divisor) ? quotient_mirrored(pool, quotient) : quotient;
  }
  Int c = divisor->value, sign = INT_ONE;
  if (!is_preferred(pool, rest_of(pool, x, c, 0), c)) {
    sign = int_of(-1);
    x = expr_linear(pool, sign, x, int_plus(pool->arena, c, -1));
  }
  Expr rest = rest_of(pool, x, c, 0), whole = expr_divide_terms(pool, expr_sub(pool, x, rest), c);
  return expr_scale(pool, expr_add(pool, whole, expr_floordiv(pool, rest, divisor)), sign);
}
