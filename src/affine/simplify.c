// Goes up the DAG, and keeps at each node the cheapest of several equal expressions.
//
// Most of them come from one round trip. Written with canonical quotients alone, digits of one
// number cancel whatever their spelling. Remainders are then brought back wherever they are
// cheaper.
#include "affine/simplify.h"

#include "affine/divide.h"
#include "affine/form.h"
#include "base/limits.h"
#include "expr/factor.h"
#include "expr/rewrite.h"

enum { BASE_STEPS = 32000, STEPS_PER_NODE = 1000, STEPS_PER_TRIED_TERM = 32 };

typedef struct {
  Facts *facts;
  ExprPool *pool;
  Map costs;
  Rewriter improver, expander, folder;
  uint32_t restarts;
} Simplifier;

static bool is_division(Expr e) {
  return e->kind == EXPR_FLOORDIV || e->kind == EXPR_MOD;
}

static bool has_division(Expr e) {
  return expr_has_kind(e, EXPR_FLOORDIV) || expr_has_kind(e, EXPR_MOD);
}

// As for forms: an addition costs 1 and a product 2.
static uint64_t own_cost(Expr e) {
  if (is_division(e) || e->kind == EXPR_TRUNCDIV)
    return DIVISION_COST;
  if (e->kind != EXPR_SUM)
    return e->count > 1 ? 2 * (e->count - 1) : 1;
  uint64_t cost = e->count - int_is(e->value, 0) + !expr_has_positive_term(e);
  for (uint32_t i = 0; i < e->count; i++)
    cost += int_is(e->coefficients[i], 1) || int_is(e->coefficients[i], -1) ? 0 : 2;
  return cost;
}

static uint64_t cost_of(Simplifier *s, Expr e) {
  if (!e->count)
    return 0;
  const uint64_t *known = map_get(&s->costs, e->id);
  if (known)
    return *known;
  uint64_t cost = own_cost(e);
  for (uint32_t i = 0; i < e->count; i++)
    cost += cost_of(s, e->args[i]);
  cost = cost < UINT32_MAX ? cost : UINT32_MAX;
  *map_slot(s->pool->arena, &s->costs, e->id) = arena_copy(s->pool->arena, &cost, sizeof cost);
  return cost;
}

// `e` unless `other` is there and costs less.
static Expr cheaper(Simplifier *s, Expr e, Expr other) {
  return other && cost_of(s, other) < cost_of(s, e) ? other : e;
}

static bool may_search(Simplifier *s, Expr e) {
  budget_spend(&s->pool->budget, (uint64_t)STEPS_PER_TRIED_TERM * expr_term_count(e));
  return !budget_exceeds(&s->pool->budget, e->size, MAX_TREE_SIZE) &&
         !budget_is_spent(&s->pool->budget);
}

// Rewrites what a rule has made of `e`, since more may apply to that.
static Expr restarted(Rewriter *rewriter, Expr e, Expr made) {
  Simplifier *s = rewriter->context;
  if (!made || made == e || s->restarts >= MAX_AFFINE_RESTARTS || !may_search(s, made))
    return made ? made : e;
  s->restarts++;
  made = rewrite(rewriter, made);
  s->restarts--;
  return made;
}

// ---- Out: quotients alone ----

static Expr expand(Rewriter *rewriter, Expr e) {
  Simplifier *s = rewriter->context;
  ExprPool *pool = s->pool;
  if (!has_division(e) || !may_search(s, e))
    return e;
  Expr made = rewrite_operands(rewriter, e);
  if (!is_division(e))
    return made;
  if (e->kind == EXPR_MOD) {
    Expr x = e->args[0], divisor = e->args[1];
    made = expr_sub(pool, x, expr_mul(pool, divisor, expr_floordiv(pool, x, divisor)));
  } else if (made == e) {
    made = division_reduced(s->facts, e);
    made = made ? made : quotient_canonical(s->facts, e);
  }
  return restarted(rewriter, e, made);
}

// ---- And back: remainders where they pay ----

