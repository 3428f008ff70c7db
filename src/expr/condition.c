// Comparisons and their connectives. A comparison is of one sum with zero, whose coefficients have
// no common factor; negation is pushed down to the comparisons.
#include "base/limits.h"
#include "expr/node.h"

static Expr truth(ExprPool *pool, bool holds) {
  return holds ? pool->always : pool->never;
}

static Expr at_least(ExprPool *pool, Expr x, Int bound) {
  return expr_sign_test(pool, EXPR_NONNEGATIVE,
                        expr_linear(pool, INT_ONE, x, int_neg(pool->arena, bound)));
}

// `atom >= bound` as a test of the operand of a monotone function, or NULL.
static Expr inverted(ExprPool *pool, Expr atom, Int bound) {
  Arena *arena = pool->arena;
  bool is_positive = int_sign(bound) > 0;
  if (atom->kind == EXPR_ISQRT)
    return is_positive ? at_least(pool, atom->args[0], int_mul(arena, bound, bound)) : pool->always;
  if (atom->kind == EXPR_TRUNCDIV && expr_is_const(atom->args[1])) {
    Int c = atom->args[1]->value, multiple = int_mul(arena, bound, c);
    return at_least(pool, atom->args[0],
                    is_positive ? multiple : int_plus(arena, int_sub(arena, multiple, c), 1));
  }
  if (atom->kind != EXPR_ILOG && atom->kind != EXPR_POW)
    return NULL;
  Expr base = atom->args[atom->kind == EXPR_ILOG], x = atom->args[atom->kind == EXPR_POW];
  if (!expr_is_const(base) || int_less(base->value, int_of(2)))
    return NULL;
  if (atom->kind == EXPR_POW)
    return int_at_most(bound, INT_ONE)
               ? pool->always
               : at_least(pool, x,
                          int_of(int_log(arena, int_plus(arena, bound, -1), base->value) + 1));
  if (int_less(int_of(MAX_WRITTEN_EXPONENT), bound))
    return NULL;
  return is_positive ? at_least(pool, x, int_pow(arena, base->value, (uint32_t)int_to_int64(bound)))
                     : pool->always;
}

// The one term of `e` that is a quotient by a constant, if there is just one.
static bool find_sole_quotient(Expr e, Term *quotient) {
  uint32_t found = 0;
  for (uint32_t i = 0; expr_has_kind(e, EXPR_FLOORDIV) && i < expr_term_count(e); i++)
    if (expr_is_constant_quotient(expr_term(e, i).atom)) {
      *quotient = expr_term(e, i);
      found++;
    }
  return found == 1;
}

// A test of one selection, made in each of its arms where that is simpler; or NULL.
static Expr tested_in_arms(ExprPool *pool, ExprKind kind, Expr e) {
  Term term = expr_term(e, 0);
  Expr select = term.atom;
  if (expr_term_count(e) != 1 || select->kind != EXPR_SELECT)
    return NULL;
  Expr then = expr_linear(pool, term.coefficient, select->args[1], e->value);
  Expr otherwise = expr_linear(pool, term.coefficient, select->args[2], e->value);
  if (expr_has_kind(then, EXPR_SELECT) && expr_has_kind(otherwise, EXPR_SELECT))
    return NULL;
  then = expr_sign_test(pool, kind, then);
  otherwise = expr_sign_test(pool, kind, otherwise);
  bool is_simpler = then == otherwise || expr_is_const(then) || expr_is_const(otherwise);
  return is_simpler ? expr_select(pool, select->args[0], then, otherwise) : NULL;
}

// `e >= 0` as a simpler condition, or NULL. The coefficients of `e` have no common factor.
static Expr simpler_bound(ExprPool *pool, Expr e) {
  Arena *arena = pool->arena;
  Term term;
  if (find_sole_quotient(e, &term) && int_is(int_abs(arena, term.coefficient), 1)) {
    // floor(x / c) + r >= 0 just when x + c*r >= 0, and r - floor(x / c) >= 0 when x < c*(r + 1).
    Expr x = term.atom->args[0];
    Int c = term.atom->args[1]->value;
    Int slack = int_is(term.coefficient, 1) ? INT_ZERO : int_plus(arena, c, -1);
    Expr scaled = expr_linear(pool, c, expr_without(pool, e, term), slack);
    return expr_sign_test(pool, EXPR_NONNEGATIVE,
                          expr_add_scaled(pool, scaled, term.coefficient, x));
  }
  if (expr_term_count(e) == 1) {
    term = expr_term(e, 0);
    bool is_lower = int_is(term.coefficient, 1);
    Expr test = inverted(pool, term.atom,
                         is_lower ? int_neg(arena, e->value) : int_plus(arena, e->value, 1));
    if (test)
      return is_lower ? test : expr_not(pool, test);
  }
  return tested_in_arms(pool, EXPR_NONNEGATIVE, e);
}

