// A prover for linear inequalities over atoms.
//
// To bound a sum from below, take its last atom and a relation r >= 0 in which that atom has the
// same sign. Subtracting a multiple of r removes the atom and can only lower the sum, so a bound
// of what is left is a bound of the sum. Relations come from the facts and from what atoms mean:
// 4 * floor(x / 4) <= x. This is Fourier-Motzkin elimination along one path at a time.
//
// Most attempts fail, so they are cut short as early as can be: a term that nothing relates to the
// others will stay, at the worst end of its range.
#include "expr/rewrite.h"
#include "facts/relations.h"

#include <stdlib.h>

// The relations used so far, none of which is used twice.
typedef struct Path {
  Expr key;
  const struct Path *before;
  uint32_t length;
  uint32_t detours; // assumed relations that brought in as many atoms as they removed
} Path;

// As in alpha-beta search: a bound is of use only above `known`, and none above `goal` is needed.
typedef struct {
  Int known, goal;
} Window;

static Int lower_bound(Facts *facts, Linear *form, const Window *window, const Path *path);

// Two lifts of one symbol become one, where they are equal.
static inline void merge_lifts(Facts *facts, Linear *form) {
  for (uint32_t i = 1; i < form->count; i++) {
    LinearTerm *a = &form->terms[i - 1], *b = a + 1;
    if (a->atom->mirror != b->atom || !facts_lifts_agree(facts, a->atom))
      continue;
    Int sum = int_plus(facts->arena, int_of(a->coefficient), b->coefficient);
    if (!is_coefficient(sum))
      continue;
    a->coefficient = int_to_int64(sum);
    linear_remove(form, i);
    if (!a->coefficient)
      linear_remove(form, --i);
  }
}

Expr facts_merge_lifts(Facts *facts, Expr e) {
  Linear form;
  linear_start(&form, INT_ZERO);
  if (!expr_has_kind(e, EXPR_SEXT) || !expr_has_kind(e, EXPR_ZEXT) || !e->repeats ||
      !linear_add(facts->arena, &form, 1, e))
    return e;
  merge_lifts(facts, &form);
  return form.count == expr_term_count(e) ? e : linear_node(facts->pool, &form);
}

// sum + the least that the term can be, given the range of its atom.
static inline Int plus_least(Facts *facts, Int sum, LinearTerm term, const Interval *range) {
  return int_add_times(facts->arena, sum, term.coefficient,
                       interval_end_of_least(range, term.coefficient < 0));
}

static Int least_by_ranges(Facts *facts, const Linear *form) {
  Int least = form->constant;
  for (uint32_t i = 0; i < form->count; i++)
    least = plus_least(facts, least, form->terms[i], range_of(facts, form->terms[i].atom));
  return least;
}

// The last term that may have relations, or else the count.
static uint32_t last_open_term(const Facts *facts, const Linear *form) {
  for (uint32_t i = form->count; i--;)
    if (may_have_relations(facts, form->terms[i].atom))
      return i;
  return form->count;
}

// An upper bound of what a search could find. A term that nothing can cancel stays at the worst end
// of its range, and any other is at best at the other end.
static Int optimistic_bound(Facts *facts, const Linear *form) {
  Int best = form->constant;
  uint64_t later = 0; // the leaves of the terms that may cancel this one
  for (uint32_t i = form->count; i--;) {
    LinearTerm term = form->terms[i];
    bool stays = !may_have_relations(facts, term.atom) && !(term.atom->leaves & later);
    Int end = interval_end_of_most(range_of(facts, term.atom), (term.coefficient < 0) != stays);
    if (stays && !int_is_finite(end))
      return INT_MINUS_INFINITY;
    best = int_add_times(facts->arena, best, term.coefficient, end);
    later |= term.atom->leaves;
  }
  return best;
}

static bool is_on_path(const Path *path, Expr key) {
  for (; path; path = path->before)
    if (path->key == key)
      return true;
  return false;
}

