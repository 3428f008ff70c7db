// Each sum is the difference of an antidifference at the two ends.
#include "sums/series.h"

#include "base/limits.h"
#include "expr/addrec.h"
#include "expr/rewrite.h"

// `top` is NULL if there is none.
typedef struct {
  Expr top;
  Int bottom;
} Fraction;

// A polynomial, by its differences at 0, times powers that grow by `ratio` in each iteration.
typedef struct {
  Expr polynomial, powers;
  ExprVec differences;
  Int ratio;
} Geometric;

static const Fraction NO_FRACTION = {NULL, {1, 0}};

static Expr at(const Series *series, Expr e, Expr k) {
  return expr_replace(series->pool, e, series->k, k);
}

static Fraction fraction_add(ExprPool *pool, Fraction a, Int factor, Fraction b) {
  Arena *arena = pool->arena;
  if (!a.top || !b.top)
    return NO_FRACTION;
  Int common = int_gcd(arena, a.bottom, b.bottom);
  Int a_scale = int_truncdiv(arena, b.bottom, common),
      b_scale = int_truncdiv(arena, a.bottom, common);
  Expr top = expr_add_scaled(pool, expr_scale(pool, a.top, a_scale),
                             int_mul(arena, factor, b_scale), b.top);
  return (Fraction){top, int_mul(arena, a.bottom, a_scale)};
}

static Fraction fraction_mul(ExprPool *pool, Fraction a, Fraction b) {
  if (!a.top || !b.top || expr_term_count(a.top) * expr_term_count(b.top) > MAX_EXPANDED_TERMS)
    return NO_FRACTION;
  return (Fraction){expr_mul(pool, a.top, b.top), int_mul(pool->arena, a.bottom, b.bottom)};
}

bool series_is_power(ExprPool *pool, Expr e, Expr k, int64_t *step) {
  Line line;
  if (e->kind != EXPR_POW || !expr_is_const(e->args[0]) || int_less(e->args[0]->value, int_of(2)) ||
      !expr_as_line(pool, e->args[1], k, &line) || !expr_is_const(line.step) ||
      int_less(int_of(MAX_WRITTEN_EXPONENT), int_abs(pool->arena, line.step->value)))
    return false;
  *step = int_to_int64(line.step->value);
  return *step != 0;
}

static bool as_geometric(const Series *series, Expr atom, Geometric *geometric) {
  ExprPool *pool = series->pool;
  *geometric = (Geometric){pool->one, pool->one, .ratio = INT_ONE};
  for (uint32_t i = 0; i < (atom->kind == EXPR_PRODUCT ? atom->count : 1); i++) {
    Expr factor = atom->kind == EXPR_PRODUCT ? atom->args[i] : atom;
    int64_t step;
    if (series_is_power(pool, factor, series->k, &step) && step > 0) {
      Int ratio = int_pow(pool->arena, factor->args[0]->value, (uint32_t)step);
      geometric->ratio = int_mul(pool->arena, geometric->ratio, ratio);
      geometric->powers = expr_mul(pool, geometric->powers, factor);
    } else {
      geometric->polynomial = expr_mul(pool, geometric->polynomial, factor);
    }
  }
  return addrec_operands(pool, geometric->polynomial, series->k, &geometric->differences);
}

// The sum of C(j, d) over j < k is C(k, d + 1).
static Expr polynomial_antidifference(ExprPool *pool, Expr k, const ExprVec *differences) {
  Expr result = pool->zero;
  for (uint32_t d = 0; d < differences->count; d++)
    result =
        expr_add(pool, result, expr_mul(pool, differences->at[d], expr_binomial(pool, k, d + 1)));
  return result;
}

