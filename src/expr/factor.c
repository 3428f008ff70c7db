// Common factors of the terms of a sum, and linear factors of a polynomial.
#include "expr/factor.h"

#include "base/limits.h"
#include "expr/addrec.h"

bool expr_has_positive_term(Expr e) {
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (int_sign(expr_term(e, i).coefficient) > 0)
      return true;
  return false;
}

// The greatest common divisor of the coefficients and the constant term.
static Int whole_content(ExprPool *pool, Expr e) {
  return int_gcd(pool->arena, expr_content(pool, e), expr_constant_term(e));
}

// `atom` with one `factor` taken out, or NULL if it has none.
static Expr without_factor(ExprPool *pool, Expr atom, Expr factor) {
  if (atom->kind != EXPR_PRODUCT)
    return atom == factor ? pool->one : NULL;
  uint32_t place = 0;
  while (place < atom->count && atom->args[place] != factor)
    place++;
  if (place == atom->count)
    return NULL;
  Expr others = pool->one;
  for (uint32_t i = 0; i < atom->count; i++)
    if (i != place)
      others = expr_mul(pool, others, atom->args[i]);
  return others;
}

Factoring expr_collect(ExprPool *pool, Expr e, Expr factor) {
  SumBuilder quotient, rest;
  sum_start(&quotient, pool, INT_ZERO);
  sum_start(&rest, pool, expr_constant_term(e));
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    Expr others = without_factor(pool, term.atom, factor);
    sum_add(others ? &quotient : &rest, term.coefficient, others ? others : term.atom);
  }
  return (Factoring){factor, sum_finish(&quotient), sum_finish(&rest)};
}

bool expr_factor_once(ExprPool *pool, Expr e, Factoring *result) {
  if (e->kind != EXPR_SUM || !expr_has_kind(e, EXPR_PRODUCT))
    return false;
  Map tallies = {0};
  Expr best = NULL;
  uint32_t most = 1;
  for (uint32_t i = 0; i < e->count; i++) {
    bool is_product = e->args[i]->kind == EXPR_PRODUCT;
    const Expr *factors = is_product ? e->args[i]->args : &e->args[i];
    for (uint32_t j = 0; j < (is_product ? e->args[i]->count : 1); j++) {
      if (j && factors[j] == factors[j - 1])
        continue;
      void **slot = map_slot(pool->arena, &tallies, factors[j]->id);
      uint32_t *tally = *slot = *slot ? *slot : arena_new(pool->arena, uint32_t);
      if (++*tally > most)
        most = *tally, best = factors[j];
    }
  }
  if (best)
    *result = expr_collect(pool, e, best);
  return best;
}

// A polynomial with more terms is written as it is.
enum { MAX_TERMS = 24, ROOT_DISTANCE = 3 };

// `e` divided by a constant, or NULL if a coefficient leaves a remainder.
static Expr divided(ExprPool *pool, Expr e, Int divisor) {
  bool is_exact = int_divides(pool->arena, divisor, whole_content(pool, e));
  return is_exact ? expr_divide_terms(pool, e, divisor) : NULL;
}

// The polynomial numerator / denominator, with no binomial among its atoms; a NULL numerator if it
// is too large.
typedef struct {
  Expr numerator;
  Int denominator;
} Fraction;

static Fraction fraction_product(ExprPool *pool, Fraction a, Fraction b) {
  if (!a.numerator || !b.numerator ||
      expr_term_count(a.numerator) * expr_term_count(b.numerator) > MAX_TERMS * 2)
    return (Fraction){NULL, INT_ONE};
  return (Fraction){expr_mul(pool, a.numerator, b.numerator),
                    int_mul(pool->arena, a.denominator, b.denominator)};
}

static Fraction multiplied_out(ExprPool *pool, Expr e);

static Fraction binomial_multiplied_out(ExprPool *pool, Expr e) {
  Fraction x = multiplied_out(pool, e->args[0]), product = {pool->one, INT_ONE};
  if (!x.numerator || int_less(int_of(MAX_EXPANDED_DEGREE), e->args[1]->value))
    return (Fraction){NULL, INT_ONE};
  for (int64_t i = 0; i < int_to_int64(e->args[1]->value); i++) {
    Expr step = expr_const(pool, int_mul(pool->arena, x.denominator, int_of(i)));
    Fraction factor = {expr_sub(pool, x.numerator, step),
                       int_mul(pool->arena, x.denominator, int_of(i + 1))};
    product = fraction_product(pool, product, factor);
  }
  return product;
}

