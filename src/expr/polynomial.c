// Sums and products. A sum is a sorted list of coefficient and atom, and products are multiplied
// out, so equal polynomials are equal nodes.
#include "base/limits.h"
#include "expr/node.h"

static __attribute__((cold)) void grow(SumBuilder *sum) {
  Arena *arena = sum->pool->arena;
  sum->atoms = vec_grown(arena, sum->atoms, &(uint32_t){sum->capacity}, sizeof(Expr));
  sum->coefficients = vec_grown(arena, sum->coefficients, &sum->capacity, sizeof(Int));
}

static inline void move_term(SumBuilder *sum, uint32_t to, uint32_t from) {
  sum->atoms[to] = sum->atoms[from];
  sum->coefficients[to] = sum->coefficients[from];
}

// Of a coefficient that is not 0.
static inline void add_term(SumBuilder *sum, Int coefficient, Expr atom) {
  uint32_t place = sum->count;
  while (place && expr_follows(sum->atoms[place - 1], atom))
    place--;
  if (place && sum->atoms[place - 1] == atom) {
    Int *same = &sum->coefficients[place - 1];
    *same = int_add(sum->pool->arena, *same, coefficient);
    if (int_is(*same, 0))
      for (sum->count--; place <= sum->count; place++)
        move_term(sum, place - 1, place);
    return;
  }
  if (sum->count == sum->capacity)
    grow(sum);
  for (uint32_t i = sum->count++; i > place; i--)
    move_term(sum, i, i - 1);
  sum->atoms[place] = atom;
  sum->coefficients[place] = coefficient;
}

static __attribute__((noinline)) void add_terms(SumBuilder *sum, Int factor, Expr e) {
  Arena *arena = sum->pool->arena;
  sum->constant = int_add_product(arena, sum->constant, factor, e->value);
  for (uint32_t i = 0; i < e->count; i++)
    add_term(sum, int_mul(arena, factor, e->coefficients[i]), e->args[i]);
}

void sum_add(SumBuilder *sum, Int factor, Expr e) {
  if (int_is(factor, 0))
    return;
  if (e->kind == EXPR_SUM || e->kind == EXPR_CONST)
    add_terms(sum, factor, e);
  else
    add_term(sum, factor, e);
}

// Of one term or more, in order, none of them 0.
static inline Expr sum_of(ExprPool *pool, Int constant, const Int *coefficients, const Expr *atoms,
                          uint32_t count) {
  if (count == 1 && int_is(coefficients[0], 1) && int_is(constant, 0))
    return atoms[0];
  return node_sum(pool, constant, coefficients, atoms, count);
}

Expr sum_finish(SumBuilder *sum) {
  return sum->count ? sum_of(sum->pool, sum->constant, sum->coefficients, sum->atoms, sum->count)
                    : expr_const(sum->pool, sum->constant);
}

// x + addend
static inline Expr shifted(ExprPool *pool, Expr x, Int addend) {
  if (int_is(addend, 0))
    return x;
  Int constant = int_add(pool->arena, x->value, addend);
  if (x->kind == EXPR_SUM)
    return sum_of(pool, constant, x->coefficients, x->args, x->count);
  return expr_is_const(x) ? expr_const(pool, constant) : node_sum(pool, constant, &INT_ONE, &x, 1);
}

Expr expr_add_scaled(ExprPool *pool, Expr x, Int factor, Expr y) {
  if (expr_is_const(y))
    return shifted(pool, x, int_add_product(pool->arena, INT_ZERO, factor, y->value));
  if (expr_is_const(x))
    return expr_linear(pool, factor, y, x->value);
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  sum_add(&sum, INT_ONE, x);
  sum_add(&sum, factor, y);
  return sum_finish(&sum);
}

Expr expr_add(ExprPool *pool, Expr x, Expr y) {
  return expr_add_scaled(pool, x, INT_ONE, y);
}

Expr expr_sub(ExprPool *pool, Expr x, Expr y) {
  return expr_add_scaled(pool, x, int_of(-1), y);
}

// The terms keep their order, so no builder is needed.
static __attribute__((noinline)) Expr scaled(ExprPool *pool, Int factor, Expr x, Int addend) {
  Arena *arena = pool->arena;
  if (x->kind != EXPR_SUM && !expr_is_const(x) && !int_is(factor, 0))
    return node_sum(pool, addend, &factor, &x, 1);
  Int constant = int_add_product(arena, addend, factor, x->value);
  if (expr_is_const(x) || int_is(factor, 0))
    return expr_const(pool, constant);
  Int few[FEW_TERMS], *products = x->count > FEW_TERMS ? arena_array(arena, Int, x->count) : few;
  for (uint32_t i = 0; i < x->count; i++)
    products[i] = int_mul(arena, factor, x->coefficients[i]);
  return sum_of(pool, constant, products, x->args, x->count);
}

