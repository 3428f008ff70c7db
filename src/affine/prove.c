// A prover for linear inequalities over atoms.
//
// To bound a sum from below, take its last atom and a relation r >= 0 in which that atom has the
// same sign. Subtracting a multiple of r removes the atom and can only lower the sum, so a bound
// of what is left is a bound of the sum. Relations come from the facts and from what atoms mean:
// 4 * floor(x / 4) <= x. This is Fourier-Motzkin elimination along one path at a time.
#include "affine/known.h"
#include "expr/rewrite.h"

enum {
  STEPS_PER_PROOF = 48,
  MAX_PATH = 10,
  MAX_RELATIONS = 12, // of one atom; the newest facts are those nearest to the place
  MAX_SPLIT_SIZE = 200,
};

// The relations used so far, none of which is used twice.
typedef struct Path {
  Expr relation;
  const struct Path *before;
  uint32_t length;
} Path;

typedef struct {
  Expr at[MAX_RELATIONS];
  uint32_t count;
  Term term; // that they are to remove
  const Path *path;
} Relations;

static Int lower_bound(Facts *facts, Expr e, Int goal, const Path *path);

static void offer(Relations *relations, Expr relation) {
  Int coefficient = expr_coefficient(relation, relations->term.atom);
  if (relations->count == MAX_RELATIONS ||
      int_sign(coefficient) != int_sign(relations->term.coefficient))
    return;
  for (const Path *step = relations->path; step; step = step->before)
    if (step->relation == relation)
      return;
  relations->at[relations->count++] = relation;
}

// Offers whichever side of `difference in range` bounds the atom in the direction needed.
static void offer_within(ExprPool *pool, Relations *relations, Expr difference, Interval range) {
  Int coefficient = expr_coefficient(difference, relations->term.atom);
  bool needs_low = int_sign(coefficient) == int_sign(relations->term.coefficient);
  Int end = needs_low ? int_neg(pool->arena, range.low) : range.high;
  if (int_is_finite(end))
    offer(relations, expr_linear(pool, int_of(needs_low ? 1 : -1), difference, end));
}

static void offer_at_most(ExprPool *pool, Relations *relations, Expr x, Expr y) {
  offer(relations, expr_sub(pool, y, x));
}

static bool is_at_least(Facts *facts, Expr e, int64_t bound) {
  return int_at_most(int_of(bound), facts_range(facts, e).low);
}

// (a - p) * (b - q) >= 0 wherever p and q are both lower or both upper bounds, and <= 0 otherwise.
static void offer_product(Facts *facts, Relations *relations, Expr a, Expr b) {
  ExprPool *pool = facts->pool;
  for (int swap = 0; swap < 2; swap++) {
    Expr divisor = swap ? a : b, quotient = swap ? b : a;
    if (quotient->kind != EXPR_FLOORDIV || quotient->args[1] != divisor ||
        !is_at_least(facts, divisor, 1))
      continue;
    Expr remainder = expr_sub(pool, quotient->args[0], relations->term.atom);
    offer(relations, remainder);
    offer_at_most(pool, relations, expr_plus(pool, remainder, 1), divisor);
  }
  Interval x = facts_range(facts, a), y = facts_range(facts, b);
  bool is_lower = int_sign(relations->term.coefficient) > 0;
  for (int corner = 0; corner < 2; corner++) {
    Int p = corner ? x.high : x.low, q = corner == is_lower ? y.high : y.low;
    if (!int_is_finite(p) || !int_is_finite(q))
      continue;
    Expr product = expr_mul(pool, expr_sub(pool, a, expr_const(pool, p)),
                            expr_sub(pool, b, expr_const(pool, q)));
    offer(relations, is_lower ? product : expr_neg(pool, product));
  }
}

static void offer_wrap(Facts *facts, Relations *relations, const Wrap *wrap) {
  ExprPool *pool = facts->pool;
  Expr atom = relations->term.atom, modulus = expr_const(pool, wrap->modulus);
  Expr inner = atom->kind == EXPR_SEXT ? wrap_inner_lifted(facts, wrap, SIGNED) : wrap->inner;
  Expr laps =
      expr_floordiv(pool, expr_sub(pool, inner, expr_const(pool, wrap->range.low)), modulus);
  Expr definition = expr_sub(pool, inner, expr_mul(pool, modulus, laps));
  offer_within(pool, relations, expr_sub(pool, atom, definition), (Interval){INT_ZERO, INT_ZERO});
}

