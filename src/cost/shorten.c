#include "cost/shorten.h"

#include "base/limits.h"
#include "cost/basis.h"
#include "cost/estimate.h"
#include "cost/system.h"
#include "expr/rewrite.h"

enum { SHORT_SIZE = 18, FEW_MONOMIALS = 3 };

// Each function here returns a polynomial whose coefficients and atoms are never negative, and
// which is at least max(0, e).
static Expr relaxed(Facts *facts, Expr e);

static bool is_natural(Facts *facts, Expr e) {
  return int_sign(facts_range(facts, e).low) >= 0;
}

// A ceiling is a negated floor. It stays within the maximum, so that no coefficient is negative.
static Expr clamped(Facts *facts, Expr e) {
  Expr whole = positive_part(facts_pool(facts), e), simple = facts_simplify(facts, whole);
  for (uint32_t i = 0; i < expr_term_count(simple); i++)
    if (int_sign(expr_term(simple, i).coefficient) < 0)
      return whole;
  return simple;
}

// A difference stays whole, since it may be far less than its terms.
static Expr of_linear(Facts *facts, Expr e) {
  ExprPool *pool = facts_pool(facts);
  Expr sum = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (int_sign(term.coefficient) != int_sign(expr_term(e, 0).coefficient)) {
      Int content = expr_content(pool, e);
      return expr_scale(pool, clamped(facts, expr_divide_terms(pool, e, content)), content);
    }
    Expr unit = expr_scale(pool, term.atom, int_of(int_sign(term.coefficient)));
    sum = expr_add_scaled(pool, sum, int_abs(pool->arena, term.coefficient), clamped(facts, unit));
  }
  return sum;
}

// Each coefficient is the greater of the two.
static Expr envelope(ExprPool *pool, Expr a, Expr b) {
  Arena *arena = pool->arena;
  Expr result =
      expr_linear(pool, INT_ONE, a, int_max(INT_ZERO, int_sub(arena, b->value, a->value)));
  for (uint32_t i = 0; i < expr_term_count(b); i++) {
    Term term = expr_term(b, i);
    Int lack = int_sub(arena, term.coefficient, expr_coefficient(a, term.atom));
    result = expr_add_scaled(pool, result, int_max(lack, INT_ZERO), term.atom);
  }
  return result;
}

static Expr magnitude(Facts *facts, Expr e) {
  ExprPool *pool = facts_pool(facts);
  Expr above = relaxed(facts, e);
  return is_natural(facts, e) ? above : envelope(pool, above, relaxed(facts, expr_neg(pool, e)));
}

// Each coefficient is rounded up.
static Expr divided(ExprPool *pool, Expr polynomial, Int divisor) {
  Expr result = expr_const(pool, int_ceildiv(pool->arena, polynomial->value, divisor));
  for (uint32_t i = 0; i < expr_term_count(polynomial); i++) {
    Term term = expr_term(polynomial, i);
    result = expr_add_scaled(pool, result, int_ceildiv(pool->arena, term.coefficient, divisor),
                             term.atom);
  }
  return result;
}

static Expr of_choice(Facts *facts, Int factor, Expr choice) {
  ExprPool *pool = facts_pool(facts);
  bool takes_any = choice->kind == (int_sign(factor) > 0 ? EXPR_MIN : EXPR_MAX);
  Expr result = NULL;
  for (uint32_t i = choice->kind == EXPR_SELECT; i < choice->count; i++) {
    Expr arm = relaxed(facts, expr_scale(pool, choice->args[i], factor));
    if (takes_any)
      result = is_telling(arm->value) || !result ? lower_order(arm, result) : result;
    else
      result = result ? envelope(pool, result, arm) : arm;
  }
  return result;
}

// log(c * x + d) is at most log(x) + log(c + |d|) + 1, also where x is not positive.
static Expr of_logarithm(Facts *facts, Expr log) {
  ExprPool *pool = facts_pool(facts);
  Expr x = relaxed(facts, log->args[0]), two = expr_int(pool, 2);
  if (expr_term_count(x) != 1)
    return expr_binary(pool, EXPR_ILOG, log->args[0], two);
  Term term = expr_term(x, 0);
  bool is_clamp =
      term.atom->kind == EXPR_MAX && term.atom->count == 2 && term.atom->args[0] == pool->zero;
  Int factor = int_add(pool->arena, term.coefficient, x->value);
  return expr_plus(pool,
                   expr_binary(pool, EXPR_ILOG, is_clamp ? term.atom->args[1] : term.atom, two),
                   int_bit_length(int_plus(pool->arena, factor, -1)));
}

