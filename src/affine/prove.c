// A prover for linear inequalities over atoms.
//
// To bound a sum from below, take its last atom and a relation r >= 0 in which that atom has the
// same sign. Subtracting a multiple of r removes the atom and can only lower the sum, so a bound
// of what is left is a bound of the sum. Relations come from the facts and from what atoms mean:
// 4 * floor(x / 4) <= x. This is Fourier-Motzkin elimination along one path at a time.
//
// Most attempts fail, so they are cut short as early as can be: a term that nothing relates to the
// others will stay, at the worst end of its range.
#include "affine/linear.h"
#include "affine/relations.h"
#include "expr/rewrite.h"

enum {
  STEPS_PER_PROOF = 16,
  STEPS_PER_RULE = 6, // simplification tries many proofs, nearly all in vain
  MAX_PATH = 10,
  MAX_DETOURS = 1, // facts used that bring in as many atoms as they remove
  MAX_SPLIT_SIZE = 120,
  MAX_LINKS = 24,
};

// The relations used so far, none of which is used twice.
typedef struct Path {
  Expr key;
  const struct Path *before;
  uint32_t length, detours;
} Path;

// A bound is of use only if it is above `known`, and none above `goal` is needed.
typedef struct {
  Int known, goal;
} Wanted;

static Int lower_bound(Facts *facts, Linear *form, Wanted wanted, const Path *path);

// Two lifts of one symbol become one, where they are equal.
static void merge_lifts(Facts *facts, Linear *form) {
  for (uint32_t i = 1; i < form->count; i++) {
    Term a = form->terms[i - 1], b = form->terms[i];
    if (a.atom->leaf == b.atom->leaf && expr_is_lifted_symbol(a.atom) &&
        expr_is_lifted_symbol(b.atom) && facts_lifts_agree(facts, a.atom)) {
      linear_remove(form, i--);
      linear_add(facts->arena, form, b.coefficient, a.atom);
    }
  }
}

Expr facts_merge_lifts(Facts *facts, Expr e) {
  if (!expr_has_kind(e, EXPR_SEXT) || !expr_has_kind(e, EXPR_ZEXT) || e->count > MAX_LINEAR_TERMS)
    return e;
  Linear form;
  linear_start(&form, INT_ZERO);
  linear_add(facts->arena, &form, INT_ONE, e);
  merge_lifts(facts, &form);
  return form.count == expr_term_count(e) ? e : linear_node(facts->pool, &form);
}

static bool may_cancel(const Linear *form, uint32_t index) {
  for (uint32_t i = index + 1; i < form->count; i++)
    if (form->terms[i].atom->leaves & form->terms[index].atom->leaves)
      return true;
  return false;
}

// The bound that ranges give, and the best that a search could. `*open` is the last term that may
// have relations, or the count.
static Interval outlook(Facts *facts, const Linear *form, uint32_t *open) {
  Arena *arena = facts->arena;
  Interval sum = {form->constant, form->constant};
  *open = form->count;
  for (uint32_t i = 0; i < form->count; i++) {
    Term term = form->terms[i];
    Interval range = interval_scale(arena, *range_of(facts, term.atom), term.coefficient);
    if (may_have_relations(facts, term.atom))
      *open = i;
    else if (!may_cancel(form, i))
      range.high = range.low;
    // An end of -infinity decides the sum, whatever the others are.
    sum = int_is_finite(range.high) || int_sign(range.high) > 0 ? interval_add(arena, sum, range)
                                                                : (Interval){range.low, range.high};
  }
  return sum;
}

static bool is_on_path(const Path *path, Expr key) {
  for (; path; path = path->before)
    if (path->key == key)
      return true;
  return false;
}