// Makes `rest`, which lacks one term and is at most the returned multiple of `form`. That is 0 if
// the rest does not fit.
static int64_t eliminate(Facts *facts, const Linear *form, uint32_t index, const Relation *relation,
                         Linear *rest) {
  Arena *arena = facts->arena;
  LinearTerm term = form->terms[index];
  int64_t scale = llabs(relation->factor), multiple = -llabs(term.coefficient), second;
  if (scale != 1) {
    int64_t common = int_to_int64(int_gcd(arena, int_of(scale), int_of(multiple)));
    scale /= common;
    multiple /= common;
  }
  if (!linear_start_scaled(arena, rest, scale, form, index))
    return 0;
  rest->constant = int_add_times(arena, rest->constant, multiple, relation->constant);
  bool fits = linear_add_without(arena, rest, multiple * relation->factors[0], relation->parts[0],
                                 relation->is_assumed ? term.atom : NULL);
  if (fits && relation->parts[1])
    fits = !__builtin_mul_overflow(multiple, relation->factors[1], &second) &&
           second != INT64_MIN && linear_add(arena, rest, second, relation->parts[1]);
  return fits ? scale : 0;
}

static Int bound_through(Facts *facts, const Linear *form, uint32_t index, const Relation *relation,
                         const Window *window, const Path *path, bool searches) {
  Arena *arena = facts->arena;
  Linear rest;
  facts->consulted |= relation->key->leaves;
  int64_t scale = eliminate(facts, form, index, relation, &rest);
  if (!scale)
    return INT_MINUS_INFINITY;
  Path longer = {relation->key, path, searches ? path->length + 1 : MAX_PROOF_LENGTH,
                 path->detours + (relation->is_assumed && rest.count >= form->count)};
  if (longer.detours > 1 && !facts->deep_length)
    return INT_MINUS_INFINITY;
  if (scale == 1)
    return lower_bound(facts, &rest, window, &longer);
  Window scaled = {int_add_times(arena, INT_ZERO, scale, window->known),
                   int_add_times(arena, int_of(1 - scale), scale, window->goal)};
  return int_ceildiv(arena, lower_bound(facts, &rest, &scaled, &longer), int_of(scale));
}

// An atom whose operands are the cases that a bound of `term` has to go through; or NULL.
static Expr choice_in(Facts *facts, LinearTerm term) {
  Expr atom = term.atom;
  for (uint32_t i = 0; atom->kind == EXPR_PRODUCT && i < atom->count; i++)
    if (expr_is_extremum(atom->args[i]) || atom->args[i]->kind == EXPR_SELECT)
      return atom->args[i];
  bool splits =
      atom->kind == EXPR_SELECT || atom->kind == (term.coefficient > 0 ? EXPR_MIN : EXPR_MAX);
  return splits && !budget_exceeds(budget_of(facts), atom->size, MAX_SPLIT_SIZE) ? atom : NULL;
}

static Int bound_by_cases(Facts *facts, const Linear *form, Expr choice, Window window,
                          const Path *path) {
  Path longer = {NULL, path, path->length + 1, path->detours};
  Int worst = INT_INFINITY;
  for (uint32_t i = choice->kind == EXPR_SELECT; i < choice->count && int_less(window.known, worst);
       i++) {
    Linear instance;
    linear_start(&instance, form->constant);
    for (uint32_t t = 0; t < form->count; t++)
      if (!linear_add(facts->arena, &instance, form->terms[t].coefficient,
                      expr_replace(facts->pool, form->terms[t].atom, choice, choice->args[i])))
        return INT_MINUS_INFINITY;
    window.goal = int_min(window.goal, worst);
    uint32_t mark = facts_mark(facts);
    if (choice->kind == EXPR_SELECT)
      facts_assume(facts, i == 1 ? choice->args[0] : expr_not(facts->pool, choice->args[0]));
    if (!facts->contradiction)
      worst = int_min(worst, lower_bound(facts, &instance, &window, &longer));
    facts_release(facts, mark);
  }
  return int_less(window.known, worst) && int_is_finite(worst) ? worst : INT_MINUS_INFINITY;
}

// The range of an atom, from proved bounds of its operand where no relation speaks of those.
static Interval atom_range(Facts *facts, Expr atom) {
  Interval range = *range_of(facts, atom);
  bool is_opaque = atom->kind == EXPR_ILOG || atom->kind == EXPR_ISQRT ||
                   (atom->kind == EXPR_FLOORDIV && !expr_is_const(atom->args[1]));
  if (!is_opaque || atom->args[0]->kind != EXPR_SUM || atom->args[0]->count < 2)
    return range;
  Interval operand = {facts_lower_bound(facts, atom->args[0]),
                      facts_upper_bound(facts, atom->args[0])};
  return interval_meet(
      range, function_range(facts, atom, operand, facts_range(facts, atom->args[atom->count - 1])));
}

