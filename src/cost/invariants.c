// Guess and check, after Flanagan and Leino's Houdini. Each location gets some terms, drawn from
// the guards and the updates around it, and each term a lower bound. The bounds start out as strong
// as can be, and are lowered until every transition preserves them all.
#include "cost/invariants.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "expr/rewrite.h"

enum { EXACT_STEPS = 2 };

// term >= least. To end soon, `least` falls only to a threshold, but for a few exact steps.
typedef struct {
  Expr term;
  Int least;
  Int thresholds[MAX_THRESHOLDS];
  uint32_t threshold_count, exact_steps;
} Guess;

typedef Vec(Guess) GuessVec;

typedef struct {
  System *system;
  ExprPool *pool;
  GuessVec *guesses; // by location
} Search;

// ---- Guessing ----

static void add_threshold(Guess *guess, Int threshold) {
  for (uint32_t i = 0; i < guess->threshold_count; i++)
    if (int_equal(guess->thresholds[i], threshold))
      return;
  if (guess->threshold_count < MAX_THRESHOLDS)
    guess->thresholds[guess->threshold_count++] = threshold;
}

// Guesses that slack >= 0 at the location, or nearly so.
static void guess(Search *s, uint32_t location, Expr slack) {
  GuessVec *guesses = &s->guesses[location];
  if (!location || expr_is_const(slack) ||
      slack->size > (expr_is_plain(slack) ? MAX_GUESS_SIZE : MAX_NONLINEAR_GUESS_SIZE) ||
      !system_is_state(s->system, location, slack))
    return;
  Expr term = expr_without_constant(s->pool, slack);
  Guess *found = NULL;
  vec_each (known, guesses)
    found = known->term == term ? known : found;
  if (!found) {
    if (budget_exceeds(&s->pool->budget, guesses->count + 1, MAX_GUESSES))
      return;
    vec_push(s->pool->arena, guesses, (Guess){.term = term, .least = INT_INFINITY});
    found = &vec_last(guesses);
  }
  Int least = int_neg(s->pool->arena, expr_constant_term(slack));
  add_threshold(found, least);
  add_threshold(found, int_plus(s->pool->arena, least, -1));
}

static void guess_either_sign(Search *s, uint32_t location, Expr e) {
  guess(s, location, e);
  guess(s, location, expr_neg(s->pool, e));
}

static Expr unwrap_rule(Rewriter *rewriter, Expr e) {
  Wrap wrap;
  if (is_variable(e))
    return e;
  return expr_as_wrap(rewriter->pool, e, &wrap) && int_is_pow2(wrap.modulus) &&
                 int_less(int_of(UINT8_MAX), wrap.modulus)
             ? rewrite(rewriter, wrap.inner)
             : NULL;
}

// An invariant is often just what keeps a value from wrapping.
static Expr unwrapped(ExprPool *pool, Expr e) {
  return expr_is_plain(e) ? e : rewrite(&(Rewriter){pool, unwrap_rule, .first_leaf = 1}, e);
}

// `e`, which is of the values before the transition, in the variables that receive those values.
static Expr renamed(Search *s, const Transition *transition, Expr e) {
  Update inverse = {0};
  vec_each (assignment, &transition->update) {
    Expr value = unwrapped(s->pool, assignment->value);
    Expr source = expr_without_constant(s->pool, value);
    if (is_variable(source) && source->leaves & e->leaves && !system_is_fixed(s->system, source))
      vec_push(s->pool->arena, &inverse,
               (Assignment){source, expr_add(s->pool, assignment->variable,
                                             expr_sub(s->pool, source, value))});
  }
  return updated(s->pool, &inverse, e);
}

static void guess_from_guard(Search *s, const Transition *transition) {
  vec_each (condition, &transition->guard) {
    if (!expr_is_comparison(*condition))
      continue;
    Expr e = unwrapped(s->pool, (*condition)->args[0]);
    for (int side = 0; side < 1 + ((*condition)->kind != EXPR_NONNEGATIVE); side++) {
      Expr slack = side ? expr_neg(s->pool, e) : e;
      guess(s, transition->to, renamed(s, transition, slack));
      guess(s, transition->to, slack);
      guess(s, transition->from, slack);
    }
  }
}

// A variable may keep its sign, and keep to one side of what it was set to.
static void guess_from_update(Search *s, const Transition *transition) {
  vec_each (assignment, &transition->update) {
    if (assignment->variable->kind == EXPR_ITERATION)
      continue;
    guess_either_sign(s, transition->to, expr_plus(s->pool, assignment->variable, -1));
    if (!(assignment->value->leaves & assignment->variable->leaves))
      guess_either_sign(s, transition->to,
                        expr_sub(s->pool, assignment->variable, assignment->value));
  }
}

// If x moves by a as y moves by b, then b * x - a * y stays where it was on entry.
static void guess_conserved(Search *s, uint32_t location, Expr term) {
  guess_either_sign(s, location, term);
  vec_each (entry, &s->system->transitions)
    if ((*entry)->to == location && !(*entry)->is_backedge)
      guess_either_sign(s, location,
                        expr_sub(s->pool, term, updated(s->pool, &(*entry)->update, term)));
}

static void guess_from_steps(Search *s, const Transition *transition) {
  ExprPool *pool = s->pool;
  const Update *update = &transition->update;
  for (uint32_t i = 0; transition->from == transition->to && i < update->count; i++)
    for (uint32_t j = 0; j < i; j++) {
      Expr x = update->at[i].variable, a = expr_sub(pool, update->at[i].value, x);
      Expr y = update->at[j].variable, b = expr_sub(pool, update->at[j].value, y);
      if (!expr_is_const(a) || !expr_is_const(b) || a == pool->zero || b == pool->zero ||
          x->kind == EXPR_ITERATION || y->kind == EXPR_ITERATION)
        continue;
      Expr term = expr_sub(pool, expr_mul(pool, b, x), expr_mul(pool, a, y));
      guess_conserved(s, transition->to, expr_divide_terms(pool, term, expr_content(pool, term)));
    }
}

