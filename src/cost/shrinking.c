#include "cost/shrinking.h"

#include "cost/basis.h"
#include "cost/estimate.h"
#include "cost/shorten.h"

enum { MAX_DIVISOR = 16, MAX_SHARING_CALLS = 4, MAX_POWER = 3, MAX_SLOPE = 64 };

struct Shrinking {
  Expr size;
  Expr at_root;      // max(0, size) there
  int64_t divisor;   // 1 if there is none
  bool is_shared;    // the calls of an activation share the size between them
  int64_t branching; // 0 unless it is constant
};

static ExprVec joined(Arena *arena, const ExprVec *guard, const ExprVec *more) {
  ExprVec all = *guard;
  all.capacity = all.count;
  vec_each (condition, more)
    vec_push(arena, &all, *condition);
  return all;
}

static Transition *where(const CallTree *tree, ExprVec guard) {
  return arena_copy(tree->system.pool->arena, &(Transition){.from = 1, .guard = guard},
                    sizeof(Transition));
}

// ---- The size ----

// Whether factor * size' - size is at most `bound` at each call.
static bool each_call(CallTree *tree, Expr size, int64_t factor, int64_t bound) {
  ExprPool *pool = tree->system.pool;
  vec_each (call, &tree->system.transitions) {
    Expr next = expr_scale(pool, updated(pool, &(*call)->update, size), int_of(factor));
    if ((*call)->from && !system_at_most(&tree->system, *call, expr_sub(pool, next, size), bound))
      return false;
  }
  return true;
}

// A call whose size is not positive gives nothing back to the others, so each subset is tried.
static bool is_shared(CallTree *tree, Expr size) {
  const Recursion *recursion = tree->recursion;
  ExprPool *pool = recursion->pool;
  uint32_t count = recursion->calls.count;
  if (recursion->functions.at[0].calls_in_loop || count > MAX_SHARING_CALLS)
    return false;
  for (uint32_t subset = 1; subset < 1U << count; subset++) {
    ExprVec guard = {0};
    Expr excess = expr_neg(pool, size);
    for (uint32_t i = 0; i < count; i++)
      if (subset >> i & 1) {
        guard = joined(pool->arena, &guard, &recursion->calls.at[i]->guard);
        excess = expr_add(pool, excess, updated(pool, &recursion->calls.at[i]->update, size));
      }
    const Transition *together = where(tree, guard);
    if (system_is_feasible(&tree->system, together) &&
        !system_at_most(&tree->system, together, excess, -1))
      return false;
  }
  return true;
}

static Shrinking shrinking_by(CallTree *tree, Expr size) {
  Shrinking s = {size, .divisor = 1};
  if (!each_call(tree, size, 0, -1) || !each_call(tree, size, 1, -1))
    return s;
  while (s.divisor < MAX_DIVISOR && each_call(tree, size, s.divisor + 1, 0))
    s.divisor++;
  s.is_shared = is_shared(tree, size);
  return s;
}

static int merit(const Shrinking *s) {
  return 2 * (s->divisor > 1) + s->is_shared;
}

Shrinking *shrinking_find(CallTree *tree) {
  enum { BEST = 3 };
  System *system = &tree->system;
  ExprPool *pool = system->pool;
  Shrinking best = {.divisor = 1};
  const Transition *last = system->transitions.count ? vec_last(&system->transitions) : NULL;
  ExprVec slacks = last && last->from ? system_slacks(system, last) : (ExprVec){0};
  vec_each (slack, &slacks) {
    if (merit(&best) == BEST || !system_is_state(system, 1, *slack) ||
        system_is_fixed(system, *slack))
      continue;
    Shrinking s = shrinking_by(tree, expr_plus(pool, *slack, 1));
    best = merit(&s) > merit(&best) ? s : best;
  }
  if (!merit(&best))
    return NULL;
  Expr branching = tree->recursion->functions.at[0].branching;
  if (branching && expr_is_const(branching) && is_telling(branching->value))
    best.branching = int_to_int64(branching->value);
  best.at_root = positive_part(pool, call_tree_at_root(tree, best.size));
  return arena_copy(pool->arena, &best, sizeof best);
}

// ---- Sums of powers of the size ----

// Also the number of levels that have a positive size.
Expr shrinking_depth(const CallTree *tree) {
  const Shrinking *s = tree->shrinking;
  ExprPool *pool = tree->system.pool;
  if (s->divisor == 1)
    return s->at_root;
  return expr_plus(
      pool,
      expr_binary(pool, EXPR_ILOG, call_tree_at_root(tree, s->size), expr_int(pool, s->divisor)),
      1);
}

// An activation that calls uses up one of the size.
Expr shrinking_calls(const CallTree *tree) {
  const Shrinking *s = tree->shrinking;
  return s->is_shared && s->branching > 1
             ? expr_scale(tree->system.pool, s->at_root, int_of(s->branching))
             : NULL;
}

// Of max(0, w)^power over the tree. With a calls that divide by b, the sum over a level changes by
// a / b^power from one level to the next.
static Expr sum_of_power(const CallTree *tree, uint32_t power, Expr activations) {
  const Shrinking *s = tree->shrinking;
  ExprPool *pool = tree->system.pool;
  Expr top = pool->one, levels = shrinking_depth(tree);
  int64_t a = s->branching, fall = 1;
  for (uint32_t i = 0; i < power; i++) {
    top = expr_mul(pool, top, s->at_root);
    fall *= s->divisor;
  }
  if (!power)
    return activations;
  if (a && a < fall)
    return expr_scale(pool, top, int_of((fall - 1) / (fall - a) + 1));
  if (s->is_shared || a == fall)
    return expr_mul(pool, top, levels);
  if (!a)
    return expr_mul(pool, top, activations);
  return expr_scale(pool, expr_binary(pool, EXPR_POW, expr_int(pool, a), levels),
                    int_of((fall - 1) / (a - fall) + 1));
}

