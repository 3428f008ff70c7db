#include "cost/stall.h"

#include "cost/estimate.h"
#include "expr/rewrite.h"

typedef struct {
  Basis *basis;
  System *system;
  const Loop *loop;
  TransitionSet backedges;
} Search;

static Expr change_of(const Search *s, const Transition *transition, Expr e) {
  ExprPool *pool = s->system->pool;
  return system_simplify(s->system, transition,
                         expr_sub(pool, updated(pool, &transition->update, e), e));
}

// Whether every path needs the slack, as they do that of the loop's own test.
static bool is_test(const Search *s, Expr slack) {
  set_each(i, s->backedges) if (!system_at_most(s->system, s->system->transitions.at[i],
                                                expr_neg(s->system->pool, slack), 0)) return false;
  return true;
}

// The variable of the slack that the path changes, or else one that another path does.
static const Value *variable_of(const Search *s, const Transition *stalling, Expr slack) {
  const Value *found = NULL;
  for (uint32_t k = 0; k < expr_term_count(slack); k++) {
    Expr atom = expr_term(slack, k).atom;
    const Value *value = expr_is_lifted_symbol(atom) ? basis_value(s->basis, atom) : NULL;
    if (!value || value->def || value->owner != s->loop->header)
      continue;
    if (!expr_is(change_of(s, stalling, atom), 0))
      return value;
    found = found ? found : value;
  }
  return found;
}

// What sets a path apart from the others: the first such condition on the state, or else the last
// on what it reads; or NULL.
static Expr distinction_of(const Search *s, const Transition *path) {
  Expr found = NULL;
  vec_each (condition, &path->guard) {
    if ((*condition)->kind == EXPR_NONNEGATIVE && is_test(s, (*condition)->args[0]))
      continue;
    if (system_is_state(s->system, path->from, *condition))
      return *condition;
    found = *condition;
  }
  return found;
}

// The condition under which the path does not lower the slack; NULL if it always does.
static Expr stalls_if(const Search *s, const Transition *path, Expr slack) {
  ExprPool *pool = s->system->pool;
  Expr change = change_of(s, path, slack);
  if (system_at_most(s->system, path, change, -1))
    return NULL;
  if (system_at_most(s->system, path, expr_neg(pool, change), 0))
    return pool->always;
  bool never_rises = system_at_most(s->system, path, change, 0);
  return (never_rises && expr_term_count(change) == 1 && expr_is_plain(change) ? expr_eq : expr_le)(
      pool, pool->zero, change);
}

static bool is_datum(void *basis, Expr e) {
  return expr_is_leaf(e) && basis_datum(basis, e);
}

static Stall stall_of(const Search *s, const Transition *path) {
  enum { LONGEST = 14 };
  ExprPool *pool = s->system->pool;
  vec_each (test, &path->guard) {
    Expr slack = (*test)->kind == EXPR_NONNEGATIVE ? (*test)->args[0] : NULL;
    if (!slack || !system_is_state(s->system, path->from, slack) ||
        expr_find(pool, slack, 1, is_datum, s->basis))
      continue;
    const Value *variable = variable_of(s, path, slack);
    Expr condition = variable && is_test(s, slack) ? stalls_if(s, path, slack) : NULL;
    if (!condition)
      continue;
    condition = condition == pool->always ? distinction_of(s, path) : condition;
    return (Stall){variable, condition && condition->size <= LONGEST ? condition : NULL};
  }
  return (Stall){0};
}

// A path through an inner loop is several transitions, and is not looked at.
Stall find_stall(Basis *basis, Model *model, Ranking *ranking, const Loop *loop) {
  Search s = {basis, model_system(model), loop, model_arrivals(model, loop, true)};
  set_each(i, s.backedges) if (s.system->transitions.at[i]->from != s.system->transitions.at[i]->to)
      s.backedges &= ~set_of(i);
  set_each(i, s.backedges) {
    Stall stall =
        ranking_count(ranking, set_of(i)) ? (Stall){0} : stall_of(&s, s.system->transitions.at[i]);
    if (stall.variable)
      return stall;
  }
  return (Stall){0};
}