static Fraction sum_multiplied_out(ExprPool *pool, Expr e) {
  Fraction sum = {expr_const(pool, e->value), INT_ONE};
  for (uint32_t i = 0; i < e->count; i++) {
    Fraction term = multiplied_out(pool, e->args[i]);
    if (!term.numerator)
      return term;
    Int factor = int_mul(pool->arena, e->coefficients[i], sum.denominator);
    sum = (Fraction){expr_add(pool, expr_scale(pool, sum.numerator, term.denominator),
                              expr_scale(pool, term.numerator, factor)),
                     int_mul(pool->arena, sum.denominator, term.denominator)};
  }
  return sum;
}

static Fraction multiplied_out(ExprPool *pool, Expr e) {
  Fraction product = {pool->one, INT_ONE};
  bool is_polynomial = e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT || e->kind == EXPR_BINOMIAL;
  if (!is_polynomial)
    return (Fraction){e->kind == EXPR_ITERATION ? expr_symbol(pool, e->leaf, 0) : e, INT_ONE};
  if (e->count > MAX_TERMS || e->size > MAX_TERMS * MAX_TERMS)
    return (Fraction){NULL, INT_ONE};
  if (e->kind != EXPR_PRODUCT)
    return e->kind == EXPR_SUM ? sum_multiplied_out(pool, e) : binomial_multiplied_out(pool, e);
  for (uint32_t i = 0; i < e->count; i++)
    product = fraction_product(pool, product, multiplied_out(pool, e->args[i]));
  return product;
}

Expr expr_multiplied_out(ExprPool *pool, Expr e) {
  Fraction whole = multiplied_out(pool, e);
  return whole.numerator ? divided(pool, whole.numerator, whole.denominator) : NULL;
}

// A polynomial in one of its atoms. That of a higher degree keeps powers in its last coefficient.
typedef struct {
  uint32_t degree;
  Expr coefficients[MAX_EXPANDED_DEGREE + 1];
} Polynomial;

static Polynomial polynomial_in(ExprPool *pool, Expr e, Expr variable) {
  Polynomial p = {0};
  for (Factoring step; p.degree < MAX_EXPANDED_DEGREE; e = step.quotient) {
    step = expr_collect(pool, e, variable);
    if (step.quotient == pool->zero)
      break;
    p.coefficients[p.degree++] = step.rest;
  }
  p.coefficients[p.degree] = e;
  return p;
}

// A factor of the first term of `e` that is a product, or NULL if `e` is linear.
static Expr nonlinear_variable(Expr e) {
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (expr_term(e, i).atom->kind == EXPR_PRODUCT)
      return expr_term(e, i).atom->args[0];
  return NULL;
}

// `e` / `linear` by synthetic division, or NULL if that leaves a remainder.
static Expr exact_quotient(ExprPool *pool, Expr e, Expr linear) {
  Term lead = expr_term(linear, 0);
  Expr tail = expr_collect(pool, linear, lead.atom).rest;
  Polynomial p = polynomial_in(pool, e, lead.atom);
  Expr quotient = pool->zero, carry = p.coefficients[p.degree];
  for (uint32_t i = p.degree; i--;) {
    Expr digit = divided(pool, carry, lead.coefficient);
    if (!digit)
      return NULL;
    quotient = expr_add(pool, expr_mul(pool, quotient, lead.atom), digit);
    carry = expr_sub(pool, p.coefficients[i], expr_mul(pool, digit, tail));
  }
  return carry == pool->zero ? quotient : NULL;
}

// `e` without its constant factor, signed as in n - 1 and 10 - n.
static Expr primitive(ExprPool *pool, Expr e, Int *constant_factor) {
  *constant_factor = whole_content(pool, e);
  if (!expr_has_positive_term(e) && int_at_most(expr_constant_term(e), expr_content(pool, e)))
    *constant_factor = int_neg(pool->arena, *constant_factor);
  return e == pool->zero ? e : divided(pool, e, *constant_factor);
}

static bool try_factor(ExprPool *pool, Expr *e, Expr candidate, ExprVec *factors) {
  if (expr_is_const(candidate) || nonlinear_variable(candidate))
    return false;
  Int unused;
  if (int_sign(expr_term(candidate, expr_term_count(candidate) - 1).coefficient) < 0)
    candidate = expr_neg(pool, candidate);
  candidate = primitive(pool, candidate, &unused);
  uint32_t before = factors->count;
  for (Expr quotient; (quotient = exact_quotient(pool, *e, candidate)); *e = quotient)
    vec_push(pool->arena, factors, candidate);
  return factors->count > before;
}

