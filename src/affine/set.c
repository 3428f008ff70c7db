// Integer sets: emptiness, and constraints that others imply.
#include "affine/transform.h"
#include "base/limits.h"
#include "expr/rewrite.h"

// Whether the facts and the constraints, that at `skipped` aside, imply `condition`.
static bool follows(Facts *facts, const FormVec *constraints, uint32_t skipped, Expr condition) {
  uint32_t mark = facts_mark(facts);
  for (uint32_t i = 0; i < constraints->count; i++)
    if (i != skipped)
      facts_assume(facts, constraints->at[i]->meaning);
  bool holds = facts_are_contradictory(facts) || facts_prove(facts, condition);
  facts_release(facts, mark);
  return holds;
}

// x mod c + r as x - c * floor(x / c) + r; anything else as it is.
static Expr without_remainder(ExprPool *pool, Expr e) {
  Expr atom = expr_term(e, 0).atom;
  if (expr_term_count(e) != 1 || atom->kind != EXPR_MOD)
    return e;
  Expr x = atom->args[0], c = atom->args[1];
  return expr_replace(pool, e, atom,
                      expr_sub(pool, x, expr_mul(pool, c, expr_floordiv(pool, x, c))));
}

// Solves an equation for an input, if it has one with a coefficient of 1 or -1, and substitutes
// that in the other constraints. Their remainders then reduce.
static void substitute_equation(ExprPool *pool, Expr *constraints, uint32_t count, uint32_t index) {
  Expr e = without_remainder(pool, constraints[index]->args[0]);
  for (uint32_t t = expr_term_count(e); t--;) {
    Term term = expr_term(e, t);
    if (!expr_is_leaf(term.atom) || !int_is(int_abs(pool->arena, term.coefficient), 1))
      continue;
    Expr value =
        expr_scale(pool, expr_without(pool, e, term), int_neg(pool->arena, term.coefficient));
    for (uint32_t i = 0; i < count; i++)
      if (i != index && !budget_exceeds(&pool->budget, constraints[i]->size + (uint64_t)value->size,
                                        MAX_SPLIT_SIZE))
        constraints[i] = expr_replace(pool, constraints[i], term.atom, value);
    return;
  }
}

static bool is_empty(Facts *facts, const AffineMap *set) {
  ExprPool *pool = facts_pool(facts);
  uint32_t mark = facts_mark(facts), count = set->results.count;
  Expr *constraints = arena_copy(pool->arena, set->results.at, count * sizeof(Expr));
  for (uint32_t i = 0; i < count && !budget_is_spent(&pool->budget); i++)
    if (constraints[i]->kind == EXPR_ZERO && constraints[i]->leaf &&
        constraints[i]->size <= MAX_SPLIT_SIZE)
      substitute_equation(pool, constraints, count, i);
  for (uint32_t i = 0; i < count; i++)
    facts_assume(facts, constraints[i]);
  bool is_refuted = facts_prove_thoroughly(facts, pool->never);
  facts_release(facts, mark);
  return is_refuted;
}

// Puts two constraints that amount to one, such as x >= 0 and -x >= 0, in the place of the first.
static bool merge_into_earlier(ExprPool *pool, FormVec *forms, uint32_t later,
                               uint32_t dimensions) {
  for (uint32_t i = 0; i < later; i++) {
    Form a = forms->at[i], b = forms->at[later];
    Form both = form_of(pool, expr_and(pool, a->meaning, b->meaning), dimensions);
    if (both && both->cost <= a->cost + b->cost) {
      forms->at[i] = both;
      return true;
    }
  }
  return false;
}

void affine_set_simplify(Facts *facts, AffineMap *set) {
  ExprPool *pool = facts_pool(facts);
  affine_map_simplify(pool, facts, set);
  Allowance outer = budget_open(&pool->budget, MAX_AFFINE_STEPS);
  bool empty = is_empty(facts, set);
  FormVec forms = empty ? (FormVec){0} : set->forms;
  for (uint32_t i = forms.count; i-- && !budget_is_spent(&pool->budget);)
    if (follows(facts, &forms, i, forms.at[i]->meaning) ||
        merge_into_earlier(pool, &forms, i, set->dimensions))
      memmove(forms.at + i, forms.at + i + 1, (--forms.count - i) * sizeof(Form));
  budget_close(&pool->budget, outer);
  *set = (AffineMap){.dimensions = set->dimensions, .symbols = set->symbols};
  vec_each (form, &forms)
    affine_map_add(pool, set, *form);
  if (!forms.count)
    affine_map_add(pool, set, form_of(pool, empty ? pool->never : pool->always, 0));
}