Expr expr_linear(ExprPool *pool, Int factor, Expr x, Int addend) {
  return int_is(factor, 1) ? shifted(pool, x, addend) : scaled(pool, factor, x, addend);
}

Expr expr_scale(ExprPool *pool, Expr x, Int factor) {
  return expr_linear(pool, factor, x, INT_ZERO);
}

Expr expr_neg(ExprPool *pool, Expr x) {
  return expr_scale(pool, x, int_of(-1));
}

Expr expr_plus(ExprPool *pool, Expr x, int64_t addend) {
  return shifted(pool, x, int_of(addend));
}

Int expr_coefficient(Expr e, Expr atom) {
  if (e->kind != EXPR_SUM)
    return int_of(e == atom && !expr_is_const(e));
  for (uint32_t i = 0; i < e->count; i++)
    if (e->args[i] == atom)
      return e->coefficients[i];
  return INT_ZERO;
}

Int expr_content(ExprPool *pool, Expr e) {
  if (e->kind != EXPR_SUM)
    return int_of(!expr_is_const(e));
  Int content = int_abs(pool->arena, e->coefficients[0]);
  for (uint32_t i = 1; i < e->count && !int_is(content, 1); i++)
    content = int_gcd(pool->arena, content, e->coefficients[i]);
  return content;
}

Expr expr_divide_terms(ExprPool *pool, Expr e, Int divisor) {
  if (int_is(divisor, 1))
    return e;
  if (int_is(divisor, -1))
    return expr_neg(pool, e);
  SumBuilder sum;
  sum_start(&sum, pool, int_floordiv(pool->arena, e->value, divisor));
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    sum_add(&sum, int_truncdiv(pool->arena, term.coefficient, divisor), term.atom);
  }
  return sum_finish(&sum);
}

bool differ_by_constant(ExprPool *pool, Expr x, int sign, Expr y) {
  if (x->leaf != y->leaf || expr_term_count(x) != expr_term_count(y))
    return false;
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Term a = expr_term(x, i), b = expr_term(y, i);
    if (a.atom != b.atom ||
        !int_equal(a.coefficient, int_mul(pool->arena, b.coefficient, int_of(sign))))
      return false;
  }
  return true;
}

// The iteration k of which `e` is C(k, degree), or NULL.
static Expr binomial_base(Expr e, uint32_t *degree) {
  *degree = e->kind == EXPR_BINOMIAL ? (uint32_t)int_to_int64(e->args[1]->value) : 1;
  Expr base = e->kind == EXPR_BINOMIAL ? e->args[0] : e;
  return base->kind == EXPR_ITERATION ? base : NULL;
}

// Two factors as one polynomial that needs no product, or NULL.
static Expr fuse_factors(ExprPool *pool, Expr a, Expr b) {
  Arena *arena = pool->arena;
  if (a->kind == EXPR_POW && b->kind == EXPR_POW && a->args[1] == b->args[1] &&
      expr_is_const(a->args[0]) && expr_is_const(b->args[0]))
    return expr_binary(pool, EXPR_POW, expr_mul(pool, a->args[0], b->args[0]), a->args[1]);
  uint32_t i, j;
  Expr k = binomial_base(a, &i);
  if (!k || k != binomial_base(b, &j))
    return NULL;
  // C(k,i) * C(k,j) counts pairs of subsets. Sort the pairs by the size m of their union.
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  for (uint32_t m = i > j ? i : j; m <= i + j; m++) {
    Int pairs =
        int_mul(arena, int_binomial(arena, int_of(m), i), int_binomial(arena, int_of(i), m - j));
    sum_add(&sum, pairs, expr_binomial(pool, k, m));
  }
  return sum_finish(&sum);
}

static Expr product_of(ExprPool *pool, const Operands *factors) {
  const ExprVec *list = &factors->list;
  if (list->count < 2)
    return list->count ? list->at[0] : pool->one;
  return node_new(pool, EXPR_PRODUCT, list->at, list->count);
}

static void add_factors(ExprPool *pool, Operands *factors, Expr e) {
  if (e->kind != EXPR_PRODUCT)
    operands_insert(pool, factors, e);
  for (uint32_t i = 0; e->kind == EXPR_PRODUCT && i < e->count; i++)
    operands_insert(pool, factors, e->args[i]);
}

