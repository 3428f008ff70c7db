#include "expr/addrec.h"

#include "expr/rewrite.h"

enum { NOT_POLYNOMIAL = UINT16_MAX };

Expr addrec_new(ExprPool *pool, Expr iteration, const Expr *operands, uint32_t count) {
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  for (uint32_t d = 0; d < count; d++)
    sum_add(&sum, INT_ONE, expr_mul(pool, operands[d], expr_binomial(pool, iteration, d)));
  return sum_finish(&sum);
}

// An upper bound of the degree of `e` in `k`.
static uint32_t degree_of(ExprPool *pool, Expr e, Expr k) {
  if (e == k || !expr_mentions(pool, e, k))
    return e == k;
  uint64_t degree = 0;
  if (e->kind == EXPR_BINOMIAL)
    degree = degree_of(pool, e->args[0], k) * (uint64_t)int_to_int64(e->args[1]->value);
  else if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
    return NOT_POLYNOMIAL;
  for (uint32_t i = 0; e->kind != EXPR_BINOMIAL && i < e->count && degree < NOT_POLYNOMIAL; i++) {
    uint32_t part = degree_of(pool, e->args[i], k);
    degree = e->kind == EXPR_PRODUCT ? degree + part : part > degree ? part : degree;
  }
  return degree < NOT_POLYNOMIAL ? (uint32_t)degree : NOT_POLYNOMIAL;
}

bool addrec_operands(ExprPool *pool, Expr e, Expr iteration, ExprVec *operands) {
  uint32_t degree = degree_of(pool, e, iteration);
  if (degree == NOT_POLYNOMIAL || budget_exceeds(&pool->budget, degree, MAX_ADDREC_DEGREE))
    return false;
  // Operand d is the d-th forward difference at 0.
  operands->count = 0;
  for (uint32_t t = 0; t <= degree; t++)
    vec_push(pool->arena, operands, expr_replace(pool, e, iteration, expr_int(pool, t)));
  for (uint32_t d = 1; d <= degree; d++)
    for (uint32_t t = degree; t >= d; t--)
      operands->at[t] = expr_sub(pool, operands->at[t], operands->at[t - 1]);
  while (operands->count > 1 && vec_last(operands) == pool->zero)
    operands->count--;
  return true;
}

// `atom` divided by its factor `x`, if that leaves something without x; else NULL.
static Expr cofactor(ExprPool *pool, Expr atom, Expr x) {
  if (atom == x)
    return pool->one;
  Expr rest = pool->one;
  uint32_t occurrences = 0;
  for (uint32_t i = 0; atom->kind == EXPR_PRODUCT && i < atom->count; i++) {
    if (atom->args[i] == x)
      occurrences++;
    else
      rest = expr_mul(pool, rest, atom->args[i]);
  }
  return occurrences == 1 && !expr_mentions(pool, rest, x) ? rest : NULL;
}

bool expr_as_line(ExprPool *pool, Expr e, Expr x, Line *line) {
  SumBuilder start, step;
  sum_start(&start, pool, e->value);
  sum_start(&step, pool, INT_ZERO);
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (!expr_mentions(pool, term.atom, x)) {
      sum_add(&start, term.coefficient, term.atom);
      continue;
    }
    Expr factor = cofactor(pool, term.atom, x);
    if (!factor)
      return false;
    sum_add(&step, term.coefficient, factor);
  }
  *line = (Line){sum_finish(&start), sum_finish(&step)};
  return true;
}

Expr addrec_initial(ExprPool *pool, Expr e, Expr iteration) {
  return expr_replace(pool, e, iteration, pool->zero);
}

Expr addrec_shifted(ExprPool *pool, Expr e, Expr iteration, int64_t distance) {
  return expr_replace(pool, e, iteration, expr_plus(pool, iteration, distance));
}
