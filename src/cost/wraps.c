#include "cost/wraps.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "expr/rewrite.h"

static bool may_wrap(Expr e) {
  return expr_has_kind(e, EXPR_MOD) || expr_has_kind(e, EXPR_TRUNC);
}

static bool is_natural(Facts *facts, Expr e) {
  return int_sign(facts_range(facts, e).low) >= 0;
}

// Only the operands in which a node rises are looked into.
static Expr falling_rule(Rewriter *rewriter, Expr e) {
  ExprPool *pool = rewriter->pool;
  Facts *facts = rewriter->context;
  Wrap wrap;
  if (!may_wrap(e))
    return e;
  if (expr_as_wrap(pool, e, &wrap))
    return !is_telling(wrap.modulus) && is_natural(facts, wrap.inner)
               ? rewrite(rewriter, wrap.inner)
               : e;
  if (e->kind == EXPR_SUM) {
    Expr sum = expr_const(pool, e->value);
    for (uint32_t i = 0; i < e->count; i++)
      sum = expr_add_scaled(pool, sum, e->coefficients[i],
                            int_sign(e->coefficients[i]) > 0 ? rewrite(rewriter, e->args[i])
                                                             : e->args[i]);
    return sum;
  }
  bool rises = expr_is_extremum(e) || expr_is_constant_quotient(e) || e->kind == EXPR_PRODUCT;
  for (uint32_t i = 0; e->kind == EXPR_PRODUCT && i < e->count; i++)
    rises &= is_natural(facts, e->args[i]);
  return rises ? NULL : e;
}

Expr without_falling_wraps(ExprPool *pool, Expr e) {
  return may_wrap(e)
             ? rewrite(&(Rewriter){pool, falling_rule, bare_facts(pool), .first_leaf = 1}, e)
             : e;
}

// ---- Pointers ----

// No object has more than 2^DISTANCE_BITS bytes.
enum { POINTER_BITS = 64, DISTANCE_BITS = 52, FIRST_DISTANCE = 1 << 28 };

bool is_pointer_atom(const Basis *basis, Expr atom) {
  if (!expr_is_lifted_symbol(atom))
    return false;
  const Datum *datum = basis_datum(basis, atom);
  const Value *value = basis_value(basis, atom);
  return (!datum || datum->kind == DATUM_READ) && value && value->type->kind == TYPE_POINTER;
}

typedef struct {
  const Basis *basis;
  Int origin;
  uint32_t count;
} Placing;

// Each pointer becomes the origin plus a distance of its own.
static Expr place_rule(Rewriter *rewriter, Expr e) {
  Placing *placing = rewriter->context;
  ExprPool *pool = rewriter->pool;
  if (!is_variable(e))
    return NULL;
  if (!is_pointer_atom(placing->basis, e))
    return e;
  Expr distance = expr_symbol(pool, FIRST_DISTANCE + placing->count++, DISTANCE_BITS);
  return expr_linear(pool, INT_ONE, expr_lift(pool, distance, SIGNED), placing->origin);
}

static Expr placed(ExprPool *pool, const Basis *basis, Expr e, Int origin, uint32_t *pointers) {
  Placing placing = {basis, origin, 0};
  e = rewrite(&(Rewriter){pool, place_rule, &placing, .first_leaf = 1}, e);
  *pointers = placing.count;
  return e;
}

// When the object moves, a distance stays the same, and an address moves with it.
static Expr pointer_rule(Rewriter *rewriter, Expr e) {
  ExprPool *pool = rewriter->pool;
  Wrap wrap;
  uint32_t pointers;
  if (!may_wrap(e))
    return e;
  if (!expr_as_wrap(pool, e, &wrap) || int_bit_length(wrap.modulus) <= DISTANCE_BITS)
    return NULL;
  Int move = int_pow2(pool->arena, DISTANCE_BITS);
  Expr inner = rewrite(rewriter, wrap.inner);
  Expr near = placed(pool, rewriter->context, inner, INT_ZERO, &pointers);
  Expr shift = expr_sub(pool, placed(pool, rewriter->context, inner, move, &pointers), near);
  Interval range = facts_range(bare_facts(pool), near);
  bool is_distance = shift == pool->zero && interval_within(range, wrap.range);
  bool is_address = shift == expr_const(pool, move) && !int_sign(wrap.range.low) &&
                    int_equal(wrap.modulus, int_pow2(pool->arena, POINTER_BITS)) &&
                    interval_within(range, interval_of_type(pool->arena, POINTER_BITS, SIGNED));
  return pointers && (is_distance || is_address) ? inner : NULL;
}

Expr without_pointer_wraps(const Basis *basis, Expr e) {
  ExprPool *pool = analysis_pool(basis->analysis);
  return may_wrap(e) ? rewrite(&(Rewriter){pool, pointer_rule, (void *)basis, .first_leaf = 1}, e)
                     : e;
}

bool has_bare_address(const Basis *basis, Expr e) {
  ExprPool *pool = analysis_pool(basis->analysis);
  if (e->width || is_variable(e) || e->size > MAX_BOUND_SIZE)
    return is_pointer_atom(basis, e);
  Int balance = INT_ZERO;
  for (uint32_t i = 0; i < e->count; i++) {
    if (e->kind == EXPR_SUM && is_pointer_atom(basis, e->args[i]))
      balance = int_add(pool->arena, balance, e->coefficients[i]);
    else if (has_bare_address(basis, e->args[i]))
      return true;
  }
  return int_sign(balance);
}
