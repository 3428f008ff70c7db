#include "cost/system.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "cost/invariants.h"
#include "expr/rewrite.h"

_Static_assert(MAX_TRANSITIONS <= 8 * sizeof(TransitionSet), "a set holds every transition");

// ---- Updates and leaves ----

const Assignment *assignment_to(const Update *update, Expr leaf) {
  const Assignment *found = NULL;
  vec_each (assignment, update)
    if (assignment->variable->leaf == leaf->leaf && (!found || assignment->variable == leaf))
      found = assignment;
  return found;
}

static Expr update_rule(Rewriter *rewriter, Expr e) {
  if (!is_variable(e))
    return NULL;
  const Assignment *assignment = assignment_to(rewriter->context, e);
  if (!assignment || assignment->variable == e)
    return assignment ? assignment->value : e;
  if (e->width)
    return expr_trunc(rewriter->pool, assignment->value, e->width);
  return expr_wrap(rewriter->pool, assignment->value, e->args[0]->width, e->kind == EXPR_SEXT);
}

Expr updated(ExprPool *pool, const Update *update, Expr e) {
  uint64_t assigned = 0;
  vec_each (assignment, update)
    assigned |= assignment->variable->leaves;
  if (!(e->leaves & assigned))
    return e;
  return rewrite(&(Rewriter){pool, update_rule, (void *)update, .first_leaf = 1}, e);
}

typedef struct {
  const System *system;
  const ExprVec *variables;
} State;

static bool is_outside_state(void *context, Expr e) {
  const State *state = context;
  if (!expr_is_leaf(e))
    return false;
  vec_each (variable, state->variables)
    if ((*variable)->leaf == e->leaf)
      return false;
  return !state->system->is_input(state->system->context, e);
}

bool system_is_fixed(const System *system, Expr e) {
  return !expr_find(system->pool, e, 1, is_outside_state, &(State){system, &(ExprVec){0}});
}

bool system_is_state(const System *system, uint32_t location, Expr e) {
  State state = {system, &system->locations.at[location].variables};
  return !expr_find(system->pool, e, 1, is_outside_state, &state);
}

Expr system_varying_part(const System *system, Expr e) {
  SumBuilder sum;
  sum_start(&sum, system->pool, INT_ZERO);
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (!system_is_fixed(system, expr_term(e, i).atom))
      sum_add(&sum, expr_term(e, i).coefficient, expr_term(e, i).atom);
  return sum_finish(&sum);
}

static void add_slacks(ExprPool *pool, const ExprVec *conditions, ExprVec *slacks) {
  vec_each (condition, conditions) {
    ExprKind kind = (*condition)->kind;
    if (kind == EXPR_NONNEGATIVE || kind == EXPR_ZERO)
      vec_push(pool->arena, slacks, (*condition)->args[0]);
    if (kind == EXPR_ZERO)
      vec_push(pool->arena, slacks, expr_neg(pool, (*condition)->args[0]));
  }
}

ExprVec system_slacks(const System *system, const Transition *transition) {
  ExprVec slacks = {0};
  add_slacks(system->pool, &transition->guard, &slacks);
  add_slacks(system->pool, &system->locations.at[transition->from].invariants, &slacks);
  return slacks;
}

// ---- Proofs ----

// x != 0 is an inequality where the sign of x is known.
static Expr sharpened(Facts *facts, Expr condition) {
  ExprPool *pool = facts_pool(facts);
  if (!expr_is_const(condition) && expr_is_comparison(condition) &&
      !expr_is_plain(condition->args[0]))
    condition = facts_simplify_operands(facts, condition);
  if (condition->kind != EXPR_NONZERO)
    return condition;
  Expr x = condition->args[0];
  if (facts_prove_at_least(facts, x, INT_ZERO))
    return expr_lt(pool, pool->zero, x);
  return facts_prove_at_most(facts, x, INT_ZERO) ? expr_lt(pool, x, pool->zero) : condition;
}

// The prover looks for a contradiction only in ranges, so each condition is put to it.
static bool assume_if_possible(Facts *facts, Expr condition) {
  if (facts_prove(facts, expr_not(facts_pool(facts), condition)))
    return false;
  facts_assume(facts, condition);
  return !facts_are_contradictory(facts);
}

