// Powers, logarithms, roots, common divisors and operations on bits.
#include "base/limits.h"
#include "expr/node.h"

static bool power(Arena *arena, Int base, Int exponent, Int *result) {
  if (int_sign(exponent) > 0 && int_bit_length(base) < 2) // of -1, 0 and 1 only parity matters
    exponent = int_of(2 - (int64_t)int_divides(arena, int_of(2), int_plus(arena, exponent, 1)));
  exponent = int_max(exponent, INT_ZERO);
  if (int_less(int_of(MAX_NUMBER_BITS), int_mul(arena, exponent, int_of(int_bit_length(base)))))
    return false;
  *result = int_pow(arena, base, (uint32_t)int_to_int64(exponent));
  return true;
}

bool expr_apply(Arena *arena, ExprKind kind, Int x, Int y, Int *result) {
  switch (kind) {
  case EXPR_PRODUCT:
    *result = int_mul(arena, x, y);
    return true;
  case EXPR_FLOORDIV:
    *result = int_floordiv(arena, x, y);
    return true;
  case EXPR_MOD:
    *result = int_mod(arena, x, y);
    return true;
  case EXPR_TRUNCDIV:
    *result = int_truncdiv(arena, x, y);
    return true;
  case EXPR_MIN:
    *result = int_min(x, y);
    return true;
  case EXPR_MAX:
    *result = int_max(x, y);
    return true;
  case EXPR_BINOMIAL:
    *result = int_binomial(arena, x, (uint32_t)int_to_int64(y));
    return true;
  case EXPR_POW:
    return power(arena, x, y, result);
  case EXPR_ILOG:
    *result = int_of(int_log(arena, x, y));
    return true;
  case EXPR_GCD:
    *result = int_gcd(arena, x, y);
    return true;
  case EXPR_ISQRT:
    *result = int_sqrt(arena, x);
    return true;
  case EXPR_POPCOUNT:
    *result = int_of(int_sign(x) < 0 ? 0 : int_popcount(x));
    return true;
  case EXPR_CTTZ:
    *result = int_of(int_trailing_zeros(x));
    return true;
  case EXPR_BITAND:
    *result = int_and(arena, x, y);
    return true;
  case EXPR_BITOR:
    *result = int_or(arena, x, y);
    return true;
  case EXPR_BITXOR:
    *result = int_xor(arena, x, y);
    return true;
  default:
    return false;
  }
}

Expr expr_unary(ExprPool *pool, ExprKind kind, Expr x) {
  Int result;
  if (expr_is_const(x) && expr_apply(pool->arena, kind, x->value, INT_ZERO, &result))
    return expr_const(pool, result);
  return node_unary(pool, kind, x);
}

static Expr symbolic_power(ExprPool *pool, Expr base, Expr exponent) {
  if (base == pool->one)
    return base;
  if (!expr_is_const(exponent) || int_less(int_of(MAX_EXPANDED_DEGREE), exponent->value) ||
      expr_has_kind(base, EXPR_PRODUCT) || expr_has_kind(base, EXPR_BINOMIAL))
    return node_binary(pool, EXPR_POW, base, exponent);
  Expr product = pool->one;
  for (int64_t i = 0; int_less(int_of(i), exponent->value); i++)
    product = expr_mul(pool, product, base);
  return product;
}

// `x & mask` by division, if the ones of the mask are adjacent; else NULL.
static Expr masked(ExprPool *pool, Expr x, Int mask) {
  Arena *arena = pool->arena;
  if (int_is(mask, 0))
    return pool->zero;
  Expr unit = expr_const(pool, int_pow2(arena, int_trailing_zeros(mask)));
  Int end = int_add(arena, mask, unit->value);
  if (!int_is(end, 0) && !int_is_pow2(end))
    return NULL;
  Expr low_bits = expr_mod(pool, x, expr_const(pool, end));
  return expr_mul(pool, unit, expr_floordiv(pool, low_bits, unit));
}