// Makes `rest`, which lacks the term and is at most the returned multiple of `form`.
static Int eliminate(Facts *facts, const Linear *form, Term term, const Relation *relation,
                     Linear *rest) {
  Arena *arena = facts->arena;
  Int ours = int_abs(arena, term.coefficient);
  Int theirs = int_abs(arena, relation->is_assumed ? expr_coefficient(relation->key, term.atom)
                                                   : relation->factor);
  Int scale = theirs, multiple = int_neg(arena, ours);
  if (!int_is(theirs, 1)) {
    Int common = int_gcd(arena, ours, theirs);
    scale = int_truncdiv(arena, scale, common);
    multiple = int_truncdiv(arena, multiple, common);
  }
  linear_scaled(arena, rest, scale, form);
  rest->constant = int_add(arena, rest->constant, int_mul(arena, multiple, relation->constant));
  linear_add(arena, rest, int_mul(arena, multiple, relation->factor), term.atom);
  for (uint32_t i = 0; i < 2 && relation->parts[i]; i++)
    linear_add(arena, rest, int_mul(arena, multiple, relation->factors[i]), relation->parts[i]);
  return scale;
}

static Int bound_through(Facts *facts, const Linear *form, Term term, const Relation *relation,
                         Wanted wanted, const Path *path, bool searches) {
  Arena *arena = facts->arena;
  Linear rest;
  facts->consulted |= relation->key->leaves;
  Int scale = eliminate(facts, form, term, relation, &rest);
  Path longer = {relation->key, path, searches ? path->length + 1 : MAX_PATH,
                 path->detours + (relation->is_assumed && rest.count >= form->count)};
  if (!linear_fits(&rest) || longer.detours > MAX_DETOURS)
    return INT_MINUS_INFINITY;
  if (int_is(scale, 1))
    return lower_bound(facts, &rest, wanted, &longer);
  Wanted scaled = {int_mul(arena, wanted.known, scale),
                   int_plus(arena, int_mul(arena, int_plus(arena, wanted.goal, -1), scale), 1)};
  return int_ceildiv(arena, lower_bound(facts, &rest, scaled, &longer), scale);
}

// An atom whose operands are the cases that a bound of `term` has to go through; or NULL.
static Expr choice_in(Term term) {
  Expr atom = term.atom;
  for (uint32_t i = 0; atom->kind == EXPR_PRODUCT && i < atom->count; i++)
    if (expr_is_extremum(atom->args[i]) || atom->args[i]->kind == EXPR_SELECT)
      return atom->args[i];
  bool splits = atom->kind == EXPR_SELECT ||
                atom->kind == (int_sign(term.coefficient) > 0 ? EXPR_MIN : EXPR_MAX);
  return splits && atom->size <= MAX_SPLIT_SIZE ? atom : NULL;
}

static Int bound_by_cases(Facts *facts, const Linear *form, Expr choice, Wanted wanted,
                          const Path *path) {
  Path longer = {NULL, path, path->length + 1, path->detours};
  Int worst = INT_INFINITY;
  for (uint32_t i = choice->kind == EXPR_SELECT; i < choice->count && int_less(wanted.known, worst);
       i++) {
    Linear instance;
    linear_start(&instance, form->constant);
    for (uint32_t t = 0; t < form->count && linear_fits(&instance); t++)
      linear_add(facts->arena, &instance, form->terms[t].coefficient,
                 expr_replace(facts->pool, form->terms[t].atom, choice, choice->args[i]));
    if (!linear_fits(&instance))
      return INT_MINUS_INFINITY;
    wanted.goal = int_min(wanted.goal, worst);
    uint32_t mark = facts_mark(facts);
    if (choice->kind == EXPR_SELECT)
      facts_assume(facts, i == 1 ? choice->args[0] : expr_not(facts->pool, choice->args[0]));
    if (!facts->contradiction)
      worst = int_min(worst, lower_bound(facts, &instance, wanted, &longer));
    facts_release(facts, mark);
  }
  return int_less(wanted.known, worst) && int_is_finite(worst) ? worst : INT_MINUS_INFINITY;
}

// The range of an atom, from proved bounds of its operand where no relation speaks of those.
static Interval atom_range(Facts *facts, Expr atom) {
  Interval range = facts_range(facts, atom);
  bool is_opaque = atom->kind == EXPR_ILOG || atom->kind == EXPR_ISQRT ||
                   (atom->kind == EXPR_FLOORDIV && !expr_is_const(atom->args[1]));
  if (!is_opaque || atom->args[0]->kind != EXPR_SUM || atom->args[0]->count < 2)
    return range;
  Interval operand = {facts_lower_bound(facts, atom->args[0]),
                      facts_upper_bound(facts, atom->args[0])};
  return interval_meet(
      range, function_range(facts, atom, operand, facts_range(facts, atom->args[atom->count - 1])));
}

