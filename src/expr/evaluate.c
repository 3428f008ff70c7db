// The value of a node, given those of its leaves.
#include "expr/rewrite.h"

enum { SMALL_TREE = 48 }; // cheaper to evaluate again than to remember

typedef struct {
  Arena *arena;
  LeafValue *lookup;
  void *context;
  Map memo;
} Evaluator;

typedef struct {
  bool is_known;
  Int value;
} Outcome;

static bool evaluate(Evaluator *evaluator, Expr e, Int *result);

// One operand that decides a connective is enough, whatever is known of the others.
static bool evaluate_connective(Evaluator *evaluator, Expr e, Int *result) {
  int64_t decisive = e->kind == EXPR_ANY;
  bool all_known = true;
  for (uint32_t i = 0; i < e->count; i++) {
    if (!evaluate(evaluator, e->args[i], result))
      all_known = false;
    else if (int_is(*result, decisive))
      return true;
  }
  return all_known;
}

static bool evaluate_operands(Evaluator *evaluator, Expr e, Int *result) {
  Arena *arena = evaluator->arena;
  *result = e->value;
  for (uint32_t i = 0; i < e->count; i++) {
    Int operand;
    if (!evaluate(evaluator, e->args[i], &operand))
      return false;
    if (e->kind == EXPR_SUM)
      *result = int_add(arena, *result, int_mul(arena, e->coefficients[i], operand));
    else if (i == 0)
      *result = operand;
    else if (!expr_apply(arena, e->kind, *result, operand, result))
      return false;
  }
  return true;
}

static bool compute(Evaluator *evaluator, Expr e, Int *result) {
  Arena *arena = evaluator->arena;
  if (expr_is_leaf(e)) {
    if (!evaluator->lookup(evaluator->context, e, result))
      return false;
    *result = e->width ? int_wrap(arena, *result, e->width, UNSIGNED) : *result;
    return true;
  }
  if (e->kind == EXPR_SELECT)
    return evaluate(evaluator, e->args[0], result) &&
           evaluate(evaluator, e->args[int_is(*result, 0) ? 2 : 1], result);
  if (e->kind == EXPR_ALL || e->kind == EXPR_ANY)
    return evaluate_connective(evaluator, e, result);
  if (!evaluate_operands(evaluator, e, result))
    return false;
  if (e->kind == EXPR_TRUNC)
    *result = int_wrap(arena, *result, e->width, UNSIGNED);
  else if (e->kind == EXPR_SEXT)
    *result = int_wrap(arena, *result, e->args[0]->width, SIGNED);
  else if (e->kind == EXPR_NONNEGATIVE)
    *result = int_of(int_sign(*result) >= 0);
  else if (expr_is_comparison(e))
    *result = int_of(int_is(*result, 0) == (e->kind == EXPR_ZERO));
  else if (e->count == 1 && e->kind != EXPR_ZEXT && e->kind != EXPR_SUM)
    return expr_apply(arena, e->kind, *result, INT_ZERO, result);
  return true;
}

static bool evaluate(Evaluator *evaluator, Expr e, Int *result) {
  if (e->size <= SMALL_TREE)
    return compute(evaluator, e, result);
  Outcome *outcome = map_get(&evaluator->memo, e->id);
  if (!outcome) {
    outcome = arena_new(evaluator->arena, Outcome);
    outcome->is_known = compute(evaluator, e, &outcome->value);
    *map_slot(evaluator->arena, &evaluator->memo, e->id) = outcome;
  }
  *result = outcome->value;
  return outcome->is_known;
}

bool expr_evaluate(Arena *arena, Expr e, LeafValue *lookup, void *context, Int *result) {
  return evaluate(&(Evaluator){arena, lookup, .context = context}, e, result);
}