// Factors that are free of a variable divide its leading coefficient. Those that have it, in the
// sums of loop nests, differ by small constants, so they lie near the mean of the roots.
static bool split_linear_factor(ExprPool *pool, Expr *e, ExprVec *factors) {
  Expr lead = *e;
  for (Expr variable; (variable = nonlinear_variable(lead));) {
    Polynomial p = polynomial_in(pool, lead, variable);
    lead = p.coefficients[p.degree];
    if (try_factor(pool, e, variable, factors) || try_factor(pool, e, lead, factors))
      return true;
    if (!expr_is_const(lead))
      continue;
    Expr mean = expr_scale(pool, variable, int_mul(pool->arena, lead->value, int_of(p.degree)));
    mean = expr_add(pool, mean, p.coefficients[p.degree - 1]);
    if (expr_is_const(mean))
      return false;
    mean = expr_divide_terms(pool, mean, expr_content(pool, mean));
    for (int distance = ROOT_DISTANCE; distance >= -ROOT_DISTANCE; distance--)
      if (try_factor(pool, e, expr_plus(pool, mean, distance), factors))
        return true;
  }
  return false;
}

// n*(n+1)*(2*n+1): atoms come first, then constants by their size, then larger coefficients.
static bool comes_before(ExprPool *pool, Expr a, Expr b) {
  if (a->size != b->size)
    return a->size < b->size;
  int order = int_compare(expr_content(pool, a), expr_content(pool, b));
  if (!order)
    order = int_compare(int_abs(pool->arena, a->value), int_abs(pool->arena, b->value));
  return (order ? order : expr_compare(a, b)) < 0;
}

bool expr_factorize(ExprPool *pool, Expr e, Factorization *result) {
  Arena *arena = pool->arena;
  Fraction whole = multiplied_out(pool, e);
  if (!whole.numerator || expr_is_const(whole.numerator) ||
      expr_term_count(whole.numerator) > MAX_TERMS)
    return false;
  ExprVec factors = {0};
  Expr rest = whole.numerator;
  while (split_linear_factor(pool, &rest, &factors))
    continue;
  Int coefficient;
  rest = primitive(pool, rest, &coefficient);
  if (rest != pool->one)
    vec_push(arena, &factors, rest);
  for (uint32_t i = 1; i < factors.count; i++)
    for (Expr *f = factors.at + i; f > factors.at && comes_before(pool, f[0], f[-1]); f--) {
      Expr moved = f[0];
      f[0] = f[-1], f[-1] = moved;
    }
  Int common = int_gcd(arena, coefficient, whole.denominator);
  *result = (Factorization){int_floordiv(arena, coefficient, common),
                            int_floordiv(arena, whole.denominator, common), factors};
  return true;
}

Expr expr_whole_part(ExprPool *pool, Expr e, Expr divisor) {
  Term lead = expr_term(divisor, expr_term_count(divisor) - 1);
  bool is_product = lead.atom->kind == EXPR_PRODUCT;
  for (uint32_t i = 0; i < (is_product ? lead.atom->count : 1); i++)
    e = expr_collect(pool, e, is_product ? lead.atom->args[i] : lead.atom).quotient;
  SumBuilder whole;
  sum_start(&whole, pool, int_truncdiv(pool->arena, expr_constant_term(e), lead.coefficient));
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    sum_add(&whole, int_truncdiv(pool->arena, expr_term(e, i).coefficient, lead.coefficient),
            expr_term(e, i).atom);
  return sum_finish(&whole);
}

Expr expr_binomial_quotient(ExprPool *pool, Expr x, Expr divisor) {
  if (!expr_is_const(divisor) || divisor == pool->zero || x->size > MAX_TERMS * MAX_EXPANDED_DEGREE)
    return NULL;
  Expr variable = nonlinear_variable(x);
  ExprVec operands = {0};
  if (!variable || !expr_is_leaf(variable) || !addrec_operands(pool, x, variable, &operands))
    return NULL;
  vec_each (operand, &operands)
    if (!(*operand = divided(pool, *operand, divisor->value)))
      return NULL;
  return addrec_new(pool, variable, operands.at, operands.count);
}

// Each binomial C(x, d) is an integer, so what divides the differences at 0 divides every value.
Int expr_fixed_divisor(ExprPool *pool, Expr e) {
  Expr variable = nonlinear_variable(e);
  ExprVec operands = {0};
  if (!variable || !variable->leaf || budget_is_spent(&pool->budget) ||
      budget_exceeds(&pool->budget, e->size, MAX_TREE_SIZE) ||
      !addrec_operands(pool, e, variable, &operands))
    return whole_content(pool, e);
  Int divisor = INT_ZERO;
  for (uint32_t i = 0; i < operands.count && !int_is(divisor, 1); i++)
    divisor = int_gcd(pool->arena, divisor, expr_fixed_divisor(pool, operands.at[i]));
  return divisor;
}
