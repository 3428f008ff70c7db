// Quotients, remainders, and the casts between the sorts, which are remainders too.
#include "expr/node.h"

static bool has_constant_divisor(Expr e, ExprKind kind) {
  return e->kind == kind && expr_is_const(e->args[1]) && int_sign(e->args[1]->value) > 0;
}

bool expr_is_constant_quotient(Expr e) {
  return has_constant_divisor(e, EXPR_FLOORDIV);
}

// floor(x / c), where no coefficient of x is a multiple of c and its constant is in [0, c).
static Expr reduced_quotient(ExprPool *pool, Expr x, Int c) {
  Arena *arena = pool->arena;
  if (expr_is_const(x))
    return pool->zero;
  Int common = int_gcd(arena, expr_content(pool, x), c);
  if (!int_is(common, 1))
    return expr_floordiv(pool, expr_divide_terms(pool, x, common),
                         expr_const(pool, int_truncdiv(arena, c, common)));
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Term term = expr_term(x, i);
    if (!int_is(term.coefficient, 1) || !expr_is_constant_quotient(term.atom))
      continue;
    // floor((floor(y / a) + r) / c) = floor((y + a*r) / (a*c))
    Int a = term.atom->args[1]->value;
    return expr_floordiv(pool,
                         expr_add_scaled(pool, term.atom->args[0], a, expr_without(pool, x, term)),
                         expr_const(pool, int_mul(arena, a, c)));
  }
  return node_binary(pool, EXPR_FLOORDIV, x, expr_const(pool, c));
}

static Expr quotient_by_constant(ExprPool *pool, Expr x, Int c) {
  Arena *arena = pool->arena;
  SumBuilder whole, rest;
  sum_start(&whole, pool, int_floordiv(arena, x->value, c));
  sum_start(&rest, pool, int_mod(arena, x->value, c));
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Term term = expr_term(x, i);
    if (int_divides(arena, c, term.coefficient))
      sum_add(&whole, int_truncdiv(arena, term.coefficient, c), term.atom);
    else
      sum_add(&rest, term.coefficient, term.atom);
  }
  sum_add(&whole, INT_ONE, reduced_quotient(pool, sum_finish(&rest), c));
  return sum_finish(&whole);
}

Expr expr_floordiv(ExprPool *pool, Expr x, Expr y) {
  if (x == pool->zero || y == pool->zero)
    return pool->zero;
  if (!expr_is_const(y))
    return node_binary(pool, EXPR_FLOORDIV, x, y);
  if (int_sign(y->value) < 0)
    return expr_floordiv(pool, expr_neg(pool, x), expr_neg(pool, y));
  return y == pool->one ? x : quotient_by_constant(pool, x, y->value);
}

Expr expr_ceildiv(ExprPool *pool, Expr x, Expr y) {
  if (expr_is_const(y) && int_sign(y->value) > 0)
    return expr_floordiv(pool, expr_linear(pool, INT_ONE, x, int_plus(pool->arena, y->value, -1)),
                         y);
  return expr_neg(pool, expr_floordiv(pool, expr_neg(pool, x), y));
}

Expr expr_truncdiv(ExprPool *pool, Expr x, Expr y) {
  Arena *arena = pool->arena;
  if (x == pool->zero || y == pool->zero)
    return pool->zero;
  if (!expr_is_const(y))
    return node_binary(pool, EXPR_TRUNCDIV, x, y);
  if (expr_is_const(x))
    return expr_const(pool, int_truncdiv(arena, x->value, y->value));
  if (int_sign(y->value) < 0)
    return expr_neg(pool, expr_truncdiv(pool, x, expr_neg(pool, y)));
  if (int_sign(expr_term(x, expr_term_count(x) - 1).coefficient) < 0)
    return expr_neg(pool, expr_truncdiv(pool, expr_neg(pool, x), y));
  if (int_divides(arena, y->value, int_gcd(arena, expr_content(pool, x), x->value)))
    return expr_divide_terms(pool, x, y->value);
  if (has_constant_divisor(x, EXPR_TRUNCDIV))
    return expr_truncdiv(pool, x->args[0], expr_mul(pool, x->args[1], y));
  return node_binary(pool, EXPR_TRUNCDIV, x, y);
}

