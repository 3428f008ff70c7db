// Ranges by interval arithmetic, divisors, and known bits.
#include "facts/known.h"

static Int magnitude_bound(Arena *arena, Interval a) {
  return int_max(int_neg(arena, a.low), a.high);
}

static Interval negated(Arena *arena, Interval a) {
  return interval_scale(arena, a, int_of(-1));
}

// floor(x / y) for y in [1, infinity].
static Int quotient(Arena *arena, Int x, Int y) {
  if (!int_is_finite(y))
    return int_is_finite(x) ? int_of(int_sign(x) < 0 ? -1 : 0) : x;
  return int_floordiv(arena, x, y);
}

static Interval quotient_range(Arena *arena, Interval x, Interval y) {
  if (int_sign(y.low) < 0) {
    if (int_sign(y.high) <= 0)
      return quotient_range(arena, negated(arena, x), negated(arena, y));
    Int most = magnitude_bound(arena, x);
    return (Interval){int_neg(arena, most), most};
  }
  Int least = int_max(y.low, INT_ONE), most = int_max(y.high, INT_ONE);
  Interval range = {quotient(arena, x.low, int_sign(x.low) < 0 ? least : most),
                    quotient(arena, x.high, int_sign(x.high) < 0 ? most : least)};
  return int_is(y.low, 0) ? interval_hull(range, (Interval){INT_ZERO, INT_ZERO}) : range;
}

static Interval truncated_quotient_range(Arena *arena, Interval x, Interval y) {
  Interval above = {int_max(x.low, INT_ZERO), int_max(x.high, INT_ZERO)};
  Interval below = negated(arena, (Interval){int_min(x.low, INT_ZERO), int_min(x.high, INT_ZERO)});
  if (int_sign(y.low) < 0) {
    Int most = magnitude_bound(arena, x);
    return (Interval){int_neg(arena, most), most};
  }
  return interval_add(arena, quotient_range(arena, above, y),
                      negated(arena, quotient_range(arena, below, y)));
}

static Interval remainder_range(Arena *arena, Interval x, Interval y) {
  Interval range = {int_min(INT_ZERO, int_plus(arena, y.low, 1)),
                    int_max(INT_ZERO, int_plus(arena, y.high, -1))};
  if (int_sign(x.low) >= 0 && int_sign(y.low) >= 0)
    range.high = int_min(range.high, x.high);
  return interval_contains(y, INT_ZERO) ? interval_hull(range, x) : range;
}

// For a base of at least 1. `rounds_up` tells what a power too large to compute counts as.
static Int power_bound(Arena *arena, Int base, Int exponent, bool rounds_up) {
  if (int_is(base, 1) || int_sign(exponent) <= 0)
    return INT_ONE;
  if (int_is_finite(base) &&
      int_at_most(int_mul(arena, exponent, int_of(int_bit_length(base))), int_of(MAX_CHEAP_BITS)))
    return int_pow(arena, base, (uint32_t)int_to_int64(exponent));
  return rounds_up ? INT_INFINITY : INT_ONE;
}

// Of a function that is 0 up to 0 and never falls.
static Int rising_bound(Arena *arena, ExprKind kind, Int x, Int y) {
  Int result = INT_ZERO;
  if (int_sign(x) > 0 && !int_is_finite(x))
    return x;
  if (int_sign(x) > 0 && int_is_finite(y))
    expr_apply(arena, kind, x, y, &result);
  return result;
}

static Interval bitwise_range(Facts *facts, Expr e, Interval x, Interval y) {
  Interval range = bits_range(facts_bits(facts, e));
  bool x_is_natural = int_sign(x.low) >= 0, y_is_natural = int_sign(y.low) >= 0;
  if (e->kind == EXPR_BITAND && x_is_natural)
    range = interval_meet(range, (Interval){INT_ZERO, x.high});
  if (e->kind == EXPR_BITAND && y_is_natural)
    range = interval_meet(range, (Interval){INT_ZERO, y.high});
  if (e->kind != EXPR_BITAND && x_is_natural && y_is_natural)
    range =
        interval_meet(range, (Interval){e->kind == EXPR_BITOR ? int_max(x.low, y.low) : INT_ZERO,
                                        int_add(facts->arena, x.high, y.high)});
  // Bits from some place up that only repeat the sign do so in the result too.
  Int most = int_max(int_max(x.high, int_sub(facts->arena, int_of(-1), x.low)),
                     int_max(y.high, int_sub(facts->arena, int_of(-1), y.low)));
  return int_is_finite(most)
             ? interval_meet(range,
                             interval_of_type(facts->arena, int_bit_length(most) + 1, SIGNED))
             : range;
}