// False if no run gets there.
static bool enter_location(System *system, uint32_t location) {
  bool is_there = system->mark && system->location == location;
  facts_release(system->facts, is_there ? system->mark : system->base);
  system->entered = NULL;
  for (uint32_t i = 0; !is_there && i < system->locations.at[location].invariants.count; i++)
    facts_assume(system->facts, system->locations.at[location].invariants.at[i]);
  system->location = location;
  system->mark = facts_mark(system->facts);
  return !facts_are_contradictory(system->facts);
}

static Facts *enter(System *system, const Transition *transition) {
  if (system->entered != transition) {
    enter_location(system, transition->from);
    vec_each (condition, &transition->guard)
      facts_assume(system->facts, sharpened(system->facts, *condition));
    system->entered = transition;
  }
  return system->facts;
}

bool system_is_feasible(System *system, const Transition *transition) {
  if (!enter_location(system, transition->from))
    return false;
  vec_each (condition, &transition->guard)
    if (!assume_if_possible(system->facts, sharpened(system->facts, *condition)))
      return false;
  system->entered = transition;
  return true;
}

Expr system_simplify(System *system, const Transition *transition, Expr e) {
  return expr_is_plain(e) ? e : facts_simplify(enter(system, transition), e);
}

bool system_at_most(System *system, const Transition *transition, Expr e, int64_t bound) {
  if (expr_is_const(e))
    return int_at_most(e->value, int_of(bound));
  e = system_simplify(system, transition, e);
  return facts_prove_at_most(enter(system, transition), e, int_of(bound));
}

Int system_most(System *system, const Transition *transition, Expr e) {
  e = system_simplify(system, transition, e);
  if (expr_is_const(e))
    return e->value;
  Int most = facts_upper_bound(enter(system, transition), e);
  return int_equal(most, INT_MINUS_INFINITY) ? INT_ZERO : most;
}

// ---- Cases ----

void add_conjuncts(ExprPool *pool, ExprVec *guard, Expr condition) {
  for (uint32_t i = 0; condition->kind == EXPR_ALL && i < condition->count; i++)
    add_conjuncts(pool, guard, condition->args[i]);
  if (condition->kind != EXPR_ALL && condition != pool->always)
    vec_push(pool->arena, guard, condition);
}

// The transition under one more condition, with what that decides left out; NULL if it cannot be
// taken then.
static Transition *restricted(System *system, const Transition *old, Expr condition) {
  Arena *arena = system->pool->arena;
  Transition *new = arena_new(arena, Transition);
  *new = (Transition){old->from, old->to, .weight = old->weight, .is_backedge = old->is_backedge};
  ExprVec given = {0};
  add_conjuncts(system->pool, &given, condition);
  vec_each (conjunct, &old->guard)
    vec_push(arena, &given, *conjunct);
  if (!enter_location(system, old->from))
    return NULL;
  vec_each (conjunct, &given) {
    Expr sharp =
        (*conjunct)->kind == EXPR_ANY ? facts_simplify(system->facts, *conjunct) : *conjunct;
    sharp = sharpened(system->facts, sharp);
    if (!assume_if_possible(system->facts, sharp))
      return NULL;
    add_conjuncts(system->pool, &new->guard, sharp);
  }
  system->entered = new;
  vec_each (assignment, &old->update)
    vec_push(arena, &new->update,
             (Assignment){assignment->variable, system_simplify(system, new, assignment->value)});
  return new;
}

bool system_split(System *system, uint32_t index, Expr condition) {
  TransitionVec *all = &system->transitions;
  if (budget_exceeds(&system->pool->budget, all->count + 1, MAX_TRANSITIONS))
    return false;
  Transition *then = restricted(system, all->at[index], condition);
  Transition *otherwise = restricted(system, all->at[index], expr_not(system->pool, condition));
  if (then || otherwise)
    all->at[index] = then ? then : otherwise;
  if (then && otherwise)
    vec_push(system->pool->arena, all, otherwise);
  return then && otherwise;
}

static bool is_choice(void *system, Expr e) {
  return (e->kind == EXPR_SELECT || expr_is_extremum(e)) && !system_is_fixed(system, e);
}

static Expr choice_in(System *system, Expr e) {
  Expr choice = expr_is_plain(e) ? NULL : expr_find(system->pool, e, 1, is_choice, system);
  if (!choice || choice->kind == EXPR_SELECT)
    return choice ? choice->args[0] : NULL;
  return expr_le(system->pool, choice->args[0], choice->args[1]);
}

