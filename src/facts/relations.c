#include "facts/relations.h"

#include "expr/factor.h"

typedef struct {
  Facts *facts;
  Expr atom;
  int sign;
  Relations *found;
} Finder;

// factor * atom lies in x + y + `range`, where y may be NULL. `factor` is positive.
static inline void offer_within(const Finder *f, Int factor, Expr x, Int y_factor, Expr y,
                                Interval range) {
  Int end = f->sign > 0 ? range.low : range.high;
  if (!int_is_finite(end) || f->found->count == f->found->most || !is_coefficient(factor) ||
      !is_coefficient(y_factor))
    return;
  f->found->at[f->found->count++] =
      (Relation){.key = f->atom,
                 .factor = f->sign * int_to_int64(factor),
                 .factors = {-f->sign, -f->sign * int_to_int64(y_factor)},
                 .parts = {x, y},
                 .constant = f->sign > 0 ? int_neg(f->facts->arena, end) : end};
}

static void offer_at_most(const Finder *f, Int factor, Expr x, int64_t addend) {
  offer_within(f, factor, x, INT_ZERO, NULL, (Interval){INT_MINUS_INFINITY, int_of(addend)});
}

static void offer_at_least(const Finder *f, Int factor, Expr x, int64_t addend) {
  offer_within(f, factor, x, INT_ZERO, NULL, (Interval){int_of(addend), INT_INFINITY});
}

static bool is_at_least(const Finder *f, Expr e, int64_t bound) {
  return int_at_most(int_of(bound), facts_range(f->facts, e).low);
}

static bool is_quotient_by(const Finder *f, Expr quotient, Expr divisor) {
  return quotient->kind == EXPR_FLOORDIV && quotient->args[1] == divisor &&
         is_at_least(f, divisor, 1);
}

// A bound that is only the end of a type is of no use in a product.
static bool is_small(Int bound) {
  return int_is_finite(bound) && int_bit_length(bound) <= 16;
}

// (a - p) * (b - q) >= 0 wherever p and q are both lower or both upper bounds, and <= 0 otherwise.
static void offer_product(const Finder *f, Expr a, Expr b) {
  Facts *facts = f->facts;
  if (is_quotient_by(f, a, b) || is_quotient_by(f, b, a)) {
    Expr quotient = is_quotient_by(f, a, b) ? a : b;
    offer_at_most(f, INT_ONE, quotient->args[0], 0);
    offer_within(f, INT_ONE, quotient->args[0], int_of(-1), quotient->args[1],
                 (Interval){INT_ONE, INT_INFINITY});
  }
  Interval x = facts_range(facts, a), y = facts_range(facts, b);
  for (int corner = 0; corner < 2; corner++) {
    Int p = corner ? x.high : x.low, q = corner == (f->sign > 0) ? y.high : y.low;
    if (!int_is_finite(p) || !int_is_finite(q) || (!is_small(p) && !is_small(q)))
      continue;
    Int constant = int_neg(facts->arena, int_mul(facts->arena, p, q));
    offer_within(f, INT_ONE, expr_scale(facts->pool, a, q), p, b, (Interval){constant, constant});
  }
}

// e >= 0, if the atom has the right sign in it.
static inline void offer_sum(const Finder *f, Expr e) {
  Int factor = expr_coefficient(e, f->atom);
  if (int_sign(factor) == f->sign && is_coefficient(factor) && f->found->count < f->found->most)
    f->found->at[f->found->count++] = (Relation){e, true, int_to_int64(factor), {1}, {e}, INT_ZERO};
}

// The sum that `relation` says is not negative.
static Expr relation_sum(ExprPool *pool, const Relation *relation, Expr atom) {
  if (relation->is_assumed)
    return relation->key;
  Expr sum = expr_linear(pool, int_of(relation->factor), atom, relation->constant);
  for (int i = 0; i < 2 && relation->parts[i]; i++)
    sum = expr_add_scaled(pool, sum, int_of(relation->factors[i]), relation->parts[i]);
  return sum;
}