static Interval bit_count_range(Arena *arena, ExprKind kind, Interval x) {
  Int most = magnitude_bound(arena, x);
  if (!int_is_finite(most))
    return (Interval){INT_ZERO, most};
  if (kind == EXPR_CTTZ)
    return (Interval){INT_ZERO, int_of(int_log(arena, most, int_of(2)))};
  return (Interval){int_of(int_sign(x.low) > 0),
                    int_of(int_log(arena, int_plus(arena, x.high, 1), int_of(2)))};
}

// A divisor of a number that is not 0 is at most its magnitude.
static Interval common_divisor_range(Arena *arena, Interval x, Interval y) {
  Int a = magnitude_bound(arena, x), b = magnitude_bound(arena, y);
  bool x_may_be_zero = interval_contains(x, INT_ZERO),
       y_may_be_zero = interval_contains(y, INT_ZERO);
  return (Interval){int_of(!x_may_be_zero || !y_may_be_zero),
                    int_min(x_may_be_zero ? int_max(a, b) : a, y_may_be_zero ? int_max(a, b) : b)};
}

Interval function_range(Facts *facts, Expr e, Interval x, Interval y) {
  Arena *arena = facts->arena;
  switch (e->kind) {
  case EXPR_FLOORDIV:
    return quotient_range(arena, x, y);
  case EXPR_TRUNCDIV:
    return truncated_quotient_range(arena, x, y);
  case EXPR_MOD:
    return remainder_range(arena, x, y);
  case EXPR_BINOMIAL:
    if (int_sign(x.low) < 0)
      return INTERVAL_ALL;
    return (Interval){rising_bound(arena, e->kind, x.low, y.low),
                      rising_bound(arena, e->kind, x.high, y.low)};
  case EXPR_POW:
    if (int_sign(x.low) <= 0)
      return (Interval){int_sign(x.low) < 0 ? INT_MINUS_INFINITY : INT_ZERO, INT_INFINITY};
    return (Interval){power_bound(arena, x.low, y.low, false),
                      power_bound(arena, x.high, y.high, true)};
  case EXPR_ILOG:
    return (Interval){int_less(y.low, int_of(2)) ? INT_ZERO
                                                 : rising_bound(arena, e->kind, x.low, y.high),
                      rising_bound(arena, e->kind, x.high, int_max(y.low, int_of(2)))};
  case EXPR_GCD:
    return common_divisor_range(arena, x, y);
  case EXPR_ISQRT:
    return (Interval){rising_bound(arena, e->kind, x.low, INT_ZERO),
                      rising_bound(arena, e->kind, x.high, INT_ZERO)};
  case EXPR_POPCOUNT:
  case EXPR_CTTZ:
    return bit_count_range(arena, e->kind, x);
  default:
    return bitwise_range(facts, e, x, y);
  }
}

// The members of `range` that leave `remainder` when divided by `divisor`.
static inline Interval rounded(Arena *arena, Interval range, Int divisor, Int remainder) {
  if (int_is(divisor, 1) || int_is(divisor, 0) || !interval_is_finite(range))
    return range;
  return wrapped_clip(arena, (WrappedRange){remainder, INT_ZERO}, divisor, range);
}

Int facts_divisor_of_terms(Facts *facts, Expr e) {
  Int divisor = INT_ZERO;
  for (uint32_t i = 0; i < expr_term_count(e) && !int_is(divisor, 1); i++) {
    Term term = expr_term(e, i);
    Int multiple = int_mul(facts->arena, term.coefficient, facts_divisor(facts, term.atom));
    divisor = i ? int_gcd(facts->arena, divisor, multiple) : int_abs(facts->arena, multiple);
  }
  return divisor;
}

