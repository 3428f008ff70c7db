#include "cost/call_tree.h"

#include "base/limits.h"
#include "cost/basis.h"
#include "cost/estimate.h"
#include "cost/shrinking.h"
#include "expr/rewrite.h"

static bool is_input(void *recursion, Expr leaf) {
  return leaf->leaf < ((const Recursion *)recursion)->stride;
}

static Expr root_rule(Rewriter *rewriter, Expr e) {
  const Recursion *recursion = rewriter->context;
  return expr_is_leaf(e) ? expr_symbol(rewriter->pool, e->leaf % recursion->stride, e->width)
                         : NULL;
}

Expr call_tree_at_root(const CallTree *tree, Expr e) {
  const Recursion *recursion = tree->recursion;
  return rewrite(&(Rewriter){recursion->pool, root_rule, (void *)recursion, .first_leaf = 1}, e);
}

static void add_all(Arena *arena, ExprVec *to, const ExprVec *more) {
  vec_each (e, more)
    vec_push(arena, to, *e);
}

static System system_of(const Recursion *recursion) {
  ExprPool *pool = recursion->pool;
  System system = {pool, (void *)recursion, is_input, .facts = bare_facts(pool)};
  vec_push(pool->arena, &system.locations, (SystemLocation){0});
  vec_each (function, &recursion->functions)
    vec_push(pool->arena, &system.locations, (SystemLocation){.variables = function->variables});
  return system;
}

// ---- Conditions that each call passes on ----

// Which conditions are guessed, besides those that are required. `n == 0` ends a countdown only if
// n >= 0, and `(low + high) / 2` lies below `high` only if they are not negative.
enum { GUESS_ABOVE = 1, GUESS_BELOW = 2, GUESS_SIGNS = 4 };

static void add_guesses(System *system, const Transition *call, unsigned guesses, ExprVec *held) {
  ExprPool *pool = system->pool;
  vec_each (test, &call->guard) {
    if (!expr_is_comparison(*test) || !system_is_state(system, call->from, *test))
      continue;
    Expr x = (*test)->args[0];
    if ((*test)->kind == EXPR_NONZERO && guesses & (GUESS_ABOVE | GUESS_BELOW))
      add_conjuncts(pool, held,
                    expr_le(pool, pool->zero, guesses & GUESS_ABOVE ? x : expr_neg(pool, x)));
    for (uint32_t i = 0; guesses & GUESS_SIGNS && i < expr_term_count(x); i++)
      if (expr_term(x, i).atom->kind == EXPR_SEXT)
        add_conjuncts(pool, held, expr_le(pool, pool->zero, expr_term(x, i).atom));
  }
}

static Transition *under(Arena *arena, const Transition *call, const ExprVec *conditions) {
  Transition *copy = arena_copy(arena, call, sizeof *call);
  copy->guard = (ExprVec){0};
  add_all(arena, &copy->guard, conditions);
  add_all(arena, &copy->guard, &call->guard);
  return copy;
}

static bool implies(System *system, const Transition *call, Expr condition) {
  ExprPool *pool = system->pool;
  Expr negation = expr_not(pool, system_simplify(system, call, condition));
  return !system_is_feasible(system, under(pool->arena, call, &(ExprVec){&negation, 1, 1})) ||
         (condition->kind == EXPR_NONNEGATIVE &&
          system_at_most(system, call, expr_neg(pool, condition->args[0]), 0));
}