// Each bound of `a` on the side `sign`, multiplied by something that is not negative.
static void offer_multiples(const Finder *f, Expr a, int sign, Expr multiplier) {
  ExprPool *pool = f->facts->pool;
  Relations bounds;
  find_relations(f->facts, a, sign, &bounds);
  for (const Relation *r = bounds.at; r < bounds.at + bounds.count; r++)
    offer_sum(f, expr_mul(pool, relation_sum(pool, r, a), multiplier));
  Interval range = facts_range(f->facts, a);
  Int end = sign > 0 ? int_neg(pool->arena, range.low) : range.high;
  if (f->atom->count > 2 && is_small(end))
    offer_sum(f, expr_mul(pool, expr_linear(pool, int_of(sign), a, end), multiplier));
}

// A product of two inequalities is one: i < m and n >= 0 give (m - i - 1) * n >= 0, which bounds
// i*n by m*n - n. These are the products of Handelman's theorem that have the atom as a term.
static void offer_products_of_bounds(const Finder *f) {
  ExprPool *pool = f->facts->pool;
  for (uint32_t i = 0; i < f->atom->count; i++) {
    Expr a = f->atom->args[i], b = expr_collect(pool, f->atom, a).quotient;
    if (i && a == f->atom->args[i - 1])
      continue;
    Interval range = facts_range(f->facts, b);
    Int low = int_is_negative(range.low) ? facts_lower_bound(f->facts, b) : range.low;
    if (int_sign(low) > 0)
      offer_multiples(f, a, f->sign, b);
    if (is_small(low))
      offer_multiples(f, a, f->sign, expr_sub(pool, b, expr_const(pool, low)));
    if (is_small(range.high))
      offer_multiples(f, a, -f->sign, expr_sub(pool, expr_const(pool, range.high), b));
  }
}

// x mod y is x - y * floor(x / y), and trunc(x / y) is floor(x / y) unless one is negative.
static void offer_as_floor(const Finder *f) {
  ExprPool *pool = f->facts->pool;
  Expr x = f->atom->args[0], y = f->atom->args[1], quotient = expr_floordiv(pool, x, y);
  Interval exactly = {INT_ZERO, INT_ZERO};
  if (f->atom->kind == EXPR_MOD)
    offer_within(f, INT_ONE, x, int_of(-1), expr_mul(pool, y, quotient), exactly);
  else if (is_at_least(f, x, 0) && is_at_least(f, y, 0))
    offer_within(f, INT_ONE, quotient, INT_ZERO, NULL, exactly);
}

// A wrap is what it wraps, less some number of laps.
static void offer_wrap(const Finder *f, const Wrap *wrap) {
  Facts *facts = f->facts;
  Arena *arena = facts->arena;
  Expr inner = f->atom->kind == EXPR_SEXT ? wrap_inner_lifted(facts, wrap, SIGNED) : wrap->inner;
  Interval range = facts_range(facts, inner);
  Int end = f->sign > 0 ? range.high : range.low;
  Int laps = int_floordiv(arena, int_sub(arena, end, wrap->range.low), wrap->modulus);
  Int shift = int_neg(arena, int_mul(arena, laps, wrap->modulus));
  if (int_is_finite(laps) && int_bit_length(laps) <= 1)
    offer_within(f, INT_ONE, inner, INT_ZERO, NULL, (Interval){shift, shift});
}

static void offer_constant_division(const Finder *f, Expr x, Expr y) {
  Facts *facts = f->facts;
  Int most = int_plus(facts->arena, y->value, -1), least = int_neg(facts->arena, most);
  if (f->atom->kind == EXPR_TRUNCDIV) {
    offer_within(f, y->value, x, INT_ZERO, NULL, (Interval){least, most});
    return;
  }
  Expr remainder = facts_notes(facts, f->atom)->partner;
  if (!remainder) {
    remainder = expr_mod(facts->pool, x, y);
    facts_notes(facts, f->atom)->partner = remainder;
  }
  offer_within(f, y->value, x, int_of(-1), remainder, (Interval){INT_ZERO, INT_ZERO});
}

static void offer_division(const Finder *f, Expr x, Expr y) {
  Facts *facts = f->facts;
  bool is_remainder = f->atom->kind == EXPR_MOD;
  if (is_remainder && is_at_least(f, y, 1))
    offer_at_most(f, INT_ONE, y, -1);
  if (!is_at_least(f, y, 0))
    return;
  if (f->sign < 0 && facts_prove_at_least(facts, x, INT_ZERO))
    offer_at_most(f, is_remainder ? INT_ONE : int_max(facts_range(facts, y).low, INT_ONE), x, 0);
  else if (f->sign > 0 && !is_remainder && int_sign(facts_range(facts, x).high) <= 0)
    offer_at_least(f, INT_ONE, x, 0);
}

