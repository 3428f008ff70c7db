// Building forms, and what each means and costs.
#include "affine/form.h"

static const uint64_t COSTS[] = {
    [FORM_NEG] = 1,
    [FORM_ADD] = 1,
    [FORM_SUB] = 1,
    [FORM_MUL] = 2,
    [FORM_FLOORDIV] = DIVISION_COST,
    [FORM_CEILDIV] = DIVISION_COST,
    [FORM_MOD] = DIVISION_COST,
    [FORM_NONNEGATIVE] = 0,
    [FORM_ZERO] = 0,
};

static Form form_keep(ExprPool *pool, struct FormNode node) {
  return arena_copy(pool->arena, &node, sizeof node);
}

Form form_constant(ExprPool *pool, int64_t value) {
  return form_keep(pool, (struct FormNode){.kind = FORM_CONSTANT,
                                           .first_input = UINT32_MAX,
                                           .number = value,
                                           .meaning = expr_int(pool, value)});
}

Form form_input(ExprPool *pool, uint32_t index) {
  return form_keep(pool, (struct FormNode){.kind = FORM_INPUT,
                                           .first_input = index,
                                           .number = index,
                                           .meaning = expr_symbol(pool, index + 1, 0)});
}

static Expr meaning_of(ExprPool *pool, FormKind kind, Expr x, Expr y) {
  static Expr (*const operations[])(ExprPool *, Expr, Expr) = {
      [FORM_ADD] = expr_add,           [FORM_SUB] = expr_sub,         [FORM_MUL] = expr_mul,
      [FORM_FLOORDIV] = expr_floordiv, [FORM_CEILDIV] = expr_ceildiv, [FORM_MOD] = expr_mod,
  };
  switch (kind) {
  case FORM_NEG:
    return expr_neg(pool, x);
  case FORM_NONNEGATIVE:
    return expr_le(pool, pool->zero, x);
  case FORM_ZERO:
    return expr_eq(pool, x, pool->zero);
  default:
    return operations[kind](pool, x, y);
  }
}

Form form_new(ExprPool *pool, FormKind kind, Form left, Form right) {
  Form last = right ? right : left;
  uint32_t depth = 1 + (left->depth > last->depth ? left->depth : last->depth);
  if (depth > MAX_FORM_DEPTH)
    fail(pool->arena->failure, FAILURE_LIMIT, NO_POSITION,
         "an affine expression is more than %d operations deep", MAX_FORM_DEPTH);
  uint64_t cost = COSTS[kind] + left->cost + (right ? right->cost : 0);
  uint32_t first = left->first_input < last->first_input ? left->first_input : last->first_input;
  return form_keep(pool, (struct FormNode){
                             .kind = kind,
                             .depth = depth,
                             .first_input = first,
                             .cost = cost < UINT32_MAX ? cost : UINT32_MAX,
                             .left = left,
                             .right = right,
                             .meaning = meaning_of(pool, kind, left->meaning, last->meaning),
                         });
}

Form form_substitute(ExprPool *pool, Form form, const Form *inputs) {
  if (!form || form->first_input == UINT32_MAX)
    return form;
  if (form->kind == FORM_INPUT)
    return inputs[form->number];
  Form left = form_substitute(pool, form->left, inputs);
  return form_new(pool, form->kind, left, form_substitute(pool, form->right, inputs));
}

bool form_operation_is_affine(FormKind kind, Form left, Form right, uint32_t dimensions) {
  if (kind < FORM_MUL || kind > FORM_MOD || right->first_input >= dimensions)
    return true;
  return kind == FORM_MUL && left->first_input >= dimensions;
}

bool form_is_affine(Form form, uint32_t dimensions) {
  if (!form || !form->left || form->first_input >= dimensions)
    return true;
  return form_operation_is_affine(form->kind, form->left, form->right, dimensions) &&
         form_is_affine(form->left, dimensions) && form_is_affine(form->right, dimensions);
}