// Drops the conditions that some call may break, until none does. False if one is required, or if
// they hold only because they rule out a call.
static bool keep_inductive(const Recursion *recursion, ExprVec *held) {
  System system = system_of(recursion);
  Arena *arena = system.pool->arena;
  system.base = facts_mark(system.facts);
  for (bool has_dropped = true; has_dropped;) {
    has_dropped = false;
    vec_each (call, &recursion->calls) {
      const Transition *given = under(arena, *call, &held[(*call)->from - 1]);
      ExprVec *wanted = &held[given->to - 1];
      for (uint32_t i = wanted->count; i--;) {
        if (implies(&system, given, updated(system.pool, &given->update, wanted->at[i])))
          continue;
        if (i < recursion->functions.at[given->to - 1].required.count)
          return false;
        wanted->at[i] = vec_pop(wanted);
        has_dropped = true;
      }
    }
  }
  vec_each (call, &recursion->calls)
    if (!system_is_feasible(&system, under(arena, *call, &held[(*call)->from - 1])) &&
        system_is_feasible(&system, *call))
      return false;
  return true;
}

// By function; NULL if there are no such conditions, or no guess among them.
static ExprVec *conditions_for(const Recursion *recursion, unsigned guesses) {
  Arena *arena = recursion->pool->arena;
  System system = system_of(recursion);
  ExprVec *held = arena_array(arena, ExprVec, recursion->functions.count);
  for (uint32_t i = 0; i < recursion->functions.count; i++)
    add_all(arena, &held[i], &recursion->functions.at[i].required);
  vec_each (call, &recursion->calls)
    add_guesses(&system, *call, guesses, &held[(*call)->from - 1]);
  if (!keep_inductive(recursion, held))
    return NULL;
  for (uint32_t i = 0; i < recursion->functions.count; i++)
    if (!guesses || held[i].count > recursion->functions.at[i].required.count)
      return held;
  return NULL;
}

// ---- Depth and breadth ----

// The calls from one location to another, where 0 stands for any.
static TransitionSet calls_between(const CallTree *tree, uint32_t from, uint32_t to) {
  TransitionSet set = 0;
  for (uint32_t i = 0; i < tree->system.transitions.count; i++) {
    const Transition *call = tree->system.transitions.at[i];
    if (call->from && (!from || call->from == from) && (!to || call->to == to))
      set |= set_of(i);
  }
  return set;
}

Transition *call_tree_moment(CallTree *tree, uint32_t function, const ExprVec *guard) {
  Transition *moment =
      under(tree->system.pool->arena, &(Transition){.from = function + 1, .to = 0}, guard);
  system_link_one(&tree->system, moment);
  return moment;
}

static Expr greatest(CallTree *tree, uint32_t function, const ExprVec *guard, Expr e) {
  return positive_part(tree->system.pool,
                       ranking_upper(tree->ranking, call_tree_moment(tree, function, guard), e));
}

// A tree in which each path forks at most f times, in at most b ways, has at most b^f leaves. If
// each of its calls is a fork, the levels above the last have no more nodes than that.
static Expr count_calls(CallTree *tree) {
  const Recursion *recursion = tree->recursion;
  ExprPool *pool = recursion->pool;
  Expr ways = expr_int(pool, 2);
  TransitionSet forks = 0;
  for (uint32_t i = 0; i < recursion->functions.count; i++) {
    Expr branching = recursion->functions.at[i].branching;
    if (branching && expr_is(branching, 1))
      continue;
    branching = branching ? greatest(tree, i, &(ExprVec){0}, branching) : NULL;
    if (!branching)
      return NULL;
    ways = expr_max(pool, ways, branching);
    forks |= calls_between(tree, i + 1, 0);
  }
  if (!forks)
    return tree->depth;
  if (forks == calls_between(tree, 0, 0))
    return expr_scale(pool, expr_binary(pool, EXPR_POW, ways, tree->depth), int_of(2));
  return expr_mul(pool, tree->depth,
                  expr_binary(pool, EXPR_POW, ways, ranking_count(tree->ranking, forks)));
}