// By summation by parts, the antidifference of p(k) * r^k is r^k times the sum over j of
// (-r)^j * (D^j p)(k) / (r - 1)^(j + 1).
static Fraction antidifference(const Series *series, Expr atom) {
  ExprPool *pool = series->pool;
  Arena *arena = pool->arena;
  Geometric term;
  if (!as_geometric(series, atom, &term))
    return NO_FRACTION;
  if (term.powers == pool->one)
    return (Fraction){polynomial_antidifference(pool, series->k, &term.differences), INT_ONE};
  Fraction result = {pool->zero, INT_ONE};
  for (uint32_t j = 0; j < term.differences.count; j++) {
    Expr difference =
        addrec_new(pool, series->k, term.differences.at + j, term.differences.count - j);
    Fraction part = {expr_mul(pool, difference, term.powers),
                     int_pow(arena, int_plus(arena, term.ratio, -1), j + 1)};
    result = fraction_add(pool, result, int_pow(arena, int_neg(arena, term.ratio), j), part);
  }
  return result;
}

static bool has_unknown_start(void *context, Expr e) {
  const Series *series = context;
  if (e->kind != EXPR_POW || !expr_mentions(series->pool, e, series->k))
    return false;
  Expr exponent = at(series, e->args[1], series->first);
  return !expr_is_const(exponent) || int_sign(exponent->value) < 0;
}

static Fraction expanded(const Series *series, Expr e);

// A quotient such as (3^k - 1) / 2, whose remainder never changes. The dividend follows a monic
// recurrence over the integers, so as many iterations as its order show that.
static Fraction expanded_quotient(const Series *series, Expr e) {
  ExprPool *pool = series->pool;
  Series from = *series;
  from.first = expr_is_const(series->first) ? series->first : pool->zero;
  Fraction dividend = expanded(series, e->args[0]);
  if (!dividend.top || expr_find(pool, e, series->k->leaf, has_unknown_start, &from))
    return NO_FRACTION;
  uint32_t order = 1;
  for (uint32_t i = 0; i < expr_term_count(dividend.top); i++) {
    Geometric term;
    if (!as_geometric(series, expr_term(dividend.top, i).atom, &term))
      return NO_FRACTION;
    order += term.differences.count;
  }
  Expr remainder = expr_mod(pool, e->args[0], e->args[1]),
       first = at(series, remainder, from.first);
  for (uint32_t t = 1; t < order; t++)
    if (at(series, remainder, expr_plus(pool, from.first, t)) != first)
      return NO_FRACTION;
  Fraction multiple = fraction_add(pool, dividend, int_of(-1), (Fraction){first, INT_ONE});
  return fraction_mul(pool, multiple, (Fraction){pool->one, e->args[1]->value});
}

static Fraction expanded_binomial(const Series *series, Expr e) {
  ExprPool *pool = series->pool;
  int64_t degree = int_to_int64(e->args[1]->value);
  Fraction x = expanded(series, e->args[0]), result = {pool->one, INT_ONE};
  if (degree > MAX_EXPANDED_DEGREE)
    return NO_FRACTION;
  for (int64_t i = 0; i < degree; i++) {
    result = fraction_mul(pool, result,
                          fraction_add(pool, x, int_of(-i), (Fraction){pool->one, INT_ONE}));
    result.bottom = int_mul(pool->arena, result.bottom, int_of(i + 1));
  }
  return result;
}

// `e` with the binomials and exact quotients of powers multiplied out.
static Fraction expanded(const Series *series, Expr e) {
  ExprPool *pool = series->pool;
  if (!expr_has_kind(e, EXPR_POW) || e->kind == EXPR_POW || !expr_mentions(pool, e, series->k))
    return (Fraction){e, INT_ONE};
  if (e->kind == EXPR_BINOMIAL)
    return expanded_binomial(series, e);
  if (expr_is_constant_quotient(e))
    return expanded_quotient(series, e);
  if (e->kind != EXPR_SUM && e->kind != EXPR_PRODUCT)
    return NO_FRACTION;
  Fraction result = {e->kind == EXPR_SUM ? expr_const(pool, e->value) : pool->one, INT_ONE};
  for (uint32_t i = 0; i < e->count && result.top; i++) {
    Fraction part = expanded(series, e->args[i]);
    result = e->kind == EXPR_SUM ? fraction_add(pool, result, e->coefficients[i], part)
                                 : fraction_mul(pool, result, part);
  }
  return result;
}