// A condition under which, and under whose negation, the transition is nearer to a conjunction of
// inequalities; or NULL.
static Expr alternative_of(System *system, const Transition *transition) {
  vec_each (conjunct, &transition->guard) {
    Expr condition = *conjunct;
    if (condition->kind == EXPR_ANY)
      return condition->args[0];
    if (condition->kind == EXPR_NONZERO && expr_is_plain(condition->args[0]) &&
        system_is_state(system, transition->from, condition))
      return expr_le(system->pool, system->pool->zero, condition->args[0]);
  }
  vec_each (assignment, &transition->update) {
    Expr condition = choice_in(system, assignment->value);
    if (condition)
      return condition;
  }
  return NULL;
}

static void sharpen_all(System *system) {
  TransitionVec kept = {0};
  vec_each (transition, &system->transitions) {
    Transition *sharp = restricted(system, *transition, system->pool->always);
    if (sharp)
      vec_push(system->pool->arena, &kept, sharp);
  }
  system->transitions = kept;
}

// Each round splits each transition at most once, so that none takes all the room.
static bool split_all(System *system) {
  enum { ROUNDS = 3, CROWDED = 32 };
  uint32_t before = system->transitions.count;
  for (uint32_t round = 0; round < ROUNDS; round++)
    for (uint32_t i = 0, count = system->transitions.count; i < count && count < CROWDED; i++) {
      Expr condition = alternative_of(system, system->transitions.at[i]);
      if (condition)
        system_split(system, i, condition);
    }
  return system->transitions.count > before;
}

// Work that would be cut short gives nothing, so it is not begun. It takes about this many steps
// for each transition and each variable of its target.
static bool is_affordable(System *system) {
  enum { STEPS_FOR_EACH = 3000 };
  Budget *budget = &system->pool->budget;
  uint64_t end = budget->spent;
  vec_each (transition, &system->transitions)
    end += (uint64_t)STEPS_FOR_EACH * system->locations.at[(*transition)->to].variables.count;
  return end <= budget->task.deadline || !budget_record(budget, budget->task.limit);
}

bool system_prepare(System *system) {
  system->base = facts_mark(system->facts);
  if (budget_exceeds(&system->pool->budget, system->transitions.count, MAX_TRANSITIONS) ||
      !is_affordable(system))
    return false;
  find_invariants(system);
  if (budget_is_spent(&system->pool->budget))
    return false;
  sharpen_all(system);
  if (split_all(system)) {
    find_invariants(system);
    sharpen_all(system);
  }
  system_link(system);
  return true;
}

// ---- Successions ----

// The arbitrary leaves of the two may have the same names, so conditions on those are left out.
static bool may_follow(System *system, const Transition *first, const Transition *second) {
  Facts *facts = enter(system, first);
  uint32_t mark = facts_mark(facts);
  bool is_possible = true;
  for (uint32_t i = 0; is_possible && i < second->guard.count; i++) {
    Expr condition = second->guard.at[i];
    if (system_is_state(system, second->from, condition))
      is_possible = assume_if_possible(
          facts, sharpened(facts, updated(system->pool, &first->update, condition)));
  }
  facts_release(facts, mark);
  return is_possible;
}

void system_link_one(System *system, Transition *transition) {
  transition->before = 0;
  for (uint32_t i = 0; i < system->transitions.count; i++) {
    const Transition *first = system->transitions.at[i];
    if (first->to == transition->from && may_follow(system, first, transition))
      transition->before |= set_of(i);
  }
}

void system_link(System *system) {
  vec_each (transition, &system->transitions)
    (*transition)->before = 0;
  for (uint32_t i = 0; i < system->transitions.count; i++)
    vec_each (second, &system->transitions)
      if (system->transitions.at[i]->to == (*second)->from &&
          may_follow(system, system->transitions.at[i], *second))
        (*second)->before |= set_of(i);
}

TransitionSet system_reaching(const System *system, TransitionSet set, TransitionSet through) {
  TransitionSet found = 0, done = 0;
  while (set) {
    set_each(i, set) found |= system->transitions.at[i]->before;
    done |= set;
    set = found & through & ~done;
  }
  return found;
}
