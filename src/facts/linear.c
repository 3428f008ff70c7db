#include "facts/linear.h"

void linear_remove(Linear *form, uint32_t index) {
  for (form->count--; index < form->count; index++)
    form->terms[index] = form->terms[index + 1];
}

static inline bool multiply(int64_t a, int64_t b, int64_t *product) {
  return !__builtin_mul_overflow(a, b, product) && *product != INT64_MIN;
}

static inline bool add_term(Linear *form, int64_t coefficient, Expr atom) {
  uint32_t index = form->count;
  while (index && expr_follows(form->terms[index - 1].atom, atom))
    index--;
  if (index && form->terms[index - 1].atom == atom) {
    int64_t *sum = &form->terms[index - 1].coefficient;
    if (__builtin_add_overflow(*sum, coefficient, sum) || *sum == INT64_MIN)
      return false;
    if (!*sum)
      linear_remove(form, index - 1);
    return true;
  }
  if (form->count == MAX_LINEAR_TERMS)
    return false;
  for (uint32_t i = form->count++; i > index; i--)
    form->terms[i] = form->terms[i - 1];
  form->terms[index] = (LinearTerm){coefficient, atom};
  return true;
}

bool linear_add_without(Arena *arena, Linear *form, int64_t factor, Expr e, Expr omitted) {
  if (!factor)
    return true;
  if (e->kind != EXPR_SUM && e->kind != EXPR_CONST)
    return e == omitted || add_term(form, factor, e);
  form->constant = int_add_times(arena, form->constant, factor, e->value);
  for (uint32_t i = 0; i < e->count; i++) {
    int64_t product;
    if (e->args[i] != omitted && !(int_fits_int64(e->coefficients[i]) &&
                                   multiply(factor, int_to_int64(e->coefficients[i]), &product) &&
                                   add_term(form, product, e->args[i])))
      return false;
  }
  return true;
}

bool linear_add(Arena *arena, Linear *form, int64_t factor, Expr e) {
  return linear_add_without(arena, form, factor, e, NULL);
}

bool linear_start_scaled(Arena *arena, Linear *result, int64_t factor, const Linear *form,
                         uint32_t omitted) {
  result->constant = int_add_times(arena, INT_ZERO, factor, form->constant);
  result->count = form->count - 1;
  for (uint32_t i = 0; i < result->count; i++) {
    const LinearTerm *term = &form->terms[i + (i >= omitted)];
    result->terms[i].atom = term->atom;
    if (!multiply(factor, term->coefficient, &result->terms[i].coefficient))
      return false;
  }
  return true;
}

Expr linear_node(ExprPool *pool, const Linear *form) {
  SumBuilder sum;
  sum_start(&sum, pool, form->constant);
  for (uint32_t i = 0; i < form->count; i++)
    sum_add(&sum, int_of(form->terms[i].coefficient), form->terms[i].atom);
  return sum_finish(&sum);
}