void expr_describe_wrap(ExprPool *pool, Expr e, Wrap *wrap) {
  Arena *arena = pool->arena;
  if (e->kind == EXPR_MOD) {
    Int modulus = e->args[1]->value;
    *wrap = (Wrap){e->args[0], modulus, {INT_ZERO, int_plus(arena, modulus, -1)}};
    return;
  }
  Expr machine = e->args[0];
  wrap->inner = e->kind == EXPR_ZEXT          ? e
                : machine->kind == EXPR_TRUNC ? machine->args[0]
                                              : expr_lift(pool, machine, UNSIGNED);
  wrap->modulus = int_pow2(arena, machine->width);
  wrap->range = interval_of_type(arena, machine->width, e->kind == EXPR_SEXT ? SIGNED : UNSIGNED);
}

// Whether `value` is the residue of least magnitude, and the positive one of two such.
static inline bool is_centred(Arena *arena, Int value, Int modulus) {
  Int twice = int_add(arena, value, value);
  return int_at_most(twice, modulus) && int_sign(int_add(arena, twice, modulus)) > 0;
}

static Int centred(Arena *arena, Int value, Int modulus) {
  Int residue = int_mod(arena, value, modulus);
  bool is_large = int_less(modulus, int_add(arena, residue, residue));
  return is_large ? int_sub(arena, residue, modulus) : residue;
}

// The atom of `term` without the wraps that change the term only by multiples of the modulus. A
// constant that was too large to compute becomes its residue.
static Expr unwrapped(ExprPool *pool, Term term, Int modulus) {
  Expr atom = term.atom;
  Int residue;
  if (expr_constant_modulo(pool->arena, atom, modulus, &residue))
    return expr_const(pool, residue);
  if (atom->kind == EXPR_PRODUCT &&
      (expr_has_kind(atom, EXPR_MOD) || expr_has_kind(atom, EXPR_SEXT) || !atom->args[0]->leaf)) {
    Expr product = pool->one;
    for (uint32_t i = 0; i < atom->count; i++)
      product = expr_mul(pool, product,
                         unwrapped(pool, (Term){term.coefficient, atom->args[i]}, modulus));
    return product;
  }
  Wrap wrap;
  if (expr_is_lifted_symbol(atom) && atom->kind == EXPR_SEXT &&
      int_equal(modulus, int_pow2(pool->arena, atom->args[0]->width)))
    return atom->mirror;
  if (atom->kind == EXPR_ZEXT || !expr_as_wrap(pool, atom, &wrap))
    return atom;
  Int period = int_mul(pool->arena, term.coefficient, wrap.modulus);
  return int_divides(pool->arena, modulus, period) ? wrap.inner : atom;
}

static bool is_reduced(Arena *arena, Expr x, Int modulus) {
  if (expr_has_kind(x, EXPR_MOD) || expr_has_kind(x, EXPR_SEXT) || expr_has_kind(x, EXPR_POW))
    return false;
  for (uint32_t i = 0; i < expr_term_count(x); i++)
    if (!is_centred(arena, expr_term(x, i).coefficient, modulus))
      return false;
  return is_centred(arena, x->value, modulus);
}

Expr expr_residue(ExprPool *pool, Expr x, Int modulus) {
  Arena *arena = pool->arena;
  if (is_reduced(arena, x, modulus))
    return x;
  SumBuilder sum;
  sum_start(&sum, pool, centred(arena, x->value, modulus));
  bool is_same = int_equal(sum.constant, x->value), lost_wrap = false;
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Term term = expr_term(x, i);
    Int coefficient = centred(arena, term.coefficient, modulus);
    Expr atom = unwrapped(pool, term, modulus);
    is_same &= int_equal(coefficient, term.coefficient);
    lost_wrap |= atom != term.atom;
    sum_add(&sum, coefficient, atom);
  }
  if (lost_wrap)
    return expr_residue(pool, sum_finish(&sum), modulus);
  return is_same ? x : sum_finish(&sum);
}

