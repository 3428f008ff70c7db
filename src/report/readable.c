#include "report/readable.h"

#include "affine/tidy.h"
#include "base/limits.h"
#include "cost/shorten.h"
#include "expr/rewrite.h"

enum {
  NARROWEST_WIDE = 24, // bits. Narrower values really do wrap, so a reader should see that.
  MOST_WRAPS = 4,
  LONGEST_READABLE = 100, // characters
  LONGEST_SHOWN = 140,
};

typedef struct {
  const Wording *wording;
  Facts *facts;
  Expr condition; // that no wrap so far changes anything
  uint32_t wraps;
} Unwrapper;

// The marks that a trial takes are not used up.
static Wording trial_of(const Wording *wording) {
  return (Wording){wording->subject, wording->analysis, wording->scope, .basis = wording->basis};
}

static size_t length_of(const Wording *wording, const Claim *claim) {
  Wording trial = trial_of(wording);
  Text text = {.arena = wording->subject->arena};
  wording_formula(&trial, &text, claim->count);
  if (claim->condition)
    wording_formula(&trial, &text, claim->condition);
  return text.length;
}

static bool is_longer(const Wording *wording, const Claim *claim, size_t limit) {
  enum { SURELY_SHORT_SIZE = 10 };
  uint32_t size = claim->count->size + (claim->condition ? claim->condition->size : 0);
  return size > SURELY_SHORT_SIZE && length_of(wording, claim) > limit;
}

static bool is_too_long(const Wording *wording, const Claim *claim) {
  return is_longer(wording, claim, LONGEST_READABLE);
}

bool claim_is_unreadable(const Wording *wording, const Claim *claim) {
  return claim->count && is_longer(wording, claim, LONGEST_SHOWN);
}

// The lift that the symbol's type has; or `lift` itself.
static Expr natural_lift(const Wording *wording, Expr lift) {
  const Value *value = analysis_value_of(wording->analysis, lift->args[0]);
  Reading reading = value ? value_display_name(wording->subject, value).reading : READING_UNKNOWN;
  return reading == READING_UNKNOWN ? lift
                                    : expr_lift(analysis_pool(wording->analysis), lift->args[0],
                                                reading == READING_SIGNED ? SIGNED : UNSIGNED);
}

// A polynomial that is congruent to `x` modulo 2^bits, with its symbols read as their types say.
static Expr natural_residue(Rewriter *rewriter, Expr x, uint32_t bits) {
  const Unwrapper *u = rewriter->context;
  ExprPool *pool = rewriter->pool;
  if (expr_is_lifted_symbol(x) && x->args[0]->width >= bits)
    return natural_lift(u->wording, x);
  if (x->kind != EXPR_SUM && x->kind != EXPR_PRODUCT)
    return rewrite(rewriter, x);
  Expr result = x->kind == EXPR_SUM ? expr_const(pool, x->value) : pool->one;
  for (uint32_t i = 0; i < x->count; i++) {
    Expr part = natural_residue(rewriter, x->args[i], bits);
    result = x->kind == EXPR_SUM ? expr_add_scaled(pool, result, x->coefficients[i], part)
                                 : expr_mul(pool, result, part);
  }
  return result;
}

static bool has_only_sign(Expr x, int sign) {
  for (uint32_t i = 0; i < expr_term_count(x); i++)
    if (int_sign(expr_term(x, i).coefficient) != sign)
      return false;
  return int_sign(expr_constant_term(x)) != -sign;
}

// NULL if programs are unlikely to meet the condition, as with `-x >= 0`.
static Expr condition_to_fit(Unwrapper *u, Expr x, Interval range) {
  ExprPool *pool = facts_pool(u->facts);
  if (!int_sign(range.low) && has_only_sign(x, -1))
    return NULL;
  Expr condition = facts_simplify(u->facts, expr_within(pool, x, range));
  if (condition->kind == EXPR_ALL && has_only_sign(x, 1))
    condition = facts_simplify(u->facts, expr_within(pool, x, (Interval){INT_ZERO, range.high}));
  return condition;
}

static bool is_pointer_difference(const Wording *wording, Expr x) {
  for (uint32_t i = 0; i < expr_term_count(x); i++) {
    Expr atom = expr_term(x, i).atom;
    const Value *value =
        expr_is_lifted_symbol(atom) ? analysis_value_of(wording->analysis, atom->args[0]) : NULL;
    if (!value || value->type->kind != TYPE_POINTER)
      return false;
  }
  return expr_term_count(x) == 2;
}