static void offer_division(Facts *facts, Relations *relations, Expr x, Expr y) {
  ExprPool *pool = facts->pool;
  Expr atom = relations->term.atom;
  if (expr_is_const(y)) {
    Int most = int_plus(facts->arena, y->value, -1);
    Interval remainder = atom->kind == EXPR_FLOORDIV
                             ? facts_range(facts, expr_mod(pool, x, y))
                             : (Interval){int_neg(facts->arena, most), most};
    offer_within(pool, relations, expr_sub(pool, x, expr_mul(pool, y, atom)), remainder);
    return;
  }
  if (atom->kind == EXPR_MOD && is_at_least(facts, y, 1))
    offer_at_most(pool, relations, expr_plus(pool, atom, 1), y);
  if (!is_at_least(facts, y, 0))
    return;
  Int least = atom->kind == EXPR_MOD ? INT_ONE : int_max(facts_range(facts, y).low, INT_ONE);
  if (facts_prove_at_least(facts, x, INT_ZERO))
    offer_at_most(pool, relations, expr_scale(pool, atom, least), x);
  else if (atom->kind != EXPR_MOD && facts_prove_at_least(facts, expr_neg(pool, x), INT_ZERO))
    offer_at_most(pool, relations, x, atom);
}

static void offer_definitions(Facts *facts, Relations *relations) {
  ExprPool *pool = facts->pool;
  Expr atom = relations->term.atom;
  Wrap wrap;
  if (expr_is_lifted_symbol(atom)) {
    // The unsigned reading is never below the signed one.
    Expr twin = facts->stack.count ? lifted_twin(pool, atom) : atom;
    const Known *known = facts_known(facts, twin);
    if (twin != atom && known && known->relation)
      offer_within(pool, relations,
                   atom->kind == EXPR_ZEXT ? expr_sub(pool, atom, twin)
                                           : expr_sub(pool, twin, atom),
                   (Interval){INT_ZERO, facts_lifts_agree(facts, atom) ? INT_ZERO : INT_INFINITY});
  } else if (expr_as_wrap(pool, atom, &wrap)) {
    offer_wrap(facts, relations, &wrap);
  } else if (atom->kind >= EXPR_FLOORDIV && atom->kind <= EXPR_TRUNCDIV) {
    offer_division(facts, relations, atom->args[0], atom->args[1]);
  } else if (expr_is_extremum(atom)) {
    for (uint32_t i = 0; i < atom->count; i++)
      offer_at_most(pool, relations, atom->kind == EXPR_MIN ? atom : atom->args[i],
                    atom->kind == EXPR_MIN ? atom->args[i] : atom);
  } else if (atom->kind == EXPR_PRODUCT && atom->count == 2) {
    offer_product(facts, relations, atom->args[0], atom->args[1]);
  } else if (atom->kind == EXPR_BITAND || atom->kind == EXPR_BITOR) {
    for (uint32_t i = 0; i < 2; i++) {
      if (atom->kind == EXPR_BITAND && is_at_least(facts, atom->args[i], 0))
        offer_at_most(pool, relations, atom, atom->args[i]);
      if (atom->kind == EXPR_BITOR && is_at_least(facts, atom->args[1 - i], 0))
        offer_at_most(pool, relations, atom->args[i], atom);
    }
  } else if (atom->kind == EXPR_POW && atom->args[1]->kind == EXPR_ILOG &&
             atom->args[1]->args[1] == atom->args[0] && is_at_least(facts, atom->args[0], 2)) {
    Expr x = atom->args[1]->args[0]; // the power of b that is at most x, and more than x / b
    if (is_at_least(facts, x, 1))
      offer_at_most(pool, relations, atom, x);
    offer_at_most(pool, relations, expr_plus(pool, x, 1), expr_mul(pool, atom, atom->args[0]));
  }
}

static void offer_facts(Facts *facts, Relations *relations) {
  const Known *known = facts_known(facts, relations->term.atom);
  for (uint32_t seen = 0; known && known->relation && seen < 2 * MAX_RELATIONS; seen++) {
    offer(relations, known->relation);
    known = known->older_relation ? &facts->stack.at[known->older_relation - 1] : NULL;
  }
}

// The bound of `e` that `relation` gives: with `searches` by going on, else from ranges alone.
static Int bound_through(Facts *facts, Expr e, Int goal, const Relations *relations, Expr relation,
                         bool searches) {
  Arena *arena = facts->arena;
  Int ours = int_abs(arena, relations->term.coefficient);
  Int theirs = int_abs(arena, expr_coefficient(relation, relations->term.atom));
  Int common = int_gcd(arena, ours, theirs), scale = int_truncdiv(arena, theirs, common);
  SumBuilder sum;
  sum_start(&sum, facts->pool, INT_ZERO);
  sum_add(&sum, scale, e);
  sum_add(&sum, int_neg(arena, int_truncdiv(arena, ours, common)), relation);
  Expr rest = sum_finish(&sum); // at most scale * e
  Path path = {relation, relations->path, relations->path->length + 1};
  Int scaled_goal = int_plus(arena, int_mul(arena, int_plus(arena, goal, -1), scale), 1);
  Int bound =
      searches ? lower_bound(facts, rest, scaled_goal, &path) : facts_range(facts, rest).low;
  return int_ceildiv(arena, bound, scale);
}

