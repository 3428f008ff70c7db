// Minimum, maximum and selection.
#include "expr/node.h"

// Of operands that differ by a constant, one is enough.
static void add_candidate(ExprPool *pool, ExprKind kind, Operands *operands, Expr e) {
  if (e->kind == kind) {
    for (uint32_t i = 0; i < e->count; i++)
      add_candidate(pool, kind, operands, e->args[i]);
    return;
  }
  for (uint32_t i = 0; i < operands->list.count; i++) {
    Expr rival = operands->list.at[i];
    if (!differ_by_constant(pool, rival, 1, e))
      continue;
    if (int_less(rival->value, e->value) == (kind == EXPR_MIN))
      return;
    operands_remove(operands, i);
    break;
  }
  operands_insert(pool, operands, e);
}

Expr expr_extremum(ExprPool *pool, ExprKind kind, Expr x, Expr y) {
  Operands operands;
  operands_start(&operands);
  for (uint32_t i = 0; i < (x->kind == kind ? x->count : 1); i++)
    vec_push(pool->arena, &operands.list, x->kind == kind ? x->args[i] : x);
  add_candidate(pool, kind, &operands, y);
  if (operands.list.count == 1)
    return operands.list.at[0];
  return node_new(pool, kind, operands.list.at, operands.list.count);
}

Expr expr_min(ExprPool *pool, Expr x, Expr y) {
  return expr_extremum(pool, EXPR_MIN, x, y);
}

Expr expr_max(ExprPool *pool, Expr x, Expr y) {
  return expr_extremum(pool, EXPR_MAX, x, y);
}

static Expr select_condition(ExprPool *pool, Expr condition, Expr then, Expr otherwise) {
  Expr opposite = expr_not(pool, condition);
  if (then == pool->always || otherwise == pool->always)
    return then == pool->always ? expr_or(pool, condition, otherwise)
                                : expr_or(pool, opposite, then);
  return expr_or(pool, expr_and(pool, condition, then), expr_and(pool, opposite, otherwise));
}

// A selection by a comparison of its own arms, as what it amounts to; or NULL.
static Expr select_by_arms(ExprPool *pool, Expr condition, Expr a, Expr b) {
  if (!expr_is_comparison(condition) || condition->leaves & ~(a->leaves | b->leaves))
    return NULL;
  if (condition->kind == EXPR_ZERO)
    return condition == expr_eq(pool, a, b) ? b : NULL;
  Expr less = expr_lt(pool, a, b), at_most = expr_le(pool, a, b);
  if (condition == less || condition == at_most)
    return expr_min(pool, a, b);
  Expr opposite = expr_not(pool, condition);
  return opposite == less || opposite == at_most ? expr_max(pool, a, b) : NULL;
}

// Of a comparison and its negation, a selection tests the one for which this is false.
static bool is_negative_form(Expr condition) {
  if (condition->kind != EXPR_NONNEGATIVE)
    return condition->kind == EXPR_NONZERO;
  Expr e = condition->args[0];
  return int_sign(expr_term(e, expr_term_count(e) - 1).coefficient) < 0;
}

Expr expr_select(ExprPool *pool, Expr condition, Expr then, Expr otherwise) {
  condition = as_condition(pool, condition);
  if (condition == pool->always || then == otherwise)
    return then;
  if (condition == pool->never)
    return otherwise;
  if (then->width)
    return select_condition(pool, condition, then, otherwise);
  if (is_negative_form(condition))
    return expr_select(pool, expr_not(pool, condition), otherwise, then);
  if (then->kind == EXPR_SELECT && then->args[0] == condition)
    return expr_select(pool, condition, then->args[1], otherwise);
  if (otherwise->kind == EXPR_SELECT && otherwise->args[0] == condition)
    return expr_select(pool, condition, then, otherwise->args[2]);
  Expr simpler = select_by_arms(pool, condition, then, otherwise);
  return simpler ? simpler : node_new(pool, EXPR_SELECT, (Expr[]){condition, then, otherwise}, 3);
}

Expr expr_split_choice(ExprPool *pool, Expr comparison, Term choice) {
  Expr rest = expr_without(pool, comparison->args[0], choice), atom = choice.atom;
  if (atom->kind == EXPR_SELECT) {
    Expr then = expr_add_scaled(pool, rest, choice.coefficient, atom->args[1]);
    Expr otherwise = expr_add_scaled(pool, rest, choice.coefficient, atom->args[2]);
    return expr_select(pool, atom->args[0], expr_sign_test(pool, comparison->kind, then),
                       expr_sign_test(pool, comparison->kind, otherwise));
  }
  // min(a, b) >= r just when both are, and max(a, b) >= r when either is.
  ExprKind kind =
      (atom->kind == EXPR_MIN) == (int_sign(choice.coefficient) > 0) ? EXPR_ALL : EXPR_ANY;
  Expr result = kind == EXPR_ALL ? pool->always : pool->never;
  for (uint32_t i = 0; i < atom->count; i++) {
    Expr operand = expr_add_scaled(pool, rest, choice.coefficient, atom->args[i]);
    result = expr_connect(pool, kind, result, expr_sign_test(pool, EXPR_NONNEGATIVE, operand));
  }
  return result;
}