static Expr unwrap(Rewriter *rewriter, Expr e) {
  Unwrapper *u = rewriter->context;
  ExprPool *pool = rewriter->pool;
  Wrap wrap;
  bool is_equality = e->kind == EXPR_ZERO || e->kind == EXPR_NONZERO;
  if (is_equality && expr_term_count(e->args[0]) == 1 &&
      expr_is_lifted_symbol(expr_term(e->args[0], 0).atom))
    return e; // it is printed without a cast
  if (!expr_as_wrap(pool, e, &wrap) || !int_is_pow2(wrap.modulus) ||
      int_trailing_zeros(wrap.modulus) < NARROWEST_WIDE)
    return NULL;
  if (is_pointer_difference(u->wording, wrap.inner) && e->kind == EXPR_SEXT &&
      e->args[0]->width == wrap.inner->args[0]->args[0]->width)
    return e; // see pointers.h
  bool is_cast = expr_is_lifted_symbol(e);
  Expr x = is_cast ? natural_lift(u->wording, e)
                   : natural_residue(rewriter, wrap.inner, int_trailing_zeros(wrap.modulus));
  Expr fits = x == e ? NULL : condition_to_fit(u, x, wrap.range);
  if (!fits)
    return e;
  u->wraps += fits != pool->always;
  u->condition = expr_and(pool, u->condition, fits);
  return x;
}

static Claim unwrapped(Unwrapper *u, Claim claim) {
  Facts *facts = u->facts;
  ExprPool *pool = facts_pool(facts);
  Rewriter rewriter = {pool, unwrap, u, .first_leaf = 1};
  Claim plain = claim;
  Expr count = rewrite(&rewriter, claim.count);
  Expr condition = claim.condition ? rewrite(&rewriter, claim.condition) : pool->always;
  if (!u->wraps || u->wraps > MOST_WRAPS)
    return claim;
  condition = tidy(facts, facts_simplify(facts, expr_and(pool, condition, u->condition)));
  facts_assume(facts, condition);
  if (expr_is_const(condition) || facts_are_contradictory(facts))
    return claim;
  plain.count = tidy(facts, facts_simplify(facts, count));
  plain.condition = condition;
  return expr_is_const(plain.count) && !expr_is_const(claim.count) ? claim : plain;
}

Claim claim_in_sizes(const Wording *wording, Claim claim) {
  Wording trial = trial_of(wording);
  claim.count = wording_in_sizes(&trial, claim.count);
  claim.condition = wording_in_sizes(&trial, claim.condition);
  if (claim.condition == analysis_pool(wording->analysis)->always)
    claim.condition = NULL;
  return claim;
}

Claim claim_without_wraps(const Wording *wording, Claim claim) {
  if (!claim.count)
    return claim;
  claim = claim_in_sizes(wording, claim);
  Facts *facts = analysis_entry_facts(wording->analysis, wording->scope);
  ExprPool *pool = facts_pool(facts);
  Allowance outer = budget_open(&pool->budget, MAX_LOOP_STEPS);
  uint32_t mark = facts_mark(facts);
  Claim plain = unwrapped(&(Unwrapper){wording, facts, .condition = pool->always}, claim);
  facts_release(facts, mark);
  budget_close(&pool->budget, outer);
  return plain.condition == claim.condition || is_too_long(wording, &plain) ? claim : plain;
}

Claim claim_as_short_bound(const Wording *wording, Claim claim) {
  if (!claim.count || !is_too_long(wording, &claim))
    return claim;
  Facts *facts = analysis_entry_facts(wording->analysis, wording->scope);
  ExprPool *pool = facts_pool(facts);
  Allowance outer = budget_open(&pool->budget, MAX_LOOP_STEPS);
  claim.count = facts_simplify(facts, shortened(pool, expr_max(pool, pool->zero, claim.count)));
  budget_close(&pool->budget, outer);
  return is_too_long(wording, &claim) || expr_is_const(claim.count) ? (Claim){0} : claim;
}

// For a bound that is only said in passing.
static Claim if_readable(const Wording *wording, Claim claim) {
  bool is_readable = claim.count && !is_too_long(wording, &claim) &&
                     claim_without_wraps(wording, claim).condition == claim.condition;
  return is_readable ? claim : (Claim){0};
}

// Where a loop is endless unless its condition holds, that condition must stay as it is.
LoopAnswer answer_made_readable(const Wording *wording, const LoopAnswer *whole) {
  LoopAnswer sized = *whole, *answer = &sized;
  sized.trips = claim_in_sizes(wording, whole->trips);
  sized.max_trips = claim_in_sizes(wording, whole->max_trips);
  LoopAnswer shown = sized;
  if (!answer->otherwise_endless || claim_is_unconditional(&answer->trips))
    shown.trips = claim_without_wraps(wording, answer->trips);
  shown.otherwise_endless &= shown.trips.condition == answer->trips.condition;
  if (shown.trips.count && !is_too_long(wording, &shown.trips)) {
    shown.max_trips = if_readable(wording, answer->max_trips);
    return shown;
  }
  Claim most = claim_as_short_bound(wording, answer->max_trips);
  if (!most.count && !answer->otherwise_endless)
    most = claim_as_short_bound(wording, answer->trips);
  if (!most.count && !int_is_finite(answer->constant_max_trips))
    return shown;
  shown.trips = (Claim){0};
  shown.max_trips = claim_without_wraps(wording, most);
  shown.min_trips = if_readable(wording, answer->min_trips);
  return shown;
}