static Expr bitwise(ExprPool *pool, ExprKind kind, Expr x, Expr y) {
  if (x == y)
    return kind == EXPR_BITXOR ? pool->zero : x;
  if (expr_compare(x, y) > 0)
    return bitwise(pool, kind, y, x);
  if (!expr_is_const(x))
    return node_binary(pool, kind, x, y);
  if (kind == EXPR_BITXOR && (expr_is(x, 0) || expr_is(x, -1)))
    return expr_is(x, 0) ? y : expr_sub(pool, x, y);
  // Setting the low bits is clearing them and adding the mask.
  bool is_low_mask = int_is_pow2(int_plus(pool->arena, x->value, 1)) || expr_is(x, -1);
  if (kind == EXPR_BITOR && is_low_mask)
    return expr_add(pool, x, masked(pool, y, int_sub(pool->arena, int_of(-1), x->value)));
  Expr divided = kind == EXPR_BITAND ? masked(pool, y, x->value) : NULL;
  return divided ? divided : node_binary(pool, kind, x, y);
}

// Of x and -x, the one whose last coefficient is positive.
static Expr leading_positive(ExprPool *pool, Expr x) {
  Int lead = expr_is_const(x) ? x->value : expr_term(x, expr_term_count(x) - 1).coefficient;
  return int_is_negative(lead) ? expr_neg(pool, x) : x;
}

// `x` less a multiple of `y`, if that is shorter; else NULL.
static Expr shorter_remainder(ExprPool *pool, Expr x, Expr y) {
  Expr rest;
  if (expr_is_const(y)) {
    rest = y == pool->one ? pool->zero : expr_residue(pool, x, y->value);
  } else {
    Term lead = expr_term(y, expr_term_count(y) - 1);
    Int multiple = int_truncdiv(pool->arena, expr_coefficient(x, lead.atom), lead.coefficient);
    rest = expr_add_scaled(pool, x, int_neg(pool->arena, multiple), y);
  }
  return rest->size < x->size || (expr_is_const(rest) && !expr_is_const(x)) ? rest : NULL;
}

// Euclid's algorithm, for as long as it shortens an operand: gcd(x, y) = gcd(x, y - q*x).
static Expr common_divisor(ExprPool *pool, Expr x, Expr y) {
  Arena *arena = pool->arena;
  x = leading_positive(pool, x), y = leading_positive(pool, y);
  if (expr_compare(x, y) > 0)
    return common_divisor(pool, y, x);
  if (x == pool->zero || y == pool->zero || x == y)
    return expr_max(pool, x == pool->zero ? y : x, expr_neg(pool, x == pool->zero ? y : x));
  Int common = int_gcd(arena, int_gcd(arena, expr_content(pool, x), x->value),
                       int_gcd(arena, expr_content(pool, y), y->value));
  if (!int_is(common, 1))
    return expr_scale(pool,
                      expr_binary(pool, EXPR_GCD, expr_divide_terms(pool, x, common),
                                  expr_divide_terms(pool, y, common)),
                      common);
  Expr rest = shorter_remainder(pool, y, x);
  if (rest)
    return expr_binary(pool, EXPR_GCD, x, rest);
  rest = shorter_remainder(pool, x, y);
  return rest ? expr_binary(pool, EXPR_GCD, rest, y) : node_binary(pool, EXPR_GCD, x, y);
}

Expr expr_binary(ExprPool *pool, ExprKind kind, Expr x, Expr y) {
  Int result;
  if (expr_is_const(x) && expr_is_const(y) &&
      expr_apply(pool->arena, kind, x->value, y->value, &result))
    return expr_const(pool, result);
  if (kind == EXPR_POW || kind == EXPR_GCD)
    return (kind == EXPR_POW ? symbolic_power : common_divisor)(pool, x, y);
  if (kind == EXPR_ILOG && x->kind == EXPR_POW && x->args[0] == y && expr_is_const(y) &&
      int_less(INT_ONE, y->value))
    return expr_max(pool, pool->zero, x->args[1]);
  return kind == EXPR_ILOG ? node_binary(pool, kind, x, y) : bitwise(pool, kind, x, y);
}