// Removes one term in each way that there is: first looking one step ahead, then searching on.
static Int bound_without(Facts *facts, Linear *form, uint32_t index, Wanted wanted,
                         const Path *path) {
  Arena *arena = facts->arena;
  Term term = form->terms[index];
  Relations relations;
  find_relations(facts, term.atom, int_sign(term.coefficient), &relations);
  Expr choice = choice_in(term);
  Int best = INT_MINUS_INFINITY;
  for (int searches = relations.count < 2; searches < 2; searches++)
    for (uint32_t i = 0; i < relations.count && int_less(best, wanted.goal); i++) {
      if (!is_on_path(path, relations.at[i].key))
        best = int_max(best,
                       bound_through(facts, form, term, &relations.at[i], wanted, path, searches));
      wanted.known = int_max(wanted.known, best);
    }
  if (choice && int_less(best, wanted.goal))
    best = int_max(best, bound_by_cases(facts, form, choice, wanted, path));
  if (int_at_most(wanted.goal, best))
    return best;
  Int least = interval_scale(arena, atom_range(facts, term.atom), term.coefficient).low;
  if (!int_is_finite(least))
    return best;
  linear_remove(form, index);
  form->constant = int_add(arena, form->constant, least);
  wanted.known = int_max(wanted.known, best);
  return int_max(best, lower_bound(facts, form, wanted, path));
}

// May change `form`.
static Int lower_bound(Facts *facts, Linear *form, Wanted wanted, const Path *path) {
  Arena *arena = facts->arena;
  merge_lifts(facts, form);
  uint32_t open;
  Interval range = outlook(facts, form, &open);
  wanted.known = int_max(wanted.known, range.low);
  if (int_at_most(wanted.goal, range.low) || int_at_most(range.high, wanted.known) ||
      open == form->count || path->length >= MAX_PATH || !facts->steps_left)
    return range.low;
  facts->steps_left--;
  facts->work++;
  // A sum whose coefficients share a factor takes only every such value.
  Int content = INT_ZERO, constant = form->constant;
  for (uint32_t i = 0; i < form->count && !int_is(content, 1); i++)
    content = i ? int_gcd(arena, content, form->terms[i].coefficient)
                : int_abs(arena, form->terms[i].coefficient);
  if (int_is(content, 1))
    return int_max(range.low, bound_without(facts, form, open, wanted, path));
  Int slack = int_sub(arena, INT_ONE, content);
  Wanted weaker = {int_add(arena, wanted.known, slack), wanted.goal};
  Int best = int_max(range.low, bound_without(facts, form, open, weaker, path));
  return int_is_finite(best)
             ? int_add(arena, best, int_mod(arena, int_sub(arena, constant, best), content))
             : best;
}

// The leaves that a chain of two relations or fewer ties to one of these.
static uint64_t linked_leaves(const Facts *facts, uint64_t leaves) {
  if (!(leaves & facts->top.related))
    return leaves;
  uint32_t first = facts->links.count > MAX_LINKS ? facts->links.count - MAX_LINKS : 0;
  for (int round = 0; round < 2; round++) {
    uint64_t before = leaves;
    for (uint32_t i = first; i < facts->links.count; i++)
      leaves |= facts->links.at[i] & before ? facts->links.at[i] : 0;
    if (leaves == before)
      break;
  }
  return leaves;
}

static bool has_linked_leaves(const Facts *facts, uint64_t leaves) {
  for (leaves &= facts->top.related; leaves & (leaves - 1); leaves &= leaves - 1)
    if (linked_leaves(facts, leaves & -leaves) & leaves & (leaves - 1))
      return true;
  return false;
}

// Ranges say all there is to say of a term whose leaves are tied neither to each other nor to those
// of other terms.
static void drop_loose_terms(Facts *facts, Linear *form) {
  for (uint32_t i = form->count; i--;) {
    Term term = form->terms[i];
    uint64_t others = 0;
    for (uint32_t j = 0; j < form->count; j++)
      others |= j == i ? 0 : form->terms[j].atom->leaves;
    if (term.atom->repeats || linked_leaves(facts, term.atom->leaves) & others ||
        has_linked_leaves(facts, term.atom->leaves))
      continue;
    Int least = interval_scale(facts->arena, facts_range(facts, term.atom), term.coefficient).low;
    if (!int_is_finite(least))
      return;
    form->constant = int_add(facts->arena, form->constant, least);
    linear_remove(form, i);
  }
}