static Expr of_product(Facts *facts, const Expr *factors, uint32_t stride, int64_t count) {
  Expr result = facts_pool(facts)->one;
  for (int64_t i = 0; i < count; i++)
    result = expr_mul(facts_pool(facts), result, magnitude(facts, factors[i * stride]));
  return result;
}

static Expr of_atom(Facts *facts, int sign, Expr atom) {
  ExprPool *pool = facts_pool(facts);
  if (atom->kind == EXPR_PRODUCT)
    return of_product(facts, atom->args, 1, atom->count);
  if (atom->kind == EXPR_BINOMIAL) // |C(x, d)| <= |x|^d
    return of_product(facts, atom->args, 0, int_to_int64(atom->args[1]->value));
  if (atom->kind == EXPR_ILOG)
    return of_logarithm(facts, atom);
  if (atom->kind == EXPR_POW && expr_is(atom->args[0], 2) && atom->args[1]->kind == EXPR_ILOG)
    return envelope(pool, pool->one, relaxed(facts, atom->args[1]->args[0]));
  return clamped(facts, expr_scale(pool, atom, int_of(sign)));
}

// The coefficient goes into a choice or a quotient, so that 4 * (x / 4) is x and not 4 * x.
static Expr of_term(Facts *facts, Term term) {
  ExprPool *pool = facts_pool(facts);
  Expr atom = term.atom;
  if (int_sign(term.coefficient) < 0 && is_natural(facts, atom))
    return pool->zero;
  if (atom->kind == EXPR_SELECT || expr_is_extremum(atom))
    return of_choice(facts, term.coefficient, atom);
  bool is_quotient = atom->kind == EXPR_FLOORDIV || atom->kind == EXPR_TRUNCDIV;
  if (is_quotient && expr_is_const(atom->args[1]) && is_natural(facts, atom->args[1])) {
    Int divisor = atom->args[1]->value;
    // Rounding down costs a negative multiple up to its coefficient.
    Int slack = atom->kind == EXPR_FLOORDIV && int_sign(term.coefficient) < 0
                    ? int_neg(pool->arena, term.coefficient)
                    : INT_ZERO;
    Expr whole = relaxed(facts, expr_scale(pool, atom->args[0], term.coefficient));
    return expr_linear(pool, INT_ONE, divided(pool, whole, divisor), slack);
  }
  return expr_scale(pool, of_atom(facts, int_sign(term.coefficient), atom),
                    int_abs(pool->arena, term.coefficient));
}

static Expr relaxed(Facts *facts, Expr e) {
  ExprPool *pool = facts_pool(facts);
  SumBuilder linear, sum;
  sum_start(&linear, pool, INT_ZERO);
  sum_start(&sum, pool, int_max(expr_constant_term(e), INT_ZERO));
  for (uint32_t i = 0; i < expr_term_count(e); i++) {
    Term term = expr_term(e, i);
    if (is_variable(term.atom))
      sum_add(&linear, term.coefficient, term.atom);
    else
      sum_add(&sum, INT_ONE, of_term(facts, term));
  }
  sum_add(&sum, INT_ONE, of_linear(facts, sum_finish(&linear)));
  return sum_finish(&sum);
}

// ---- Choices ----

// x + max(-x, y - x) is max(0, y).
static Expr push_into_choice(Rewriter *rewriter, Expr e) {
  ExprPool *pool = rewriter->pool;
  Expr sum = e->kind == EXPR_SUM ? rewrite_operands(rewriter, e) : NULL;
  Term choice = {0};
  for (uint32_t i = 0; sum && i < expr_term_count(sum); i++) {
    Term term = expr_term(sum, i);
    if (!is_variable(term.atom) && (choice.atom || !expr_is_extremum(term.atom)))
      return sum;
    choice = is_variable(term.atom) ? choice : term;
  }
  if (!choice.atom || expr_term_count(sum) == 1)
    return sum;
  bool is_max = (choice.atom->kind == EXPR_MAX) == (int_sign(choice.coefficient) > 0);
  Expr rest = expr_without(pool, sum, choice), result = NULL;
  for (uint32_t i = 0; i < choice.atom->count; i++) {
    Expr arm = expr_add_scaled(pool, rest, choice.coefficient, choice.atom->args[i]);
    result = result ? expr_extremum(pool, is_max ? EXPR_MAX : EXPR_MIN, result, arm) : arm;
  }
  return result->size < sum->size ? result : sum;
}