// Whether the remainder `key` is not 0 by a fact that is spelled otherwise: one on the remainder of
// the negated dividend, or on the dividend itself.
static bool is_excluded_zero(Facts *facts, Expr key, Int modulus) {
  ExprPool *pool = facts->pool;
  if ((facts->top.excluding & key->leaves) != key->leaves)
    return false;
  Int most = int_plus(facts->arena, modulus, -1);
  return ((facts->top.wrapped & key->leaves) == key->leaves &&
          facts_are_assumed(facts, expr_ne(pool, key, pool->zero))) ||
         (interval_within(facts_range(facts, key->args[0]),
                          (Interval){int_neg(facts->arena, most), most}) &&
          facts_are_assumed(facts, expr_ne(pool, key->args[0], pool->zero)));
}

static inline Interval lifted_range(Facts *facts, Expr e) {
  Arena *arena = facts->arena;
  Expr symbol = e->args[0];
  Interval range = interval_of_type(arena, symbol->width, e->kind == EXPR_SEXT ? SIGNED : UNSIGNED);
  if (facts->oracle.range)
    range = interval_meet(range, facts->oracle.range(facts->oracle.context, e));
  const Known *known = facts_known(facts, symbol);
  if (!known || !known->has_residues)
    return range;
  return wrapped_clip(arena, known->residues, int_pow2(arena, symbol->width), range);
}

// Whether any fact can be about the key of a wrap of `inner`.
static bool may_have_key(const Facts *facts, Expr inner) {
  return ((facts->top.wrapped | facts->top.excluding) & inner->leaves) == inner->leaves ||
         (facts->stack.count && expr_term_count(inner) == 1 &&
          expr_is_lifted_symbol(expr_term(inner, 0).atom));
}

static Interval wrap_range(Facts *facts, Expr e, const Wrap *wrap) {
  Arena *arena = facts->arena;
  Interval range = wrap->range;
  const Interval *inner = range_of(facts, wrap->inner);
  WrappedRange reached = wrapped_of(arena, *inner);
  if (interval_within(*inner, range))
    range = *inner;
  else if (interval_is_finite(*inner) && int_less(reached.span, wrap->modulus))
    range = wrapped_clip(arena, reached, wrap->modulus, range);
  range = rounded(arena, range,
                  int_gcd(arena, facts_divisor_of_terms(facts, wrap->inner), wrap->modulus),
                  wrap->inner->value);
  if (wrap->inner->kind == EXPR_SUM && facts_known(facts, wrap->inner))
    range = rounded(arena, range, int_gcd(arena, facts_divisor(facts, wrap->inner), wrap->modulus),
                    INT_ZERO);
  Expr key = may_have_key(facts, wrap->inner) ? wrap_key(facts, e, wrap) : NULL;
  if (key && !key->width && is_excluded_zero(facts, key, wrap->modulus))
    range = wrapped_clip(
        arena,
        (WrappedRange){int_plus(arena, wrap->inner->value, 1), int_plus(arena, wrap->modulus, -2)},
        wrap->modulus, range);
  const Known *known = key ? facts_known(facts, key) : NULL;
  if (!known || !known->has_residues)
    return range;
  WrappedRange residues = known->residues;
  residues.first = int_add(arena, residues.first, wrap->inner->value);
  return wrapped_clip(arena, residues, wrap->modulus, range);
}

static Interval product_range(Facts *facts, Expr e) {
  Interval range = {INT_ONE, INT_ONE};
  for (uint32_t i = 0; i < e->count; i++) {
    Interval factor = facts_range(facts, e->args[i]);
    if (i + 1 < e->count && e->args[i + 1] == e->args[i]) {
      factor = interval_mul(facts->arena, factor, factor);
      factor.low = int_max(factor.low, INT_ZERO);
      i++;
    }
    range = interval_mul(facts->arena, range, factor);
  }
  return range;
}

