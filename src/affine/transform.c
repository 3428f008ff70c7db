// Composing, simplifying and pruning affine maps.
#include "affine/transform.h"

#include "affine/simplify.h"
#include "base/limits.h"

#include <math.h>

// Composing is a choice and weakens no answer. Past these, two maps are cheaper than one.
enum {
  MAX_COMPOSED_COST = 16 * DIVISION_COST,
  MAX_COMPOSED_SIZE = 100,
  MAX_COMPOSED_DEPTH = MAX_EXPR_DEPTH / 4,
};

bool affine_map_compose(ExprPool *pool, const AffineMap *map, const Form *inputs,
                        uint32_t dimensions, uint32_t symbols, AffineMap *result) {
  uint32_t deepest = 0;
  for (uint32_t i = 0; i < affine_map_inputs(map); i++)
    deepest = inputs[i]->depth > deepest ? inputs[i]->depth : deepest;
  AffineMap composed = {.dimensions = dimensions, .symbols = symbols};
  for (uint32_t i = 0; i < map->results.count; i++) {
    Form outer = affine_map_form(pool, map, i);
    if (deepest && outer->depth + deepest > MAX_COMPOSED_DEPTH)
      return false;
    Form form = form_substitute(pool, outer, inputs);
    Expr meaning = (form->meaning->width ? form->left : form)->meaning;
    if (!form_is_affine(form, dimensions) ||
        (deepest && (form->cost > MAX_COMPOSED_COST || meaning->size > MAX_COMPOSED_SIZE ||
                     !form_of(pool, meaning, dimensions))))
      return false;
    affine_map_add(pool, &composed, form);
  }
  *result = composed;
  return true;
}

static void mark_inputs(Form form, bool *is_used) {
  for (; form && form->first_input != UINT32_MAX; form = form->left) {
    if (form->kind == FORM_INPUT)
      is_used[form->number] = true;
    mark_inputs(form->right, is_used);
  }
}

const bool *affine_map_drop_unused(ExprPool *pool, AffineMap *map) {
  uint32_t count = affine_map_inputs(map);
  bool *is_used = arena_array(pool->arena, bool, count);
  for (uint32_t i = 0; i < map->results.count; i++)
    mark_inputs(affine_map_form(pool, map, i), is_used);
  if (!memchr(is_used, false, count))
    return is_used;
  Form *inputs = arena_array(pool->arena, Form, count);
  AffineMap smaller = {0};
  for (uint32_t i = 0; i < count; i++) {
    inputs[i] = form_input(pool, affine_map_inputs(&smaller));
    *(i < map->dimensions ? &smaller.dimensions : &smaller.symbols) += is_used[i];
  }
  for (uint32_t i = 0; i < map->results.count; i++)
    affine_map_add(pool, &smaller, form_substitute(pool, affine_map_form(pool, map, i), inputs));
  *map = smaller;
  return is_used;
}

uint64_t affine_map_cost(ExprPool *pool, const AffineMap *map) {
  uint64_t cost = 0;
  for (uint32_t i = 0; i < map->results.count; i++)
    cost += affine_map_form(pool, map, i)->cost;
  return cost;
}

static void assume_defined(Facts *facts, Form form) {
  ExprPool *pool = facts_pool(facts);
  for (; form && form->cost >= DIVISION_COST; form = form->left) {
    if (form->kind >= FORM_FLOORDIV && form->kind <= FORM_MOD &&
        !expr_is_const(form->right->meaning))
      facts_assume(facts, expr_lt(pool, pool->zero, form->right->meaning));
    assume_defined(facts, form->right);
  }
}

void affine_map_assume_defined(Facts *facts, const AffineMap *map) {
  for (uint32_t i = 0; i < map->results.count; i++)
    assume_defined(facts, affine_map_form(facts_pool(facts), map, i));
}

// A rough bound on the value of `form` for inputs of 31 bits. `*peak` is the largest on the way.
static double magnitude(Form form, double *peak) {
  if (!form->left)
    return form->kind == FORM_INPUT ? 0x1p31 : fabs((double)form->number);
  double left = magnitude(form->left, peak), right = form->right ? magnitude(form->right, peak) : 0;
  double result = left + right;
  if (form->kind == FORM_MUL)
    result = left * right;
  else if (form->kind == FORM_MOD)
    result = right;
  else if (form->kind == FORM_FLOORDIV || form->kind == FORM_CEILDIV)
    result = form->right->kind == FORM_CONSTANT && right > 0 ? left / right : left;
  *peak = result > *peak ? result : *peak;
  return result;
}

// Expressions are equal as unbounded integers, but are run in 64 bits.
static bool overflows_sooner(Form form, Form original) {
  double peak = 0, original_peak = 0;
  magnitude(form, &peak);
  magnitude(original, &original_peak);
  return peak >= 0x1p63 && peak > original_peak;
}

// `form`, or one for `meaning` if that is better. A tie goes to the normal form of the same
// meaning.
static Form better_form(ExprPool *pool, const AffineMap *map, Form form, Expr meaning) {
  Form other =
      meaning->leaf <= affine_map_inputs(map) ? form_of(pool, meaning, map->dimensions) : NULL;
  bool is_better = other && (other->cost < form->cost ||
                             (other->cost == form->cost && other->meaning == form->meaning));
  return is_better && !overflows_sooner(other, form) ? other : form;
}

static Form simplified(ExprPool *pool, Facts *facts, const AffineMap *map, Form form) {
  if (form->meaning->width) {
    form = form_new(pool, form->kind, simplified(pool, facts, map, form->left), NULL);
    if (form->left->kind == FORM_CONSTANT)
      return form_of(pool, form->meaning, 0);
  }
  form = better_form(pool, map, form, form->meaning);
  if (!facts || form->cost < DIVISION_COST)
    return form;
  return better_form(pool, map, form, affine_simplify(facts, form->meaning));
}

void affine_map_simplify(ExprPool *pool, Facts *facts, AffineMap *map) {
  AffineMap simple = {.dimensions = map->dimensions, .symbols = map->symbols};
  for (uint32_t i = 0; i < map->results.count; i++)
    affine_map_add(pool, &simple, simplified(pool, facts, map, affine_map_form(pool, map, i)));
  *map = simple;
}

void affine_map_prune(Facts *facts, const AffineMap *map, uint32_t first, uint32_t count,
                      ExprKind kind, AffineMap *kept) {
  ExprPool *pool = facts_pool(facts);
  const Expr *results = map->results.at + first;
  bool *is_dropped = arena_array(pool->arena, bool, count);
  Allowance outer = budget_open(&pool->budget, MAX_AFFINE_STEPS);
  for (uint32_t i = count; i-- && !budget_is_spent(&pool->budget);)
    for (uint32_t j = 0; j < count && !is_dropped[i]; j++)
      is_dropped[i] = j != i && !is_dropped[j] &&
                      facts_prove(facts, kind == EXPR_MIN ? expr_le(pool, results[j], results[i])
                                                          : expr_le(pool, results[i], results[j]));
  budget_close(&pool->budget, outer);
  for (uint32_t i = 0; i < count; i++)
    if (!is_dropped[i])
      affine_map_add(pool, kept, affine_map_form(pool, map, first + i));
}