static Expr multiply_atoms(ExprPool *pool, Expr a, Expr b) {
  Operands factors;
  operands_start(&factors);
  add_factors(pool, &factors, a);
  add_factors(pool, &factors, b);
  const ExprVec *list = &factors.list;
  for (uint32_t j = 1; j < list->count; j++)
    for (uint32_t i = j; i-- && list->at[i]->leaf == list->at[j]->leaf;) {
      Expr fused = fuse_factors(pool, list->at[i], list->at[j]);
      if (fused) {
        operands_remove(&factors, j);
        operands_remove(&factors, i);
        return expr_mul(pool, fused, product_of(pool, &factors));
      }
    }
  return product_of(pool, &factors);
}

static bool has_sum_as_factor(Expr e) {
  for (uint32_t i = 0; e->kind == EXPR_PRODUCT && i < e->count; i++)
    if (e->args[i]->kind == EXPR_SUM)
      return true;
  return false;
}

// A constant counts as a term, unless it is 0.
static uint64_t addend_count(Expr e) {
  return expr_term_count(e) + !int_is(e->value, 0);
}

// A product that was too large to multiply out is not distributed over further factors, which would
// repeat it in every term.
static bool is_worth_expanding(Expr x, Expr y) {
  if (has_sum_as_factor(x) || has_sum_as_factor(y))
    return addend_count(x) == 1 && addend_count(y) == 1;
  return (uint64_t)expr_term_count(x) * expr_term_count(y) <= MAX_EXPANDED_TERMS;
}

Expr expr_mul(ExprPool *pool, Expr x, Expr y) {
  if (expr_is_const(x) || expr_is_const(y))
    return expr_is_const(x) ? expr_scale(pool, y, x->value) : expr_scale(pool, x, y->value);
  if (!is_worth_expanding(x, y))
    return multiply_atoms(pool, x, y);
  Arena *arena = pool->arena;
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  sum_add(&sum, x->value, y);
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Term a = expr_term(x, i);
    sum_add(&sum, int_mul(arena, a.coefficient, y->value), a.atom);
    for (uint32_t j = 0; j < expr_term_count(y); j++) {
      Term b = expr_term(y, j);
      sum_add(&sum, int_mul(arena, a.coefficient, b.coefficient),
              multiply_atoms(pool, a.atom, b.atom));
    }
  }
  return sum_finish(&sum);
}

// C(c*k, degree) over the binomials of k: the j-th coefficient is its j-th difference at 0.
static Expr binomial_of_multiple(ExprPool *pool, Term multiple, uint32_t degree) {
  Arena *arena = pool->arena;
  Int *values = arena_array(arena, Int, degree + 1);
  for (uint32_t t = 0; t <= degree; t++)
    values[t] = int_binomial(arena, int_mul(arena, multiple.coefficient, int_of(t)), degree);
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  for (uint32_t j = 0; j <= degree; j++) {
    sum_add(&sum, values[0], expr_binomial(pool, multiple.atom, j));
    for (uint32_t t = 0; t + j < degree; t++)
      values[t] = int_sub(arena, values[t + 1], values[t]);
  }
  return sum_finish(&sum);
}

// A polynomial of degree d in n iterations has up to C(d + n, n) terms.
static bool is_worth_splitting(ExprPool *pool, Expr x, uint32_t degree) {
  uint32_t iterations = 0;
  for (uint32_t i = 0; i < x->count; i++)
    iterations += x->args[i]->kind == EXPR_ITERATION;
  return iterations < 2 ||
         int_at_most(int_binomial(pool->arena, int_of(degree + iterations), degree),
                     int_of(MAX_EXPANDED_TERMS));
}

Expr expr_binomial(ExprPool *pool, Expr x, uint32_t degree) {
  if (degree < 2)
    return degree ? x : pool->one;
  if (expr_is_const(x))
    return expr_const(pool, int_binomial(pool->arena, x->value, degree));
  bool splits = x->kind == EXPR_SUM && is_worth_splitting(pool, x, degree);
  for (uint32_t t = 0; splits && t < x->count; t++) {
    Term term = expr_term(x, t);
    if (term.atom->kind != EXPR_ITERATION)
      continue;
    // Vandermonde: C(a + b, d) is the sum of C(a, i) * C(b, d - i).
    Expr rest = expr_without(pool, x, term), result = pool->zero;
    for (uint32_t i = 0; i <= degree; i++)
      result = expr_add(pool, result,
                        expr_mul(pool, binomial_of_multiple(pool, term, i),
                                 expr_binomial(pool, rest, degree - i)));
    return result;
  }
  return node_binary(pool, EXPR_BINOMIAL, x, expr_int(pool, degree));
}