// A conjunction is a minimum of truth values, and a disjunction a maximum.
static Interval extremum_range(Facts *facts, Expr e) {
  Int (*pick)(Int, Int) = e->kind == EXPR_MIN || e->kind == EXPR_ALL ? int_min : int_max;
  Interval range = facts_range(facts, e->args[0]);
  for (uint32_t i = 1; i < e->count; i++) {
    Interval operand = facts_range(facts, e->args[i]);
    range = (Interval){pick(range.low, operand.low), pick(range.high, operand.high)};
  }
  return range;
}

static Interval select_range(Facts *facts, Expr e) {
  Interval truth = facts_range(facts, e->args[0]);
  if (interval_is_point(truth))
    return facts_range(facts, e->args[int_is(truth.low, 1) ? 1 : 2]);
  return interval_hull(facts_range(facts, e->args[1]), facts_range(facts, e->args[2]));
}

static inline Interval sum_range(Facts *facts, Expr e) {
  Interval range = {e->value, e->value};
  for (uint32_t i = 0; i < e->count; i++)
    range =
        interval_add_scaled(facts->arena, range, e->coefficients[i], range_of(facts, e->args[i]));
  return range;
}

static inline Interval comparison_range(Facts *facts, Expr e) {
  const Interval *x = range_of(facts, e->args[0]);
  if (e->kind == EXPR_NONNEGATIVE)
    return (Interval){int_of(!int_is_negative(x->low)), int_of(!int_is_negative(x->high))};
  bool may_be_zero = interval_contains(*x, INT_ZERO);
  bool must_be_zero = may_be_zero && interval_is_point(*x);
  return e->kind == EXPR_ZERO ? (Interval){int_of(must_be_zero), int_of(may_be_zero)}
                              : (Interval){int_of(!may_be_zero), int_of(!must_be_zero)};
}

// Of the kinds that are not the commonest.
static __attribute__((noinline)) Interval other_range(Facts *facts, Expr e) {
  Arena *arena = facts->arena;
  Wrap wrap;
  Interval range;
  switch (e->kind) {
  case EXPR_CONST:
    return (Interval){e->value, e->value};
  case EXPR_SYMBOL:
  case EXPR_ITERATION:
  case EXPR_TRUNC:
    if (e->width)
      return interval_of_type(arena, e->width, UNSIGNED);
    range = (Interval){e->kind == EXPR_ITERATION ? INT_ZERO : INT_MINUS_INFINITY, INT_INFINITY};
    return facts->oracle.range ? interval_meet(range, facts->oracle.range(facts->oracle.context, e))
                               : range;
  case EXPR_PRODUCT:
    return product_range(facts, e);
  case EXPR_MIN:
  case EXPR_MAX:
  case EXPR_ALL:
  case EXPR_ANY:
    return extremum_range(facts, e);
  case EXPR_SELECT:
    return select_range(facts, e);
  default:
    if (expr_as_wrap(facts->pool, e, &wrap))
      return wrap_range(facts, e, &wrap);
    return function_range(facts, e, facts_range(facts, e->args[0]),
                          facts_range(facts, e->args[e->count - 1]));
  }
}

static inline Interval structural_range(Facts *facts, Expr e) {
  if (e->kind == EXPR_SUM)
    return sum_range(facts, e);
  if (expr_is_comparison(e))
    return comparison_range(facts, e);
  return expr_is_lifted_symbol(e) ? lifted_range(facts, e) : other_range(facts, e);
}

static __attribute__((noinline)) void find_range(Facts *facts, Expr e, NodeNotes *notes,
                                                 uint64_t version) {
  Interval range = structural_range(facts, e);
  if (notes->known) {
    const Known *known = &facts->stack.at[notes->known - 1];
    range = rounded(facts->arena, interval_meet(range, known->range), known->divisor, INT_ZERO);
  }
  // No value is left only where the facts contradict each other, and then any range is right.
  if (interval_is_empty(range))
    range.low = range.high = int_is_finite(range.low) ? range.low : INT_ZERO;
  notes->range = range;
  notes->range_version = version;
  notes->range_checked = facts->time;
}