// `x` brought into [0, modulus), or for a power of two into [-modulus/2, modulus/2).
static Expr wrapped(ExprPool *pool, Expr x, Int modulus, Signedness signedness) {
  Arena *arena = pool->arena;
  uint32_t width = int_bit_length(modulus) - 1;
  x = expr_residue(pool, x, modulus);
  if (expr_is_const(x))
    return expr_const(pool, signedness == SIGNED ? int_wrap(arena, x->value, width, SIGNED)
                                                 : int_mod(arena, x->value, modulus));
  Int common = int_gcd(arena, expr_content(pool, x), modulus);
  if (!int_is(common, 1)) {
    // (g*y + r) mod (g*m) = g * (y mod m) + r, for r in [0, g)
    Expr smaller = wrapped(pool, expr_divide_terms(pool, x, common),
                           int_truncdiv(arena, modulus, common), signedness);
    return expr_linear(pool, common, smaller, int_mod(arena, x->value, common));
  }
  if (x->kind == EXPR_SELECT && expr_is_const(x->args[1]) && expr_is_const(x->args[2]))
    return expr_select(pool, x->args[0], wrapped(pool, x->args[1], modulus, signedness),
                       wrapped(pool, x->args[2], modulus, signedness));
  Wrap inner;
  Interval range = signedness == SIGNED ? interval_of_type(arena, width, SIGNED)
                                        : (Interval){INT_ZERO, int_plus(arena, modulus, -1)};
  if (expr_as_wrap(pool, x, &inner) && interval_within(inner.range, range))
    return x;
  if (signedness == UNSIGNED)
    return node_binary(pool, EXPR_MOD, x, expr_const(pool, modulus));
  if (x->kind == EXPR_ZEXT && x->args[0]->width == width)
    return expr_lift(pool, x->args[0], SIGNED);
  Expr machine = node_intern(pool, &(NodeKey){EXPR_TRUNC, width, .count = 1, .args = &x});
  return node_unary(pool, EXPR_SEXT, machine);
}

Expr expr_mod(ExprPool *pool, Expr x, Expr y) {
  if (x == pool->zero || y == pool->zero)
    return x;
  if (!expr_is_const(y))
    return x == y || (y->kind == EXPR_GCD && (y->args[0] == x || y->args[1] == x))
               ? pool->zero
               : node_binary(pool, EXPR_MOD, x, y);
  if (int_sign(y->value) < 0)
    return expr_neg(pool, expr_mod(pool, expr_neg(pool, x), expr_neg(pool, y)));
  return wrapped(pool, x, y->value, UNSIGNED);
}

Expr expr_wrap(ExprPool *pool, Expr x, uint32_t width, Signedness signedness) {
  if (expr_is_const(x))
    return expr_const(pool, int_wrap(pool->arena, x->value, width, signedness));
  if (expr_is_lifted_symbol(x) && x->args[0]->width == width)
    return expr_lift(pool, x->args[0], signedness);
  return wrapped(pool, x, int_pow2(pool->arena, width), signedness);
}

Expr expr_trunc(ExprPool *pool, Expr x, uint32_t width) {
  x = expr_residue(pool, x, int_pow2(pool->arena, width));
  if (expr_is_const(x))
    return node_intern(pool, &(NodeKey){EXPR_CONST, width,
                                        .value = int_wrap(pool->arena, x->value, width, UNSIGNED)});
  if (x->kind == EXPR_ZEXT && x->args[0]->width == width)
    return x->args[0];
  return node_intern(pool, &(NodeKey){EXPR_TRUNC, width, .count = 1, .args = &x});
}

// A symbol's mirror is its zext, and the two lifts are each other's.
static Expr lifted_symbol(ExprPool *pool, Expr symbol, Signedness signedness) {
  if (!symbol->mirror)
    expr_mutable(symbol)->mirror = node_unary(pool, EXPR_ZEXT, symbol);
  Expr zext = symbol->mirror;
  if (signedness == UNSIGNED)
    return zext;
  if (!zext->mirror) {
    expr_mutable(zext)->mirror = node_unary(pool, EXPR_SEXT, symbol);
    expr_mutable(zext->mirror)->mirror = zext;
  }
  return zext->mirror;
}

Expr expr_lift(ExprPool *pool, Expr machine, Signedness signedness) {
  switch (machine->kind) {
  case EXPR_SYMBOL:
    return lifted_symbol(pool, machine, signedness);
  case EXPR_CONST:
    return expr_const(pool, int_wrap(pool->arena, machine->value, machine->width, signedness));
  case EXPR_TRUNC:
    return expr_wrap(pool, machine->args[0], machine->width, signedness);
  default:
    return expr_select(pool, machine, expr_int(pool, signedness == SIGNED ? -1 : 1), pool->zero);
  }
}