// ---- Work as a polynomial in the size ----

// In max(0, w). The coefficients are over the values at the root, and never negative.
typedef struct {
  Expr at[MAX_POWER + 1]; // the first is NULL if there is no bound
} Polynomial;

typedef struct {
  CallTree *tree;
  const Transition *moment;
  const Transition *cases[2]; // the same with w >= 1, and with w <= 0; NULL if that cannot be
  bool is_relaxed;
} Work;

static Polynomial line(ExprPool *pool, Expr constant, int64_t slope) {
  Polynomial p = {{constant, expr_int(pool, slope)}};
  for (uint32_t i = 2; i <= MAX_POWER; i++)
    p.at[i] = pool->zero;
  return p;
}

static Polynomial by_greatest_value(const Work *w, Expr e) {
  ExprPool *pool = w->tree->system.pool;
  return line(pool, positive_part(pool, ranking_upper(w->tree->ranking, w->moment, e)), 0);
}

static Polynomial by_slope(const Work *w, Expr e) {
  enum { SMALL = 1 << 10 };
  System *system = &w->tree->system;
  ExprPool *pool = system->pool;
  Int at_leaf = w->cases[1] ? int_max(INT_ZERO, system_most(system, w->cases[1], e)) : INT_ZERO;
  for (int64_t slope = 1; slope <= MAX_SLOPE && int_less(at_leaf, int_of(SMALL)); slope *= 2) {
    Expr excess = expr_add_scaled(pool, e, int_of(-slope), w->tree->shrinking->size);
    Int most = w->cases[0] ? system_most(system, w->cases[0], excess) : INT_ZERO;
    if (int_less(most, int_of(SMALL)))
      return line(pool, expr_const(pool, int_max(most, at_leaf)), slope);
  }
  return (Polynomial){0};
}

static Polynomial product(ExprPool *pool, Polynomial a, Polynomial b) {
  Polynomial p = line(pool, a.at[0] && b.at[0] ? pool->zero : NULL, 0);
  for (uint32_t i = 0; p.at[0] && i <= MAX_POWER; i++)
    for (uint32_t j = 0; p.at[0] && j <= MAX_POWER; j++) {
      Expr term = expr_mul(pool, a.at[i], b.at[j]);
      if (i + j <= MAX_POWER)
        p.at[i + j] = expr_add(pool, p.at[i + j], term);
      else if (term != pool->zero)
        p.at[0] = NULL;
    }
  return p;
}

static Polynomial polynomial_of(Work *w, Expr e);

// NULL unless `e` is a sum with positive coefficients, or a product of what is never negative.
static Polynomial by_operands(Work *w, Expr e) {
  ExprPool *pool = w->tree->system.pool;
  bool is_sum = e->kind == EXPR_SUM;
  Polynomial p = line(pool, is_sum ? expr_const(pool, int_max(INT_ZERO, e->value)) : pool->one, 0);
  for (uint32_t i = 0; p.at[0] && i < e->count; i++) {
    if (is_sum ? int_sign(e->coefficients[i]) < 0
               : !system_at_most(&w->tree->system, w->moment, expr_neg(pool, e->args[i]), 0))
      return (Polynomial){0};
    Polynomial operand = polynomial_of(w, e->args[i]);
    if (!is_sum || !operand.at[0]) {
      p = product(pool, p, operand);
      continue;
    }
    for (uint32_t j = 0; j <= MAX_POWER; j++)
      p.at[j] = expr_add_scaled(pool, p.at[j], e->coefficients[i], operand.at[j]);
  }
  return p;
}

// It is at least max(0, e).
static Polynomial polynomial_of(Work *w, Expr e) {
  Degree degree = degree_of(e);
  if (degree < DEGREE_LINEAR || !(e->leaves & w->tree->shrinking->size->leaves))
    return by_greatest_value(w, e);
  Polynomial p = degree == DEGREE_LINEAR ? by_slope(w, e) : (Polynomial){0};
  if (!p.at[0] && (e->kind == EXPR_SUM || e->kind == EXPR_PRODUCT))
    p = by_operands(w, e);
  if (!p.at[0] && !w->is_relaxed) {
    w->is_relaxed = true;
    p = polynomial_of(w, as_polynomial(w->tree->system.pool, e));
    w->is_relaxed = false;
  }
  return p.at[0] ? p : by_greatest_value(w, e);
}

Expr shrinking_sum(CallTree *tree, const ExprVec *guard, Expr work, Expr activations) {
  ExprPool *pool = tree->system.pool;
  Work w = {tree, .moment = call_tree_moment(tree, 0, guard)};
  Expr test = expr_lt(pool, pool->zero, tree->shrinking->size);
  for (int i = 0; i < 2; i++, test = expr_not(pool, test)) {
    const Transition *moment = where(tree, joined(pool->arena, guard, &(ExprVec){&test, 1, 1}));
    w.cases[i] = system_is_feasible(&tree->system, moment) ? moment : NULL;
  }
  Polynomial p = polynomial_of(&w, system_simplify(&tree->system, w.moment, work));
  Expr sum = p.at[0] ? pool->zero : NULL;
  for (uint32_t i = 0; sum && i <= MAX_POWER; i++)
    sum = expr_add(pool, sum, expr_mul(pool, p.at[i], sum_of_power(tree, i, activations)));
  return sum;
}
