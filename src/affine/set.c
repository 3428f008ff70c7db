// Integer sets: emptiness by Fourier-Motzkin elimination, and constraints that others imply.
#include "affine/transform.h"

enum { MAX_CONSTRAINTS = 64, MAX_ROWS = 200, MAX_EQUALITY_STEPS = 200 };

// Rows are sums whose atoms count as unknowns of their own, which can only add solutions.
typedef struct {
  ExprPool *pool;
  ExprVec zero, nonnegative;
  Map defined; // the divisions whose bounds are among the rows
  uint32_t last_symbol;
  bool is_empty;
} System;

// Dividing by the coefficients' common factor rounds the constant down, as only integers allow.
static void add_inequality(System *system, Expr row) {
  ExprPool *pool = system->pool;
  if (expr_is_const(row)) {
    system->is_empty |= int_sign(row->value) < 0;
    return;
  }
  row = expr_divide_terms(pool, row, expr_content(pool, row));
  vec_each (other, &system->nonnegative) {
    if ((*other)->leaf != row->leaf || expr_term_count(*other) != expr_term_count(row) ||
        !expr_is_const(expr_sub(pool, *other, row)))
      continue;
    *other = int_less(row->value, (*other)->value) ? row : *other;
    return;
  }
  if (system->nonnegative.count < MAX_ROWS)
    vec_push(pool->arena, &system->nonnegative, row);
}

// `row` with each quotient and remainder by a constant as an unknown that other rows bound.
static Expr linearized(System *system, Expr row) {
  ExprPool *pool = system->pool;
  SumBuilder sum;
  sum_start(&sum, pool, expr_constant_term(row));
  for (uint32_t i = 0; i < expr_term_count(row); i++) {
    Expr atom = expr_term(row, i).atom, meaning = map_get(&system->defined, atom->id);
    bool is_division = atom->kind == EXPR_FLOORDIV || atom->kind == EXPR_MOD;
    if (!meaning && is_division && expr_is_const(atom->args[1])) {
      Expr quotient = expr_symbol(pool, ++system->last_symbol, 0), divisor = atom->args[1];
      Expr remainder =
          expr_sub(pool, linearized(system, atom->args[0]), expr_mul(pool, divisor, quotient));
      add_inequality(system, remainder);
      add_inequality(system, expr_plus(pool, expr_sub(pool, divisor, remainder), -1));
      meaning = atom->kind == EXPR_MOD ? remainder : quotient;
      *map_slot(pool->arena, &system->defined, atom->id) = (void *)meaning;
    }
    sum_add(&sum, expr_term(row, i).coefficient, meaning ? meaning : atom);
  }
  return sum_finish(&sum);
}

// Adds to each row its coefficient of `atom` times `change`.
static void shift_unknown(System *system, Expr atom, Expr change) {
  ExprPool *pool = system->pool;
  vec_each (row, &system->zero)
    *row = expr_add_scaled(pool, *row, expr_coefficient(*row, atom), change);
  ExprVec rows = system->nonnegative;
  system->nonnegative = (ExprVec){0};
  vec_each (row, &rows)
    add_inequality(system, expr_add_scaled(pool, *row, expr_coefficient(*row, atom), change));
}

// One step of Euclid's algorithm on the coefficients of the last equation, by a change of unknowns
// that keeps them integers. A coefficient of 1 solves the equation.
static void reduce_equation(System *system) {
  ExprPool *pool = system->pool;
  Arena *arena = pool->arena;
  Expr row = vec_last(&system->zero);
  Int content = expr_content(pool, row);
  if (expr_is_const(row) || !int_divides(arena, content, row->value)) {
    system->is_empty |= vec_pop(&system->zero) != pool->zero;
    return;
  }
  row = expr_divide_terms(pool, row, content);
  Term least = expr_term(row, 0);
  for (uint32_t i = 1; i < expr_term_count(row); i++)
    if (int_less(int_abs(arena, expr_term(row, i).coefficient), int_abs(arena, least.coefficient)))
      least = expr_term(row, i);
  bool is_unit = int_is(int_abs(arena, least.coefficient), 1);
  SumBuilder change;
  sum_start(&change, pool, int_floordiv(arena, row->value, least.coefficient));
  for (uint32_t i = 0; i < expr_term_count(row); i++) {
    Term term = expr_term(row, i);
    if (is_unit || term.atom != least.atom)
      sum_add(&change, int_floordiv(arena, term.coefficient, least.coefficient), term.atom);
  }
  shift_unknown(system, least.atom, expr_neg(pool, sum_finish(&change)));
}