// An atom whose operands are the cases that a bound of `term` has to go through; or NULL.
static Expr choice_in(Term term) {
  Expr atom = term.atom;
  for (uint32_t i = 0; atom->kind == EXPR_PRODUCT && i < atom->count; i++)
    if (expr_is_extremum(atom->args[i]) || atom->args[i]->kind == EXPR_SELECT)
      return atom->args[i];
  bool splits = atom->kind == EXPR_SELECT ||
                atom->kind == (int_sign(term.coefficient) > 0 ? EXPR_MIN : EXPR_MAX);
  return splits ? atom : NULL;
}

static Int bound_by_cases(Facts *facts, Expr e, Int goal, Int known, Expr choice,
                          const Path *path) {
  ExprPool *pool = facts->pool;
  Path longer = {NULL, path, path->length + 1};
  bool is_select = choice->kind == EXPR_SELECT;
  Int worst = INT_INFINITY;
  for (uint32_t i = is_select; i < choice->count && int_less(known, worst); i++) {
    uint32_t mark = facts_mark(facts);
    if (is_select)
      facts_assume(facts, i == 1 ? choice->args[0] : expr_not(pool, choice->args[0]));
    else if (choice->count == 2 && expr_term_count(e) > 1)
      facts_assume(facts, expr_le(pool, choice->args[choice->kind == EXPR_MIN ? i : 1 - i],
                                  choice->args[choice->kind == EXPR_MIN ? 1 - i : i]));
    if (!facts->contradiction)
      worst = int_min(worst, lower_bound(facts, expr_replace(pool, e, choice, choice->args[i]),
                                         int_min(goal, worst), &longer));
    facts_release(facts, mark);
  }
  return int_is_finite(worst) ? worst : known;
}

// The range of an atom, from proved bounds of its operand where no relation speaks of those.
static Interval atom_range(Facts *facts, Expr atom, const Path *path) {
  Interval range = facts_range(facts, atom);
  bool is_opaque = atom->kind == EXPR_ILOG || atom->kind == EXPR_ISQRT ||
                   (atom->kind == EXPR_FLOORDIV && !expr_is_const(atom->args[1]));
  if (!is_opaque || atom->args[0]->kind != EXPR_SUM)
    return range;
  Path longer = {NULL, path, path->length + 1};
  Expr x = atom->args[0];
  Interval operand = {
      lower_bound(facts, x, INT_INFINITY, &longer),
      int_neg(facts->arena, lower_bound(facts, expr_neg(facts->pool, x), INT_INFINITY, &longer))};
  return interval_meet(
      range, function_range(facts, atom, operand, facts_range(facts, atom->args[atom->count - 1])));
}

static bool may_have_relations(Facts *facts, Expr atom) {
  const Known *known = facts_known(facts, atom);
  if (known && known->relation)
    return true;
  if (!expr_is_lifted_symbol(atom))
    return !expr_is_leaf(atom);
  known =
      facts_known(facts, atom->args[0]) ? facts_known(facts, lifted_twin(facts->pool, atom)) : NULL;
  return known && known->relation;
}

// Removes one term in each way that there is. `best` is what ranges alone give.
static Int bound_without(Facts *facts, Expr e, Int goal, Int best, Term term, const Path *path) {
  Arena *arena = facts->arena;
  Relations relations = {.term = term, .path = path};
  offer_definitions(facts, &relations);
  offer_facts(facts, &relations);
  for (uint32_t i = 0; i < relations.count && int_less(best, goal); i++)
    best = int_max(best, bound_through(facts, e, goal, &relations, relations.at[i], false));
  Expr choice = e->size <= MAX_SPLIT_SIZE ? choice_in(term) : NULL;
  if (choice && int_less(best, goal))
    best = int_max(best, bound_by_cases(facts, e, goal, best, choice, path));
  for (uint32_t i = 0; i < relations.count && int_less(best, goal); i++)
    best = int_max(best, bound_through(facts, e, goal, &relations, relations.at[i], true));
  if (int_at_most(goal, best))
    return best;
  Int least = interval_scale(arena, atom_range(facts, term.atom, path), term.coefficient).low;
  if (!int_is_finite(least))
    return best;
  Int rest =
      lower_bound(facts, expr_without(facts->pool, e, term), int_sub(arena, goal, least), path);
  return int_max(best, int_add(arena, least, rest));
}

