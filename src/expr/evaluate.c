// The value of a node, given those of its leaves.
#include "base/limits.h"
#include "expr/node.h"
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

static bool evaluate_modulo(Evaluator *evaluator, Expr e, Int modulus, Int *result);

static bool power_modulo(Evaluator *evaluator, Expr e, Int modulus, Int *result) {
  Int base, exponent;
  if (!evaluate_modulo(evaluator, e->args[0], modulus, &base) ||
      !evaluate(evaluator, e->args[1], &exponent))
    return false;
  exponent = int_max(exponent, INT_ZERO);
  if (int_bit_length(exponent) > MAX_CHEAP_BITS)
    return expr_apply(evaluator->arena, EXPR_POW, base, exponent, result);
  *result = int_pow_mod(evaluator->arena, base, exponent, modulus);
  return true;
}

static bool polynomial_modulo(Evaluator *evaluator, Expr e, Int modulus, Int *result) {
  Arena *arena = evaluator->arena;
  *result = e->kind == EXPR_SUM ? e->value : INT_ONE;
  for (uint32_t i = 0; i < e->count; i++) {
    Int operand;
    if (!evaluate_modulo(evaluator, e->args[i], modulus, &operand))
      return false;
    *result = e->kind == EXPR_SUM ? int_add_product(arena, *result, e->coefficients[i], operand)
                                  : int_mul(arena, *result, operand);
  }
  return true;
}

// Some number that is congruent to `e`. A power is computed modulo that, however large it is
// itself.
static bool evaluate_modulo(Evaluator *evaluator, Expr e, Int modulus, Int *result) {
  Arena *arena = evaluator->arena;
  if (!expr_has_kind(e, EXPR_POW) || e->size > MAX_TREE_SIZE ||
      int_bit_length(modulus) > MAX_CHEAP_BITS)
    return evaluate(evaluator, e, result);
  if (e->kind == EXPR_POW)
    return power_modulo(evaluator, e, modulus, result);
  if (e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT)
    return polynomial_modulo(evaluator, e, modulus, result);
  if (!expr_is_constant_quotient(e))
    return evaluate(evaluator, e, result);
  // Adding c*m to x adds m to floor(x / c).
  Int divisor = e->args[1]->value;
  return evaluate_modulo(evaluator, e->args[0], int_mul(arena, divisor, modulus), result) &&
         expr_apply(arena, EXPR_FLOORDIV, *result, divisor, result);
}

// Of a truncation or a remainder.
static bool evaluate_wrap(Evaluator *evaluator, Expr e, Int *result) {
  Arena *arena = evaluator->arena;
  Int modulus = int_pow2(arena, e->width);
  if (e->kind == EXPR_MOD && !evaluate(evaluator, e->args[1], &modulus))
    return false;
  bool is_known = int_sign(modulus)
                      ? evaluate_modulo(evaluator, e->args[0], int_abs(arena, modulus), result)
                      : evaluate(evaluator, e->args[0], result);
  return is_known && expr_apply(arena, EXPR_MOD, *result, modulus, result);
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
  if (e->kind == EXPR_TRUNC || e->kind == EXPR_MOD)
    return evaluate_wrap(evaluator, e, result);
  if (!evaluate_operands(evaluator, e, result))
    return false;
  if (e->kind == EXPR_SEXT)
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

bool expr_constant_modulo(Arena *arena, Expr e, Int modulus, Int *result) {
  return !e->leaf && evaluate_modulo(&(Evaluator){.arena = arena}, e, modulus, result);
}
