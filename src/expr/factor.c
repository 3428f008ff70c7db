// Common factors of the terms of a sum.
#include "expr/factor.h"

bool expr_has_positive_term(Expr e) {
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (int_sign(expr_term(e, i).coefficient) > 0)
      return true;
  return false;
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