// The unknown whose elimination makes the fewest rows.
static Expr cheapest_unknown(System *system) {
  Expr best = NULL;
  uint32_t fewest = UINT32_MAX;
  vec_each (candidate, &system->nonnegative) {
    Expr atom = expr_term(*candidate, expr_term_count(*candidate) - 1).atom;
    uint32_t lower = 0, upper = 0;
    vec_each (row, &system->nonnegative) {
      int sign = int_sign(expr_coefficient(*row, atom));
      lower += sign > 0, upper += sign < 0;
    }
    if (lower * upper < fewest)
      best = atom, fewest = lower * upper;
  }
  return best;
}

// From a*x + p >= 0 and q - b*x >= 0 follows b*p + a*q >= 0.
static void eliminate(System *system, Expr atom) {
  ExprPool *pool = system->pool;
  ExprVec rows = system->nonnegative;
  system->nonnegative = (ExprVec){0};
  vec_each (row, &rows)
    if (!int_sign(expr_coefficient(*row, atom)))
      vec_push(pool->arena, &system->nonnegative, *row);
  vec_each (lower, &rows) {
    Int a = expr_coefficient(*lower, atom);
    for (uint32_t i = 0; int_sign(a) > 0 && i < rows.count; i++) {
      Int b = int_neg(pool->arena, expr_coefficient(rows.at[i], atom));
      if (int_sign(b) > 0 && system->nonnegative.count < MAX_ROWS)
        add_inequality(system, expr_add_scaled(pool, expr_scale(pool, *lower, b), a, rows.at[i]));
    }
  }
}

// Whether the constraints are shown to have no integer solution. Rows over the budget are left out.
static bool is_infeasible(ExprPool *pool, const AffineMap *set) {
  const FormVec *constraints = &set->forms;
  System system = {.pool = pool, .last_symbol = affine_map_inputs(set)};
  for (uint32_t i = 0; i < constraints->count; i++) {
    Expr row = linearized(&system, constraints->at[i]->left->meaning);
    if (constraints->at[i]->kind == FORM_ZERO)
      vec_push(pool->arena, &system.zero, row);
    else
      add_inequality(&system, row);
  }
  for (int step = 0; system.zero.count && !system.is_empty && step < MAX_EQUALITY_STEPS; step++)
    reduce_equation(&system);
  while (system.nonnegative.count && !system.is_empty)
    eliminate(&system, cheapest_unknown(&system));
  return system.is_empty;
}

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

static bool is_empty(Facts *facts, const AffineMap *set) {
  ExprPool *pool = facts_pool(facts);
  for (uint32_t i = 0; i < set->forms.count; i++)
    if (follows(facts, &set->forms, i, expr_not(pool, set->results.at[i])))
      return true;
  return is_infeasible(pool, set);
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
  if (set->results.count > MAX_CONSTRAINTS)
    return;
  bool empty = is_empty(facts, set);
  FormVec forms = empty ? (FormVec){0} : set->forms;
  for (uint32_t i = forms.count; i--;)
    if (follows(facts, &forms, i, forms.at[i]->meaning) ||
        merge_into_earlier(pool, &forms, i, set->dimensions))
      memmove(forms.at + i, forms.at + i + 1, (--forms.count - i) * sizeof(Form));
  *set = (AffineMap){.dimensions = set->dimensions, .symbols = set->symbols};
  vec_each (form, &forms)
    affine_map_add(pool, set, *form);
  if (!forms.count)
    affine_map_add(pool, set, form_of(pool, empty ? pool->never : pool->always, 0));
}