// A lower bound of y - x.
static Int search(Facts *facts, Expr y, Expr x, Wanted wanted) {
  bool is_proof = int_is_finite(wanted.goal);
  if (is_proof && !x->repeats && !y->repeats && !(x->leaves & y->leaves) &&
      !has_linked_leaves(facts, x->leaves | y->leaves))
    return int_sub(facts->arena, facts_range(facts, y).low, facts_range(facts, x).high);
  Linear form;
  linear_start(&form, INT_ZERO);
  linear_add(facts->arena, &form, INT_ONE, y);
  linear_add(facts->arena, &form, int_of(-1), x);
  if (!linear_fits(&form))
    return facts_range(facts, expr_sub(facts->pool, y, x)).low;
  if (is_proof)
    drop_loose_terms(facts, &form);
  if (!facts->proofs++)
    facts->steps_left = facts->nesting ? STEPS_PER_RULE : STEPS_PER_PROOF;
  Int bound = lower_bound(facts, &form, wanted, &(Path){0});
  facts->proofs--;
  return bound;
}

#define ANY_BOUND ((Wanted){INT_MINUS_INFINITY, INT_INFINITY})

Int facts_lower_bound(Facts *facts, Expr e) {
  return int_max(facts_range(facts, e).low, search(facts, e, facts->pool->zero, ANY_BOUND));
}

Int facts_upper_bound(Facts *facts, Expr e) {
  return int_min(facts_range(facts, e).high,
                 int_neg(facts->arena, search(facts, facts->pool->zero, e, ANY_BOUND)));
}

bool facts_are_assumed(Facts *facts, Expr condition) {
  const Known *known = facts_known(facts, condition);
  return condition == facts->pool->always || (known && int_is(known->range.low, 1));
}

bool facts_prove_gap(Facts *facts, Expr x, Expr y, Int gap) {
  ExprPool *pool = facts->pool;
  // One short is enough if that one value is ruled out.
  bool may_be_excluded = (x->leaves | y->leaves) & facts->top.excluding;
  Int found = search(facts, y, x, (Wanted){int_plus(facts->arena, gap, -1 - may_be_excluded), gap});
  if (int_at_most(gap, found))
    return true;
  return may_be_excluded && int_equal(int_plus(facts->arena, found, 1), gap) &&
         facts_are_assumed(facts, expr_ne(pool, expr_sub(pool, y, x), expr_const(pool, found)));
}

bool facts_prove_at_least(Facts *facts, Expr e, Int bound) {
  Interval range = facts_range(facts, e);
  if (int_at_most(bound, range.low) || int_less(range.high, bound))
    return int_at_most(bound, range.low);
  return facts_prove_gap(facts, facts->pool->zero, e, bound);
}

bool facts_prove_at_most(Facts *facts, Expr e, Int bound) {
  Interval range = facts_range(facts, e);
  if (int_at_most(range.high, bound) || int_less(bound, range.low))
    return int_at_most(range.high, bound);
  return facts_prove_gap(facts, e, facts->pool->zero, int_neg(facts->arena, bound));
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
  return facts_prove_at_least(facts, e, INT_ONE) || facts_prove_at_most(facts, e, int_of(-1)) ||
         (!int_is(e->value, 0) &&
          !int_divides(facts->arena, facts_divisor_of_terms(facts, e), e->value));
}

bool facts_prove(Facts *facts, Expr condition) {
  Interval truth = facts_range(facts, condition);
  if (facts->contradiction || interval_is_point(truth))
    return facts->contradiction || int_is(truth.low, 1);
  if (condition->size > 2 * MAX_SPLIT_SIZE && !expr_is_comparison(condition))
    return false;
  switch (condition->kind) {
  case EXPR_NONNEGATIVE:
    return facts_prove_at_least(facts, condition->args[0], INT_ZERO);
  case EXPR_ZERO:
    return facts_prove_at_least(facts, condition->args[0], INT_ZERO) &&
           facts_prove_at_most(facts, condition->args[0], INT_ZERO);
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
