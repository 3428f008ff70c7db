#include "report/pointers.h"

#include "expr/rewrite.h"

// Beyond the numbers of all other leaves.
#define FIRST_ADDRESS (UINT32_C(1) << 31)

typedef struct {
  const PointerUnits *units;
  bool keeps_bytes;
} Conversion;

Expr address_of_pointer(ExprPool *pool, Expr symbol) {
  return expr_symbol(pool, FIRST_ADDRESS + symbol->leaf, symbol->width);
}

Expr pointer_of_address(ExprPool *pool, Expr symbol) {
  return symbol->leaf > FIRST_ADDRESS
             ? expr_symbol(pool, symbol->leaf - FIRST_ADDRESS, symbol->width)
             : NULL;
}

static bool is_pointer(const PointerUnits *units, Expr atom, uint64_t *stride) {
  return expr_is_lifted_symbol(atom) && units->stride_of(units->context, atom->args[0], stride);
}

// Whether the coefficients of the pointers with this stride add up to 0.
static bool is_balanced(const PointerUnits *units, Expr sum, uint64_t stride) {
  Int total = INT_ZERO;
  uint64_t own;
  for (uint32_t i = 0; i < expr_term_count(sum); i++)
    if (is_pointer(units, expr_term(sum, i).atom, &own) && own == stride)
      total = int_add(units->pool->arena, total, expr_term(sum, i).coefficient);
  return !int_sign(total);
}

static bool is_difference(const PointerUnits *units, Expr e) {
  uint64_t stride;
  return expr_term_count(e) == 2 && is_pointer(units, e->args[0], &stride) &&
         is_pointer(units, e->args[1], &stride) &&
         !int_sign(int_add(units->pool->arena, e->coefficients[0], e->coefficients[1])) &&
         int_is(int_abs(units->pool->arena, e->coefficients[0]), 1);
}

// `p != 0`, `p == q` and `p < q` mean the same in any unit.
static bool is_free_of_units(const PointerUnits *units, Expr e) {
  if (!expr_is_comparison(e))
    return false;
  Expr x = e->args[0];
  bool is_strict = e->kind == EXPR_NONNEGATIVE && int_is(x->value, -1);
  return (is_strict || !int_sign(x->value)) &&
         (is_difference(units, x) ||
          (expr_term_count(x) == 1 && expr_is_lifted_symbol(expr_term(x, 0).atom)));
}

static Expr convert_terms(Rewriter *rewriter, Expr sum) {
  const Conversion *conversion = rewriter->context;
  ExprPool *pool = rewriter->pool;
  Expr result = expr_const(pool, expr_constant_term(sum));
  for (uint32_t i = 0; i < expr_term_count(sum); i++) {
    Term term = expr_term(sum, i);
    Expr atom = term.atom;
    uint64_t stride;
    if (!is_pointer(conversion->units, atom, &stride))
      atom = expr_is_lifted_symbol(atom) ? atom : rewrite(rewriter, atom);
    else if (stride == 1 ||
             (stride && !conversion->keeps_bytes && is_balanced(conversion->units, sum, stride)))
      atom = expr_scale(pool, atom, int_of_unsigned(stride));
    else
      atom = expr_lift(pool, address_of_pointer(pool, atom->args[0]),
                       atom->kind == EXPR_SEXT ? SIGNED : UNSIGNED);
    result = expr_add_scaled(pool, result, term.coefficient, atom);
  }
  return result;
}

static Expr convert(Rewriter *rewriter, Expr e) {
  const PointerUnits *units = ((const Conversion *)rewriter->context)->units;
  if (is_free_of_units(units, e))
    return e;
  // Pointers that may be subtracted lie in one object, so their difference is a `ptrdiff_t`.
  Expr inner = e->kind == EXPR_SEXT && e->args[0]->kind == EXPR_TRUNC ? e->args[0]->args[0] : NULL;
  if (inner && is_difference(units, inner) && e->args[0]->width == inner->args[0]->args[0]->width &&
      int_bit_length(int_abs(units->pool->arena, inner->value)) < 16)
    return rewrite(rewriter, inner);
  return e->kind == EXPR_SUM || expr_is_lifted_symbol(e) ? convert_terms(rewriter, e) : NULL;
}

static bool is_any_pointer(void *units, Expr e) {
  return is_pointer(units, e, &(uint64_t){0});
}

// That two pointers are a whole number of elements apart can be said only in bytes.
Expr pointers_in_elements(const PointerUnits *units, Expr e) {
  if (!expr_find(units->pool, e, 1, is_any_pointer, (void *)units))
    return e;
  Expr converted =
      rewrite(&(Rewriter){units->pool, convert, .context = &(Conversion){units, false}}, e);
  return expr_is_const(converted)
             ? rewrite(&(Rewriter){units->pool, convert, .context = &(Conversion){units, true}}, e)
             : converted;
}

typedef struct {
  const PointerUnits *units;
  Expr aligned;
} Reversal;

static Expr revert(Rewriter *rewriter, Expr e) {
  Reversal *reversal = rewriter->context;
  const PointerUnits *units = reversal->units;
  ExprPool *pool = rewriter->pool;
  if (e->kind == EXPR_SYMBOL)
    return pointer_of_address(pool, e);
  if (is_free_of_units(units, e) && e->leaf < FIRST_ADDRESS)
    return e;
  if (e->kind != EXPR_SUM)
    return NULL;
  Expr bytes = pool->zero;
  uint64_t stride = 0, own;
  for (uint32_t i = 0; i < e->count; i++)
    if (is_pointer(units, e->args[i], &own) && own > 1 && (!stride || own == stride) &&
        is_balanced(units, e, own)) {
      stride = own;
      bytes = expr_add_scaled(pool, bytes, e->coefficients[i], e->args[i]);
    }
  if (!stride)
    return NULL;
  Expr size = expr_const(pool, int_of_unsigned(stride));
  reversal->aligned =
      expr_and(pool, reversal->aligned, expr_eq(pool, expr_mod(pool, bytes, size), pool->zero));
  return expr_add(pool, rewrite(rewriter, expr_sub(pool, e, bytes)),
                  expr_floordiv(pool, bytes, size));
}

Expr pointers_in_bytes(const PointerUnits *units, Expr condition) {
  Reversal reversal = {units, units->pool->always};
  condition = rewrite(&(Rewriter){units->pool, revert, .context = &reversal}, condition);
  return expr_and(units->pool, condition, reversal.aligned);
}