Expr with_whole_choices(ExprPool *pool, Expr e) {
  return expr_has_kind(e, EXPR_MIN) || expr_has_kind(e, EXPR_MAX)
             ? rewrite(&(Rewriter){pool, push_into_choice, .first_leaf = 1}, e)
             : e;
}

// ---- Dropping lesser terms ----

static uint32_t multiplicity(Expr monomial, Expr factor) {
  uint32_t count = monomial == factor;
  for (uint32_t i = 0; monomial->kind == EXPR_PRODUCT && i < monomial->count; i++)
    count += monomial->args[i] == factor;
  return count;
}

// A size may be 0, so n is at most n^2, but not at most n * m.
static bool is_absorbed_by(Expr lesser, Expr greater) {
  if (greater->kind != EXPR_PRODUCT || greater == lesser)
    return false;
  uint32_t count = lesser->kind == EXPR_PRODUCT ? lesser->count : 1;
  for (uint32_t i = 0; i < count; i++) {
    Expr factor = count > 1 ? lesser->args[i] : lesser;
    if (multiplicity(lesser, factor) > multiplicity(greater, factor))
      return false;
  }
  for (uint32_t i = 0; i < greater->count; i++)
    if (!multiplicity(lesser, greater->args[i]))
      return false;
  return true;
}

// With one term moved into the coefficient of another; or NULL.
static Expr with_one_absorbed(ExprPool *pool, Expr polynomial) {
  for (uint32_t i = 0; i < expr_term_count(polynomial); i++)
    for (uint32_t j = 0; j < expr_term_count(polynomial); j++) {
      Term lesser = expr_term(polynomial, i), greater = expr_term(polynomial, j);
      if (is_absorbed_by(lesser.atom, greater.atom))
        return expr_add_scaled(pool, expr_without(pool, polynomial, lesser), lesser.coefficient,
                               greater.atom);
    }
  return NULL;
}

Expr as_polynomial(ExprPool *pool, Expr e) {
  return relaxed(bare_facts(pool), e);
}

Expr shortened(ExprPool *pool, Expr bound) {
  if (bound->size <= SHORT_SIZE)
    return bound;
  Expr result = as_polynomial(pool, bound);
  if (expr_term_count(result) > MAX_BOUND_SIZE) // it would stay too long, and pairs take long
    return bound;
  for (Expr fewer;
       expr_term_count(result) > FEW_MONOMIALS && (fewer = with_one_absorbed(pool, result));)
    result = fewer;
  return result->size < bound->size ? result : bound;
}

// ---- Names that fall ----

typedef struct {
  Arena *arena;
  Update flips;
} Falling;

// Notes the signed names of a sum that subtracts all its terms.
static bool note_falling(void *context, Expr e) {
  Falling *falling = context;
  if (e->kind != EXPR_SUM)
    return false;
  for (uint32_t i = 0; i < e->count; i++)
    if (int_sign(e->coefficients[i]) > 0)
      return false;
  for (uint32_t i = 0; i < e->count; i++)
    if (e->args[i]->kind == EXPR_SEXT && is_variable(e->args[i]) &&
        !assignment_to(&falling->flips, e->args[i]))
      vec_push(falling->arena, &falling->flips, (Assignment){.variable = e->args[i]});
  return false;
}

Expr with_falling_names(ExprPool *pool, Expr bound) {
  Falling falling = {.arena = pool->arena};
  expr_find(pool, bound, 1, note_falling, &falling);
  Expr sum = bound;
  vec_each (flip, &falling.flips) {
    flip->value = expr_neg(pool, flip->variable);
    sum = expr_add(pool, sum, expr_replace(pool, bound, flip->variable, flip->value));
  }
  return falling.flips.count > 1 ? expr_add(pool, sum, updated(pool, &falling.flips, bound)) : sum;
}