// Whether `bound` settles the matter.
static inline bool improve(Int *best, Window *window, Int bound) {
  if (int_at_most(bound, *best))
    return false;
  *best = bound;
  window->known = int_max(window->known, bound);
  return int_at_most(window->goal, bound);
}

// Removes one term in each way that there is: first looking one step ahead, then searching on.
static Int bound_without(Facts *facts, Linear *form, uint32_t index, Int best, Window *window,
                         const Path *path) {
  LinearTerm term = form->terms[index];
  Relations relations;
  find_relations(facts, term.atom, term.coefficient < 0 ? -1 : 1, &relations);
  for (int searches = relations.count < 2; searches < 2; searches++)
    for (const Relation *r = relations.at; r < relations.at + relations.count; r++)
      if (!is_on_path(path, r->key) &&
          improve(&best, window, bound_through(facts, form, index, r, window, path, searches)))
        return best;
  Expr choice = choice_in(facts, term);
  if (choice && improve(&best, window, bound_by_cases(facts, form, choice, *window, path)))
    return best;
  Interval range = atom_range(facts, term.atom);
  form->constant = plus_least(facts, form->constant, term, &range);
  if (!int_is_finite(form->constant))
    return best;
  linear_remove(form, index);
  return int_max(best, form->count ? lower_bound(facts, form, window, path) : form->constant);
}

// A common divisor of the terms.
static int64_t content_of(Facts *facts, const Linear *form) {
  Arena *arena = facts->arena;
  if (facts->deep_length) {
    Int divisor = facts_divisor_of_terms(facts, linear_node(facts->pool, form));
    if (is_coefficient(divisor) && int_sign(divisor))
      return int_to_int64(divisor);
  }
  int64_t content = llabs(form->terms[0].coefficient);
  for (uint32_t i = 1; i < form->count && content != 1; i++)
    content = int_to_int64(int_gcd(arena, int_of(content), int_of(form->terms[i].coefficient)));
  return content;
}

// May change `form`.
static Int lower_bound(Facts *facts, Linear *form, const Window *window, const Path *path) {
  Arena *arena = facts->arena;
  merge_lifts(facts, form);
  Int least = least_by_ranges(facts, form);
  if (path->length >= MAX_PROOF_LENGTH || !facts->steps_left || int_at_most(window->goal, least))
    return least;
  uint32_t open = last_open_term(facts, form);
  Window left = {int_max(window->known, least), window->goal};
  if (open == form->count || int_at_most(optimistic_bound(facts, form), left.known) ||
      budget_is_spent(budget_of(facts)))
    return least;
  if (facts->deep_length && path->length >= facts->deep_length) {
    facts->was_cut = true;
    return least;
  }
  facts->steps_left--;
  charge_inference(facts);
  // A sum whose coefficients share a factor takes only every such value.
  int64_t content = content_of(facts, form);
  if (content == 1)
    return bound_without(facts, form, open, least, &left, path);
  Int constant = form->constant;
  left.known = int_plus(arena, left.known, 1 - content);
  Int best = bound_without(facts, form, open, least, &left, path);
  return int_is_finite(best)
             ? int_add(arena, best, int_mod(arena, int_sub(arena, constant, best), int_of(content)))
             : best;
}

// The same step, taken forwards: -e <= 0, so what is left of it is not positive either.
void facts_assume_resolvents(Facts *facts, Expr e) {
  ExprPool *pool = facts->pool;
  Linear form, rest;
  linear_start(&form, INT_ZERO);
  if (!linear_add(facts->arena, &form, -1, e))
    return;
  uint32_t last = form.count - 1;
  LinearTerm term = form.terms[last];
  Relations relations;
  find_relations(facts, term.atom, term.coefficient < 0 ? -1 : 1, &relations);
  for (const Relation *r = relations.at; r < relations.at + relations.count; r++)
    if ((!r->is_assumed || r->key->args[r->key->count - 1] == term.atom) &&
        eliminate(facts, &form, last, r, &rest))
      facts_assume(facts, expr_le(pool, linear_node(pool, &rest), pool->zero));
  form.constant = plus_least(facts, form.constant, term, range_of(facts, term.atom));
  linear_remove(&form, last);
  if (int_is_finite(form.constant))
    facts_assume(facts, expr_le(pool, linear_node(pool, &form), pool->zero));
}