static Expr nonnegative(ExprPool *pool, Expr e) {
  e = expr_divide_terms(pool, e, expr_content(pool, e));
  Expr simpler = expr_is_plain(e) ? NULL : simpler_bound(pool, e);
  return simpler ? simpler : node_unary(pool, EXPR_NONNEGATIVE, e);
}

static bool leads_negative(Expr e) {
  return int_sign(expr_term(e, expr_term_count(e) - 1).coefficient) < 0;
}

// `e == 0` as a simpler condition, or NULL. The last coefficient of `e` is positive.
static Expr simpler_zero_test(ExprPool *pool, Expr e) {
  Term term;
  if (find_sole_quotient(e, &term)) {
    Expr x = term.atom->args[0], c = term.atom->args[1];
    if (expr_term_count(e) == 1)
      return expr_and(pool, nonnegative(pool, e), nonnegative(pool, expr_neg(pool, e)));
    Expr remainder = expr_sub(pool, x, expr_mul(pool, c, term.atom));
    if (e == remainder || e == expr_neg(pool, remainder))
      return expr_sign_test(pool, EXPR_ZERO, expr_mod(pool, x, c));
  }
  Expr atom = expr_term(e, 0).atom;
  if (expr_term_count(e) == 1 && atom->kind == EXPR_TRUNCDIV && expr_is_const(atom->args[1]))
    return expr_and(pool, nonnegative(pool, e), nonnegative(pool, expr_neg(pool, e)));
  // What divides -x divides x.
  if (e->kind == EXPR_MOD && !expr_is_const(e->args[0]) && leads_negative(e->args[0]))
    return expr_sign_test(pool, EXPR_ZERO, expr_mod(pool, expr_neg(pool, e->args[0]), e->args[1]));
  return tested_in_arms(pool, EXPR_ZERO, e);
}

Expr expr_sign_test(ExprPool *pool, ExprKind kind, Expr e) {
  if (kind == EXPR_NONNEGATIVE)
    return expr_is_const(e) ? truth(pool, int_sign(e->value) >= 0) : nonnegative(pool, e);
  Int content = expr_content(pool, e);
  if (expr_is_const(e) || !int_divides(pool->arena, content, e->value))
    return truth(pool, (e == pool->zero) == (kind == EXPR_ZERO));
  e = expr_divide_terms(pool, e, leads_negative(e) ? int_neg(pool->arena, content) : content);
  Expr simpler = expr_is_plain(e) ? NULL : simpler_zero_test(pool, e);
  if (simpler)
    return kind == EXPR_ZERO ? simpler : expr_not(pool, simpler);
  return node_unary(pool, kind, e);
}

static Expr at_most_with_gap(ExprPool *pool, Expr x, Expr y, int64_t gap) {
  if (expr_is_const(x))
    return at_least(pool, y, int_plus(pool->arena, x->value, gap));
  if (expr_is_const(y))
    return nonnegative(pool,
                       expr_linear(pool, int_of(-1), x, int_plus(pool->arena, y->value, -gap)));
  SumBuilder sum;
  sum_start(&sum, pool, int_of(-gap));
  sum_add(&sum, INT_ONE, y);
  sum_add(&sum, int_of(-1), x);
  return expr_sign_test(pool, EXPR_NONNEGATIVE, sum_finish(&sum));
}

Expr expr_le(ExprPool *pool, Expr x, Expr y) {
  return at_most_with_gap(pool, x, y, 0);
}

Expr expr_lt(ExprPool *pool, Expr x, Expr y) {
  return at_most_with_gap(pool, x, y, 1);
}

Expr expr_eq(ExprPool *pool, Expr x, Expr y) {
  return expr_sign_test(pool, EXPR_ZERO, expr_sub(pool, x, y));
}

Expr expr_ne(ExprPool *pool, Expr x, Expr y) {
  return expr_sign_test(pool, EXPR_NONZERO, expr_sub(pool, x, y));
}

Expr expr_within(ExprPool *pool, Expr x, Interval range) {
  Expr above = int_is_finite(range.low) ? at_least(pool, x, range.low) : pool->always;
  if (!int_is_finite(range.high))
    return above;
  return expr_and(pool, above, expr_le(pool, x, expr_const(pool, range.high)));
}

static Expr negation(ExprPool *pool, Expr condition) {
  switch (condition->kind) {
  case EXPR_CONST:
    return truth(pool, condition == pool->never);
  case EXPR_NONNEGATIVE: {
    Expr opposite = expr_linear(pool, int_of(-1), condition->args[0], int_of(-1));
    return node_unary(pool, EXPR_NONNEGATIVE, opposite);
  }
  case EXPR_ZERO:
    return node_unary(pool, EXPR_NONZERO, condition->args[0]);
  case EXPR_NONZERO:
    return node_unary(pool, EXPR_ZERO, condition->args[0]);
  default:
    break;
  }
  ExprKind dual = condition->kind == EXPR_ALL ? EXPR_ANY : EXPR_ALL;
  Expr result = truth(pool, dual == EXPR_ALL);
  for (uint32_t i = 0; i < condition->count; i++)
    result = expr_connect(pool, dual, result, expr_not(pool, condition->args[i]));
  return result;
}