// Two lifts of one symbol as one, where they are equal.
static Expr with_lifts_merged(Facts *facts, Expr e) {
  for (uint32_t i = 1; e->kind == EXPR_SUM && i < e->count; i++) {
    Expr a = e->args[i - 1], b = e->args[i];
    if (a->leaf == b->leaf && expr_is_lifted_symbol(a) && expr_is_lifted_symbol(b) &&
        facts_lifts_agree(facts, a))
      return with_lifts_merged(
          facts, expr_add_scaled(facts->pool, e, e->coefficients[i], expr_sub(facts->pool, a, b)));
  }
  return e;
}

Expr facts_merge_lifts(Facts *facts, Expr e) {
  return expr_has_kind(e, EXPR_SEXT) && expr_has_kind(e, EXPR_ZEXT) ? with_lifts_merged(facts, e)
                                                                    : e;
}

// The search ends early once the bound reaches `goal`.
static Int lower_bound(Facts *facts, Expr e, Int goal, const Path *path) {
  Arena *arena = facts->arena;
  e = facts_merge_lifts(facts, e);
  Interval range = facts_range(facts, e);
  if (int_at_most(goal, range.low) || interval_is_point(range) || path->length >= MAX_PATH)
    return range.low;
  for (uint32_t i = expr_term_count(e); i-- && facts->steps_left;) {
    Term term = expr_term(e, i);
    if (!may_have_relations(facts, term.atom))
      continue;
    facts->steps_left--;
    facts->work++;
    // A sum whose coefficients share a factor takes only every such value.
    Int content = expr_content(facts->pool, e), best = range.low;
    best = bound_without(facts, e, int_plus(arena, int_sub(arena, goal, content), 1), best, term,
                         path);
    if (int_is(content, 1) || !int_is_finite(best))
      return best;
    return int_add(arena, best, int_mod(arena, int_sub(arena, e->value, best), content));
  }
  return range.low;
}

static Int search(Facts *facts, Expr e, Int goal) {
  if (!facts->proofs++)
    facts->steps_left = STEPS_PER_PROOF;
  Int bound = lower_bound(facts, e, goal, &(Path){0});
  facts->proofs--;
  return bound;
}

Int facts_lower_bound(Facts *facts, Expr e) {
  return search(facts, e, INT_INFINITY);
}

Int facts_upper_bound(Facts *facts, Expr e) {
  return int_neg(facts->arena, search(facts, expr_neg(facts->pool, e), INT_INFINITY));
}

static bool is_assumed(Facts *facts, Expr condition) {
  const Known *known = facts_known(facts, condition);
  return condition == facts->pool->always || (known && int_is(known->range.low, 1));
}

bool facts_prove_at_least(Facts *facts, Expr e, Int bound) {
  Interval range = facts_range(facts, e);
  if (int_at_most(bound, range.low) || int_less(range.high, bound))
    return int_at_most(bound, range.low);
  Int found = search(facts, e, bound);
  if (int_at_most(bound, found))
    return true;
  // One short is enough if that one value is ruled out.
  return int_equal(int_plus(facts->arena, found, 1), bound) &&
         is_assumed(facts, expr_ne(facts->pool, e, expr_const(facts->pool, found)));
}

static bool prove_any(Facts *facts, Expr any) {
  uint32_t mark = facts_mark(facts);
  bool holds = false;
  for (uint32_t i = 0; i < any->count && !holds; i++) {
    holds = facts_prove(facts, any->args[i]);
    if (!holds && i + 1 < any->count)
      facts_assume(facts, expr_not(facts->pool, any->args[i]));
  }
  facts_release(facts, mark);
  return holds;
}

static bool prove_nonzero(Facts *facts, Expr e) {
  Expr varying = expr_without_constant(facts->pool, e);
  return !int_divides(facts->arena, facts_divisor(facts, varying), e->value) ||
         facts_prove_at_least(facts, e, INT_ONE) ||
         facts_prove_at_least(facts, expr_neg(facts->pool, e), INT_ONE);
}

bool facts_prove(Facts *facts, Expr condition) {
  Interval truth = facts_range(facts, condition);
  if (facts->contradiction || interval_is_point(truth))
    return facts->contradiction || int_is(truth.low, 1);
  if (condition->size > MAX_SPLIT_SIZE && !expr_is_comparison(condition))
    return false;
  switch (condition->kind) {
  case EXPR_NONNEGATIVE:
    return facts_prove_at_least(facts, condition->args[0], INT_ZERO);
  case EXPR_ZERO:
    return facts_prove_at_least(facts, condition->args[0], INT_ZERO) &&
           facts_prove_at_least(facts, expr_neg(facts->pool, condition->args[0]), INT_ZERO);
  case EXPR_NONZERO:
    return prove_nonzero(facts, condition->args[0]);
  case EXPR_ANY:
    return prove_any(facts, condition);
  case EXPR_ALL:
    for (uint32_t i = 0; i < condition->count; i++)
      if (!facts_prove(facts, condition->args[i]))
        return false;
    return true;
  default:
    return false;
  }
}