static void offer_bitwise(const Finder *f) {
  for (uint32_t i = 0; i < 2; i++) {
    if (f->atom->kind == EXPR_BITAND && is_at_least(f, f->atom->args[i], 0))
      offer_at_most(f, INT_ONE, f->atom->args[i], 0);
    if (f->atom->kind == EXPR_BITOR && is_at_least(f, f->atom->args[1 - i], 0))
      offer_at_least(f, INT_ONE, f->atom->args[i], 0);
  }
}

// b^log(x, b) is at most x, and more than x / b.
static void offer_power(const Finder *f, Expr base, Expr exponent) {
  if (exponent->kind != EXPR_ILOG || exponent->args[1] != base || !expr_is_const(base) ||
      !is_at_least(f, base, 2))
    return;
  if (is_at_least(f, exponent->args[0], 1))
    offer_at_most(f, INT_ONE, exponent->args[0], 0);
  offer_at_least(f, base->value, exponent->args[0], 1);
}

// The unsigned reading of a symbol is never below the signed one.
static void offer_twin(const Finder *f) {
  Expr twin = f->atom->mirror; // no fact is about one that has not been made
  const Known *known = twin ? facts_known(f->facts, twin) : NULL;
  if (!known || !known->relation)
    return;
  Interval excess = {INT_ZERO, facts_lifts_agree(f->facts, f->atom) ? INT_ZERO : INT_INFINITY};
  uint32_t before = f->found->count;
  offer_within(
      f, INT_ONE, twin, INT_ZERO, NULL,
      interval_scale(f->facts->arena, excess, int_of(f->atom->kind == EXPR_ZEXT ? 1 : -1)));
  if (f->found->count > before)
    f->found->at[before].key = f->atom->args[0];
}

static void offer_meaning(const Finder *f) {
  Expr atom = f->atom;
  Wrap wrap;
  if (expr_is_lifted_symbol(atom))
    offer_twin(f);
  else if (expr_as_wrap(f->facts->pool, atom, &wrap))
    offer_wrap(f, &wrap);
  else if (atom->kind >= EXPR_FLOORDIV && atom->kind <= EXPR_TRUNCDIV)
    (expr_is_const(atom->args[1]) ? offer_constant_division : offer_division)(f, atom->args[0],
                                                                              atom->args[1]);
  else if (atom->kind == EXPR_PRODUCT && atom->count == 2)
    offer_product(f, atom->args[0], atom->args[1]);
  else if (atom->kind == EXPR_BITAND || atom->kind == EXPR_BITOR)
    offer_bitwise(f);
  else if (atom->kind == EXPR_POW)
    offer_power(f, atom->args[0], atom->args[1]);
  for (uint32_t i = 0; atom->kind == EXPR_GCD && i < 2; i++)
    if (is_at_least(f, atom->args[i], 1))
      offer_at_most(f, INT_ONE, atom->args[i], 0);
  for (uint32_t i = 0; expr_is_extremum(atom) && i < atom->count; i++)
    (atom->kind == EXPR_MIN ? offer_at_most : offer_at_least)(f, INT_ONE, atom->args[i], 0);
}

void find_relations(Facts *facts, Expr atom, int sign, Relations *relations) {
  const Finder finder = {facts, atom, sign, relations};
  relations->count = 0;
  relations->most = facts->deep_length ? 2 * MAX_RELATIONS : MAX_RELATIONS;
  offer_meaning(&finder);
  const Known *known = facts_known(facts, atom);
  for (uint32_t seen = 0; known && known->relation && seen < 2 * relations->most; seen++) {
    offer_sum(&finder, known->relation);
    known = known->older_relation ? &facts->stack.at[known->older_relation - 1] : NULL;
  }
  if (facts->deep_length && atom->kind == EXPR_PRODUCT)
    offer_products_of_bounds(&finder);
  if (facts->deep_length && (atom->kind == EXPR_MOD || atom->kind == EXPR_TRUNCDIV))
    offer_as_floor(&finder);
}