// k*floor(x / (a*g)) = k/g * (u - u mod g), where u = floor(x / a). NULL unless g divides k and c.
static Expr with_remainder(Simplifier *s, Expr sum, Term term, Int g) {
  ExprPool *pool = s->pool;
  Arena *arena = pool->arena;
  Expr divisor = term.atom->args[1];
  if (int_at_most(g, INT_ONE) ||
      !int_divides(arena, g, int_gcd(arena, term.coefficient, divisor->value)))
    return NULL;
  Expr u = expr_floordiv(pool, term.atom->args[0], expr_divide_terms(pool, divisor, g));
  Expr remainder = facts_simplify(s->facts, expr_mod(pool, u, expr_const(pool, g)));
  Int factor = int_floordiv(arena, term.coefficient, g);
  Expr rest =
      expr_add_scaled(pool, expr_without(pool, sum, term), int_neg(arena, factor), remainder);
  return cheaper(s, expr_add_scaled(pool, rest, factor, u),
                 expr_add_scaled(pool, rest, factor, rewrite(&s->expander, u)));
}

// k*floor(x / c) + k*j*t = k*floor((x + c*j*t) / c), which pays if x has the atom t already.
static Expr with_term_absorbed(Simplifier *s, Expr sum, Term term, Term other) {
  ExprPool *pool = s->pool;
  Arena *arena = pool->arena;
  Expr x = term.atom->args[0], divisor = term.atom->args[1];
  if (!int_sign(expr_coefficient(x, other.atom)) ||
      !int_divides(arena, term.coefficient, other.coefficient))
    return NULL;
  Int multiple = int_floordiv(arena, other.coefficient, term.coefficient);
  x = expr_add_scaled(pool, x, int_mul(arena, multiple, divisor->value), other.atom);
  return expr_add_scaled(pool, expr_without(pool, expr_without(pool, sum, term), other),
                         term.coefficient, expr_floordiv(pool, x, divisor));
}

static Expr constant_quotient_folded(Simplifier *s, Expr sum, Term term) {
  Arena *arena = s->pool->arena;
  Int c = term.atom->args[1]->value;
  Expr best = cheaper(s, sum, with_remainder(s, sum, term, int_gcd(arena, term.coefficient, c)));
  best = cheaper(s, best,
                 expr_add_scaled(s->pool, expr_without(s->pool, sum, term), term.coefficient,
                                 quotient_mirrored(s->pool, term.atom)));
  for (uint32_t i = 0; i < expr_term_count(sum); i++) {
    Term other = expr_term(sum, i);
    best = cheaper(s, best, with_term_absorbed(s, sum, term, other));
    if (expr_is_constant_quotient(other.atom))
      best =
          cheaper(s, best,
                  with_remainder(s, sum, term, int_floordiv(arena, c, other.atom->args[1]->value)));
  }
  return best;
}

// w*d*floor(x / d) = w*(x - x mod d)
static Expr symbolic_quotient_folded(Simplifier *s, Expr sum, Expr quotient) {
  ExprPool *pool = s->pool;
  Expr x = quotient->args[0], divisor = quotient->args[1];
  Expr factor = expr_collect(pool, sum, quotient).quotient;
  Expr whole = expr_whole_part(pool, factor, divisor);
  Expr zero = expr_sub(pool, expr_sub(pool, x, expr_mul(pool, divisor, quotient)),
                       expr_mod(pool, x, divisor));
  return expr_add(pool, sum, expr_mul(pool, whole, zero));
}

// The cheapest expression that one step makes of a sum.
static Expr folded_once(Simplifier *s, Expr sum) {
  Expr best = sum;
  for (uint32_t i = 0; i < expr_term_count(sum); i++) {
    Term term = expr_term(sum, i);
    if (expr_is_constant_quotient(term.atom))
      best = cheaper(s, best, constant_quotient_folded(s, sum, term));
    for (uint32_t j = 0; term.atom->kind == EXPR_PRODUCT && j < term.atom->count; j++) {
      Expr factor = term.atom->args[j];
      if (factor->kind == EXPR_FLOORDIV && !expr_is_const(factor->args[1]))
        best = cheaper(s, best, symbolic_quotient_folded(s, sum, factor));
    }
  }
  return best;
}

