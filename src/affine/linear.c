#include "affine/linear.h"

void linear_remove(Linear *form, uint32_t index) {
  for (form->count--; index < form->count; index++)
    form->terms[index] = form->terms[index + 1];
}

static void add_term(Arena *arena, Linear *form, Int coefficient, Expr atom) {
  uint32_t place = form->count;
  while (place && expr_follows(form->terms[place - 1].atom, atom))
    place--;
  if (place && form->terms[place - 1].atom == atom) {
    Term *same = &form->terms[place - 1];
    same->coefficient = int_add(arena, same->coefficient, coefficient);
    if (int_is(same->coefficient, 0))
      linear_remove(form, place - 1);
    return;
  }
  if (form->count++ == MAX_LINEAR_TERMS)
    return;
  for (uint32_t i = form->count - 1; i > place; i--)
    form->terms[i] = form->terms[i - 1];
  form->terms[place] = (Term){coefficient, atom};
}

void linear_add(Arena *arena, Linear *form, Int factor, Expr e) {
  if (int_is(factor, 0))
    return;
  form->constant = int_add(arena, form->constant, int_mul(arena, factor, e->value));
  for (uint32_t i = 0; i < expr_term_count(e) && linear_fits(form); i++) {
    Term term = expr_term(e, i);
    add_term(arena, form, int_mul(arena, factor, term.coefficient), term.atom);
  }
}

void linear_scaled(Arena *arena, Linear *result, Int factor, const Linear *form) {
  result->constant = int_mul(arena, factor, form->constant);
  result->count = form->count;
  for (uint32_t i = 0; i < form->count; i++)
    result->terms[i] =
        (Term){int_mul(arena, factor, form->terms[i].coefficient), form->terms[i].atom};
}

Expr linear_node(ExprPool *pool, const Linear *form) {
  SumBuilder sum;
  sum_start(&sum, pool, form->constant);
  for (uint32_t i = 0; i < form->count; i++)
    sum_add(&sum, form->terms[i].coefficient, form->terms[i].atom);
  return sum_finish(&sum);
}