static bool grow(CallTree *tree, const ExprVec *held) {
  uint32_t root = tree->root;
  const Recursion *recursion = tree->recursion;
  ExprPool *pool = recursion->pool;
  System *system = &tree->system;
  Transition *start = arena_copy(pool->arena, &(Transition){.to = root + 1}, sizeof *start);
  vec_each (variable, &recursion->functions.at[root].variables)
    vec_push(pool->arena, &start->update,
             (Assignment){*variable, call_tree_at_root(tree, *variable)});
  tree->condition = pool->always;
  vec_each (condition, &held[root])
    tree->condition = expr_and(pool, tree->condition, call_tree_at_root(tree, *condition));
  facts_assume(system->facts, tree->condition);
  for (uint32_t i = 0; i < recursion->functions.count; i++)
    add_all(pool->arena, &system->locations.at[i + 1].invariants, &held[i]);
  vec_push(pool->arena, &system->transitions, start);
  // The tests of the program come first, since the first norm that will do is taken.
  vec_each (call, &recursion->calls) {
    Transition *copy = under(pool->arena, *call, &(ExprVec){0});
    add_all(pool->arena, &copy->guard, &held[copy->from - 1]);
    vec_push(pool->arena, &system->transitions, copy);
  }
  tree->ranking = ranking_new(system);
  tree->depth = tree->ranking ? ranking_count(tree->ranking, calls_between(tree, 0, 0)) : NULL;
  if (!tree->depth)
    return false;
  tree->shrinking = recursion->functions.count == 1 ? shrinking_find(tree) : NULL;
  if (tree->shrinking)
    tree->depth = lower_order(shrinking_depth(tree), tree->depth);
  tree->calls = lower_order(tree->shrinking ? shrinking_calls(tree) : NULL, count_calls(tree));
  return true;
}

static bool tests_state(const Recursion *recursion) {
  System system = system_of(recursion);
  vec_each (call, &recursion->calls)
    vec_each (test, &(*call)->guard)
      if (system_is_state(&system, (*call)->from, *test))
        return true;
  return !recursion->calls.count;
}

CallTree *call_trees_new(const Recursion *recursion) {
  static const unsigned attempts[] = {0,
                                      GUESS_ABOVE,
                                      GUESS_BELOW,
                                      GUESS_SIGNS,
                                      GUESS_ABOVE | GUESS_SIGNS,
                                      GUESS_BELOW | GUESS_SIGNS};
  ExprPool *pool = recursion->pool;
  uint32_t count = recursion->functions.count, grown = 0;
  if (!tests_state(recursion))
    return NULL;
  CallTree *trees = arena_array(pool->arena, CallTree, count);
  Allowance outer = budget_open(&pool->budget, MAX_RANKING_STEPS);
  for (size_t i = 0; grown < count && i < countof(attempts); i++) {
    const ExprVec *held = conditions_for(recursion, attempts[i]);
    for (grown = 0; held && grown < count; grown++) {
      trees[grown] = (CallTree){recursion, grown, .system = system_of(recursion)};
      if (!grow(&trees[grown], held))
        break;
    }
  }
  budget_close(&pool->budget, outer);
  return grown == count ? trees : NULL;
}

// ---- Sums ----

static Expr activations(const CallTree *tree, uint32_t function) {
  ExprPool *pool = tree->system.pool;
  Expr calls = tree->calls;
  if (calls == tree->depth)
    calls = lower_order(calls, ranking_count(tree->ranking, calls_between(tree, 0, function + 1)));
  return expr_plus(pool, calls, function == tree->root);
}

Expr call_tree_sum(CallTree *tree, uint32_t function, const ExprVec *guard, Expr work) {
  ExprPool *pool = tree->system.pool;
  if (!tree->calls)
    return NULL;
  Allowance outer = budget_open(&pool->budget, MAX_RANKING_STEPS);
  Expr most = greatest(tree, function, guard, work), nodes = activations(tree, function);
  Expr sum = most ? expr_mul(pool, nodes, most) : NULL;
  if (tree->shrinking && degree_of(most))
    sum = lower_order(shrinking_sum(tree, guard, work, nodes), sum);
  budget_close(&pool->budget, outer);
  return sum && !budget_exceeds(&pool->budget, sum->size, MAX_BOUND_SIZE) ? sum : NULL;
}