// From the top down, since a dividend must still be spelled as it is in the sum around it.
static Expr fold(Rewriter *rewriter, Expr e) {
  Simplifier *s = rewriter->context;
  if (!has_division(e))
    return e;
  for (Expr folded; !e->width && may_search(s, e) && (folded = folded_once(s, e)) != e;)
    e = folded;
  return budget_is_spent(&s->pool->budget) ? e : rewrite_operands(rewriter, e);
}

// ---- The search ----

// `e` with `part` of it taken on the round trip.
static Expr recombined(Simplifier *s, Expr e, Expr part) {
  Expr folded = rewrite(&s->folder, rewrite(&s->expander, part));
  return expr_add(s->pool, expr_sub(s->pool, e, part), folded);
}

// Two digits may combine even though the round trip of the whole sum loses more than that gains.
static Expr best_recombined(Simplifier *s, Expr sum) {
  Expr best = cheaper(s, sum, recombined(s, sum, sum));
  if (sum->kind != EXPR_SUM || !sum->repeats || sum->count < 2 ||
      budget_exceeds(&s->pool->budget, sum->count, MAX_PAIRED_OPERANDS))
    return best;
  for (uint32_t i = 0; i < sum->count; i++)
    for (uint32_t j = 0; j <= i && has_division(sum->args[i]); j++) {
      if (!has_division(sum->args[j]))
        continue;
      Expr pair = expr_scale(s->pool, sum->args[i], sum->coefficients[i]);
      if (j != i)
        pair = expr_add_scaled(s->pool, pair, sum->coefficients[j], sum->args[j]);
      best = cheaper(s, best, recombined(s, sum, pair));
    }
  return best;
}

// The round trip pays where terms can cancel: a leaf occurs twice, or will once a remainder beside
// a quotient is written out.
static bool may_have_digits(Expr e) {
  return e->repeats || (expr_has_kind(e, EXPR_MOD) && expr_has_kind(e, EXPR_FLOORDIV));
}

static Expr improve(Rewriter *rewriter, Expr e) {
  Simplifier *s = rewriter->context;
  if (!has_division(e))
    return e;
  Expr best = rewrite_operands(rewriter, e);
  if (best == e && !e->width && may_search(s, e)) {
    Expr step = is_division(e) ? division_reduced(s->facts, e) : folded_once(s, e);
    best = step ? cheaper(s, step, e) : e;
    if (may_have_digits(e))
      best = cheaper(s, best, best_recombined(s, e));
    else if (e->kind == EXPR_FLOORDIV)
      best = cheaper(s, best, quotient_canonical(s->facts, e));
  }
  return cheaper(s, restarted(rewriter, e, best), e);
}

Expr affine_simplify(Facts *facts, Expr e) {
  Simplifier s = {.facts = facts, .pool = facts_pool(facts)};
  s.improver = (Rewriter){.pool = s.pool, .rule = improve, .context = &s};
  s.expander = (Rewriter){.pool = s.pool, .rule = expand, .context = &s};
  s.folder = (Rewriter){.pool = s.pool, .rule = fold, .context = &s};
  Expr best = cheaper(&s, facts_simplify(facts, e), e);
  if (!has_division(best) || facts_are_contradictory(facts))
    return best;
  uint64_t steps = BASE_STEPS + (uint64_t)STEPS_PER_NODE * best->size;
  Allowance outer = budget_open_with(
      &s.pool->budget,
      (BudgetLimit){steps < MAX_AFFINE_STEPS ? steps : MAX_AFFINE_STEPS, MAX_AFFINE_STEPS_UNIT});
  Expr improved = rewrite(&s.improver, best);
  budget_close(&s.pool->budget, outer);
  return improved == best ? best : cheaper(&s, facts_simplify(facts, improved), improved);
}