void facts_update_range(Facts *facts, Expr e, NodeNotes *notes) {
  uint64_t version = version_of(facts, e->leaves);
  if (notes->range_version == version)
    notes->range_checked = facts->time;
  else
    find_range(facts, e, notes, version);
}

Interval facts_range(Facts *facts, Expr e) {
  return expr_is_const(e) ? (Interval){e->value, e->value} : *range_of(facts, e);
}

bool facts_lifts_agree(Facts *facts, Expr lifted) {
  Interval range = facts_range(facts, lifted);
  return int_sign(range.low) >= 0 && int_bit_length(range.high) < lifted->args[0]->width;
}

KnownBits facts_bits(Facts *facts, Expr e) {
  bool is_bitwise = e->kind == EXPR_BITAND || e->kind == EXPR_BITOR || e->kind == EXPR_BITXOR;
  if (!is_bitwise)
    return bits_of(facts->arena, facts_range(facts, e), facts_divisor(facts, e));
  KnownBits operands[2];
  for (uint32_t i = 0; i < 2; i++)
    operands[i] = !budget_exceeds(budget_of(facts), e->size, MAX_TREE_SIZE)
                      ? facts_bits(facts, e->args[i])
                      : bits_of(facts->arena, facts_range(facts, e->args[i]), INT_ONE);
  return (e->kind == EXPR_BITAND  ? bits_and
          : e->kind == EXPR_BITOR ? bits_or
                                  : bits_xor)(facts->arena, operands[0], operands[1]);
}

static Int structural_divisor(Facts *facts, Expr e) {
  Arena *arena = facts->arena;
  Int divisor = e->kind == EXPR_PRODUCT ? INT_ONE : INT_ZERO;
  Wrap wrap;
  if (expr_is_leaf(e) || expr_is_lifted_symbol(e))
    return facts->oracle.divisor ? facts->oracle.divisor(facts->oracle.context, e) : INT_ONE;
  switch (e->kind) {
  case EXPR_CONST:
  case EXPR_SUM:
    return int_gcd(arena, e->value, facts_divisor_of_terms(facts, e));
  case EXPR_PRODUCT:
    for (uint32_t i = 0; i < e->count; i++)
      divisor = int_mul(arena, divisor, facts_divisor(facts, e->args[i]));
    return divisor;
  case EXPR_MIN:
  case EXPR_MAX:
  case EXPR_SELECT:
  case EXPR_GCD:
  case EXPR_MOD:
    for (uint32_t i = e->kind == EXPR_SELECT; i < e->count; i++)
      divisor = int_gcd(arena, divisor, facts_divisor(facts, e->args[i]));
    return divisor;
  case EXPR_SEXT:
    expr_as_wrap(facts->pool, e, &wrap);
    return int_gcd(arena, facts_divisor(facts, wrap.inner), wrap.modulus);
  case EXPR_FLOORDIV:
  case EXPR_TRUNCDIV:
    divisor = facts_divisor(facts, e->args[0]);
    return expr_is_const(e->args[1]) && int_divides(arena, e->args[1]->value, divisor)
               ? int_truncdiv(arena, divisor, e->args[1]->value)
               : INT_ONE;
  case EXPR_BITAND:
  case EXPR_BITOR:
  case EXPR_BITXOR:
    return int_pow2(arena, int_trailing_zeros(facts_bits(facts, e).possible));
  default:
    return INT_ONE;
  }
}

Int facts_divisor(Facts *facts, Expr e) {
  Arena *arena = facts->arena;
  Int divisor = budget_exceeds(budget_of(facts), e->size, MAX_TREE_SIZE)
                    ? int_gcd(arena, e->value, expr_content(facts->pool, e))
                    : structural_divisor(facts, e);
  const Known *known = facts_known(facts, e);
  if (!known || int_is(known->divisor, 1))
    return divisor;
  Int common = int_gcd(arena, divisor, known->divisor);
  return int_mul(arena, divisor, int_truncdiv(arena, known->divisor, common));
}