// The leaves that a chain of two relations or fewer ties to one of these.
static uint64_t linked_leaves(const Facts *facts, uint64_t leaves) {
  if (!(leaves & facts->top.related))
    return leaves;
  uint32_t newest = MAX_RELATED_TERMS * MAX_RELATIONS;
  uint32_t first = facts->links.count > newest ? facts->links.count - newest : 0;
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
    LinearTerm term = form->terms[i];
    uint64_t others = 0;
    for (uint32_t j = 0; j < form->count; j++)
      others |= j == i ? 0 : form->terms[j].atom->leaves;
    if (term.atom->repeats || linked_leaves(facts, term.atom->leaves) & others ||
        has_linked_leaves(facts, term.atom->leaves))
      continue;
    Int least = plus_least(facts, form->constant, term, range_of(facts, term.atom));
    if (!int_is_finite(least))
      return;
    form->constant = least;
    linear_remove(form, i);
  }
}

// A lower bound of y - x.
static Int search(Facts *facts, Expr y, Expr x, const Window *window) {
  // A deep proof follows chains of relations that are longer than these shortcuts look.
  bool takes_shortcuts = int_is_finite(window->goal) && !facts->deep_length;
  Linear form;
  linear_start(&form, INT_ZERO);
  if (takes_shortcuts && !x->repeats && !y->repeats && !(x->leaves & y->leaves) &&
      !has_linked_leaves(facts, x->leaves | y->leaves))
    return int_sub(facts->arena, range_of(facts, y)->low, range_of(facts, x)->high);
  if (!linear_add(facts->arena, &form, 1, y) || !linear_add(facts->arena, &form, -1, x))
    return range_of(facts, expr_sub(facts->pool, y, x))->low;
  if (takes_shortcuts)
    drop_loose_terms(facts, &form);
  if (!facts->proofs++)
    facts->steps_left = facts->deep_length ? STEPS_PER_DEEP_PROOF
                        : facts->nesting   ? STEPS_PER_RULE
                                           : STEPS_PER_PROOF;
  Int bound = lower_bound(facts, &form, window, &(Path){0});
  facts->proofs--;
  return bound;
}

#define ANY_BOUND (&(Window){INT_MINUS_INFINITY, INT_INFINITY})

static bool is_only_in_its_range(const Facts *facts, Expr e) {
  return !e->repeats && !(e->leaves & facts->top.related);
}

Int facts_lower_bound(Facts *facts, Expr e) {
  Int least = range_of(facts, e)->low;
  if (is_only_in_its_range(facts, e))
    return least;
  return int_max(least, search(facts, e, facts->pool->zero, ANY_BOUND));
}

Int facts_upper_bound(Facts *facts, Expr e) {
  Int most = range_of(facts, e)->high;
  if (is_only_in_its_range(facts, e))
    return most;
  return int_min(most, int_neg(facts->arena, search(facts, facts->pool->zero, e, ANY_BOUND)));
}

bool facts_are_assumed(Facts *facts, Expr condition) {
  const Known *known = facts_known(facts, condition);
  return condition == facts->pool->always || (known && int_is(known->range.low, 1));
}

bool facts_prove_gap(Facts *facts, Expr x, Expr y, Int gap) {
  ExprPool *pool = facts->pool;
  // y - x >= gap - 1 is enough if y - x != gap - 1 was assumed.
  bool may_be_excluded = (x->leaves | y->leaves) & facts->top.excluding;
  Int found =
      search(facts, y, x, &(Window){int_plus(facts->arena, gap, -1 - may_be_excluded), gap});
  if (int_at_most(gap, found))
    return true;
  return may_be_excluded && int_equal(int_plus(facts->arena, found, 1), gap) &&
         facts_are_assumed(facts, expr_ne(pool, expr_sub(pool, y, x), expr_const(pool, found)));
}

bool facts_prove_at_least(Facts *facts, Expr e, Int bound) {
  const Interval *range = range_of(facts, e);
  return int_at_most(bound, range->low) ||
         (int_at_most(bound, range->high) && facts_prove_gap(facts, facts->pool->zero, e, bound));
}

bool facts_prove_at_most(Facts *facts, Expr e, Int bound) {
  const Interval *range = range_of(facts, e);
  return int_at_most(range->high, bound) ||
         (int_at_most(range->low, bound) &&
          facts_prove_gap(facts, e, facts->pool->zero, int_neg(facts->arena, bound)));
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
  const Interval *truth = range_of(facts, condition);
  if (facts->contradiction || interval_is_point(*truth))
    return facts->contradiction || int_is(truth->low, 1);
  if (!expr_is_comparison(condition) &&
      budget_exceeds(budget_of(facts), condition->size, MAX_TREE_SIZE))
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