Expr expr_not(ExprPool *pool, Expr condition) {
  condition = as_condition(pool, condition);
  if (condition->mirror)
    return condition->mirror;
  Expr opposite = expr_mutable(condition)->mirror = negation(pool, condition);
  if (expr_is_comparison(condition))
    expr_mutable(opposite)->mirror = condition;
  return opposite;
}

// `x >= 0` and a comparison of y, as one comparison; or NULL.
static Expr bound_and_comparison(ExprPool *pool, Expr bound, Expr other) {
  Arena *arena = pool->arena;
  Expr x = bound->args[0], y = other->args[0];
  bool is_parallel = differ_by_constant(pool, x, 1, y);
  if (!is_parallel && !differ_by_constant(pool, x, -1, y))
    return NULL;
  // The sign of x where y is 0.
  int sign = int_compare(x->value, is_parallel ? y->value : int_neg(arena, y->value));
  if (other->kind == EXPR_ZERO)
    return sign >= 0 ? other : pool->never;
  if (other->kind == EXPR_NONZERO)
    return sign < 0 ? bound : sign == 0 ? expr_lt(pool, pool->zero, x) : NULL;
  if (is_parallel)
    return sign >= 0 ? other : bound;
  if (sign == 0 && !expr_has_kind(x, EXPR_FLOORDIV))
    return expr_sign_test(pool, EXPR_ZERO, x);
  return sign < 0 ? pool->never : NULL;
}

// `a && b` as one comparison, or NULL.
static Expr conjoined(ExprPool *pool, Expr a, Expr b) {
  if (a->kind == EXPR_NONNEGATIVE || b->kind == EXPR_NONNEGATIVE)
    return a->kind == EXPR_NONNEGATIVE ? bound_and_comparison(pool, a, b)
                                       : bound_and_comparison(pool, b, a);
  if ((a->kind != EXPR_ZERO && b->kind != EXPR_ZERO) ||
      !differ_by_constant(pool, a->args[0], 1, b->args[0]))
    return NULL;
  if (a->kind == b->kind || a->args[0] == b->args[0])
    return pool->never;
  return a->kind == EXPR_ZERO ? a : b;
}

static bool has_operand(Expr connective, Expr operand) {
  for (uint32_t i = 0; i < connective->count; i++)
    if (connective->args[i] == operand)
      return true;
  return false;
}

// Two operands of a connective as one, or NULL.
static Expr merged(ExprPool *pool, ExprKind kind, Expr a, Expr b) {
  if (a == b)
    return a;
  if (!expr_is_comparison(a) || !expr_is_comparison(b)) // a && (a || b) is a
    return has_operand(b, a) ? a : has_operand(a, b) ? b : NULL;
  if (a->leaf != b->leaf)
    return NULL;
  if (kind == EXPR_ALL)
    return conjoined(pool, a, b);
  Expr neither = conjoined(pool, expr_not(pool, a), expr_not(pool, b));
  return neither ? expr_not(pool, neither) : NULL;
}

// Returns false if the operand decides the connective.
static bool add_operand(ExprPool *pool, ExprKind kind, Operands *operands, Expr e) {
  if (expr_is_const(e))
    return e == truth(pool, kind == EXPR_ALL);
  if (e->kind == kind) {
    for (uint32_t i = 0; i < e->count; i++)
      if (!add_operand(pool, kind, operands, e->args[i]))
        return false;
    return true;
  }
  for (uint32_t i = 0; i < operands->list.count; i++) {
    Expr one = merged(pool, kind, operands->list.at[i], e);
    if (one) {
      operands_remove(operands, i);
      return add_operand(pool, kind, operands, one);
    }
  }
  operands_insert(pool, operands, e);
  return true;
}

Expr expr_connect(ExprPool *pool, ExprKind kind, Expr a, Expr b) {
  Expr neutral = truth(pool, kind == EXPR_ALL);
  a = as_condition(pool, a);
  b = as_condition(pool, b);
  if (a == neutral || b == neutral)
    return a == neutral ? b : a;
  Operands operands;
  operands_start(&operands);
  for (uint32_t i = 0; a->kind == kind && i < a->count; i++)
    vec_push(pool->arena, &operands.list, a->args[i]);
  if ((a->kind != kind && !add_operand(pool, kind, &operands, a)) ||
      !add_operand(pool, kind, &operands, b))
    return truth(pool, kind != EXPR_ALL);
  if (operands.list.count < 2)
    return operands.list.count ? operands.list.at[0] : neutral;
  return node_new(pool, kind, operands.list.at, operands.list.count);
}

Expr expr_and(ExprPool *pool, Expr a, Expr b) {
  return expr_connect(pool, EXPR_ALL, a, b);
}

Expr expr_or(ExprPool *pool, Expr a, Expr b) {
  return expr_connect(pool, EXPR_ANY, a, b);
}