Expr series_sum(const Series *series, Expr f) {
  ExprPool *pool = series->pool;
  Fraction flat = expanded(series, f);
  if (!flat.top)
    return NULL;
  Fraction total = {expr_scale(pool, series->k, flat.top->value), INT_ONE};
  for (uint32_t i = 0; i < expr_term_count(flat.top); i++) {
    Term term = expr_term(flat.top, i);
    total = fraction_add(pool, total, term.coefficient, antidifference(series, term.atom));
    if (!total.top)
      return NULL;
  }
  Expr top =
      expr_sub(pool, at(series, total.top, series->end), at(series, total.top, series->first));
  return expr_floordiv(pool, top,
                       expr_const(pool, int_mul(pool->arena, total.bottom, flat.bottom)));
}

// It never leaves the summation, so no other loop can have its number.
Expr series_level(ExprPool *pool) {
  return expr_iteration(pool, UINT32_MAX);
}

// Let P(k, v) be an antidifference of f in k at the level v. The sum is P at the end less P at the
// start, plus, for each rise from v to v + 1, what the change of level takes from P there.
Expr series_sum_by_levels(const Series *series, Expr f, const Staircase *staircase) {
  ExprPool *pool = series->pool;
  Expr level = series_level(pool),
       height = expr_scale(pool, staircase->atom, int_of(staircase->sign));
  Expr flat =
      expr_replace(pool, f, staircase->atom, expr_scale(pool, level, int_of(staircase->sign)));
  ExprVec differences = {0};
  if (!addrec_operands(pool, flat, level, &differences) ||
      !addrec_operands(pool, flat, series->k, &differences))
    return NULL;
  Expr p = polynomial_antidifference(pool, series->k, &differences);
  Expr loss = at(series, expr_sub(pool, p, addrec_shifted(pool, p, level, 1)), staircase->rise);
  Series levels = {pool, level, at(series, height, series->first), at(series, height, series->end)};
  Expr losses = series_sum(&levels, loss);
  if (!losses)
    return NULL;
  if (staircase->run)
    p = at(series, p, expr_add(pool, addrec_shifted(pool, staircase->rise, level, -1), series->k));
  Expr along =
      expr_replace(pool, staircase->run ? at(series, p, staircase->run) : p, level, height);
  return expr_add(pool, losses,
                  expr_sub(pool, at(series, along, series->end), at(series, along, series->first)));
}

static Expr collected_in(ExprPool *pool, Expr e, Expr atom) {
  Expr level = series_level(pool);
  return expr_replace(pool, expr_replace(pool, e, atom, level), level, atom);
}

static bool is_binomial_of_quotient(void *context, Expr e) {
  (void)context;
  return e->kind == EXPR_BINOMIAL && expr_term(e->args[0], 0).atom->kind == EXPR_FLOORDIV;
}

Expr series_collected(ExprPool *pool, Expr e) {
  if (!expr_has_kind(e, EXPR_BINOMIAL) || e->size > MAX_TREE_SIZE)
    return e;
  Expr binomial = expr_find(pool, e, 1, is_binomial_of_quotient, NULL);
  if (binomial)
    e = collected_in(pool, e, expr_term(binomial->args[0], 0).atom);
  ExprVec leaves = {0};
  expr_collect_leaves(pool, e, &leaves);
  vec_each (leaf, &leaves) {
    if ((*leaf)->width > 1)
      e = collected_in(pool, collected_in(pool, e, expr_lift(pool, *leaf, SIGNED)),
                       expr_lift(pool, *leaf, UNSIGNED));
    else if (!(*leaf)->width && (*leaf)->kind == EXPR_SYMBOL)
      e = collected_in(pool, e, *leaf);
  }
  return e;
}