// What holds at one location has to hold, in other names, at those around it.
static void spread(Search *s, const Transition *transition) {
  ExprPool *pool = s->pool;
  for (uint32_t i = 0, count = s->guesses[transition->from].count; i < count; i++) {
    Guess known = s->guesses[transition->from].at[i];
    Expr slack = expr_sub(pool, known.term, expr_const(pool, known.thresholds[0]));
    guess(s, transition->to, renamed(s, transition, slack));
    guess(s, transition->to, slack);
  }
  for (uint32_t i = 0, count = s->guesses[transition->to].count; i < count; i++) {
    Guess known = s->guesses[transition->to].at[i];
    Expr slack = expr_sub(pool, known.term, expr_const(pool, known.thresholds[0]));
    slack = updated(pool, &transition->update, slack);
    if (expr_is_plain(slack) && !system_is_fixed(s->system, slack))
      guess(s, transition->from, slack);
  }
}

static void guess_all(Search *s) {
  System *system = s->system;
  for (uint32_t i = 0; i < system->locations.count; i++)
    vec_each (invariant, &system->locations.at[i].invariants)
      if ((*invariant)->kind == EXPR_NONNEGATIVE)
        guess(s, i, (*invariant)->args[0]);
  vec_each (transition, &system->transitions)
    guess_from_update(s, *transition);
  vec_each (transition, &system->transitions)
    guess_from_guard(s, *transition);
  vec_each (transition, &system->transitions)
    guess_from_steps(s, *transition);
  for (uint32_t round = 0; round < MAX_SPREADING_ROUNDS; round++)
    vec_each (transition, &system->transitions)
      if ((*transition)->from != (*transition)->to)
        spread(s, *transition);
}

// ---- Checking ----

// The guess is known to be at least `found`, which is below its bound so far.
static void weaken(ExprPool *pool, Guess *guess, Int found) {
  Int next = INT_MINUS_INFINITY;
  for (uint32_t i = 0; i < guess->threshold_count; i++)
    if (int_at_most(guess->thresholds[i], found))
      next = int_max(next, guess->thresholds[i]);
  bool is_exact = !int_is_finite(guess->least) || !int_is_finite(next);
  if (is_exact && guess->exact_steps < EXACT_STEPS && is_clear_of_types(pool, guess->term, found)) {
    guess->exact_steps++;
    next = found;
  }
  guess->least = next;
}

// Weakens the guesses at the target until the transition establishes them. True if any changed.
static bool check(Search *s, const Transition *transition) {
  bool has_changed = false;
  vec_each (guess, &s->guesses[transition->to]) {
    if (int_equal(guess->least, INT_MINUS_INFINITY))
      continue;
    Expr next = updated(s->pool, &transition->update, guess->term);
    if (transition->from == transition->to && next == guess->term)
      continue;
    Expr opposite = expr_neg(s->pool, next);
    if (int_is_finite(guess->least) &&
        system_at_most(s->system, transition,
                       expr_add(s->pool, opposite, expr_const(s->pool, guess->least)), 0))
      continue;
    Int found = int_neg(s->pool->arena, system_most(s->system, transition, opposite));
    if (int_less(found, guess->least)) {
      weaken(s->pool, guess, found);
      has_changed = true;
    }
  }
  return has_changed;
}

// The prover tries the latest relations first, so the first guesses, the best, come last.
static void publish(Search *s, uint32_t location) {
  ExprVec *invariants = &s->system->locations.at[location].invariants;
  invariants->count = 0;
  for (uint32_t i = s->guesses[location].count; i--;) {
    const Guess *guess = &s->guesses[location].at[i];
    if (int_is_finite(guess->least))
      vec_push(s->pool->arena, invariants,
               expr_le(s->pool, expr_const(s->pool, guess->least), guess->term));
  }
  s->system->entered = NULL;
  s->system->mark = 0;
}

static TransitionSet leaving(const System *system, uint32_t location) {
  TransitionSet set = 0;
  for (uint32_t i = 0; i < system->transitions.count; i++)
    set |= system->transitions.at[i]->from == location ? set_of(i) : 0;
  return set;
}

void find_invariants(System *system) {
  Arena *arena = system->pool->arena;
  uint32_t count = system->locations.count;
  Search s = {system, system->pool, arena_array(arena, GuessVec, count)};
  guess_all(&s);
  for (uint32_t i = 0; i < count; i++) {
    system->locations.at[i].invariants.count = 0;
    vec_push(arena, &system->locations.at[i].invariants, i ? s.pool->never : s.pool->always);
  }
  system->entered = NULL;
  system->mark = 0;
  bool *is_reached = arena_array(arena, bool, count);
  for (TransitionSet pending = leaving(system, 0); pending;) {
    const Transition *transition = system->transitions.at[set_first(pending)];
    pending &= pending - 1;
    if (budget_is_spent(&s.pool->budget)) {
      for (uint32_t i = 0; i < count; i++) {
        s.guesses[i].count = 0;
        publish(&s, i);
      }
      return;
    }
    if (!system_is_feasible(system, transition))
      continue;
    if (check(&s, transition) || !is_reached[transition->to]) {
      is_reached[transition->to] = true;
      publish(&s, transition->to);
      pending |= leaving(system, transition->to);
    }
  }
}
