#include "cost/levels.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "cost/rankable.h"
#include "scev/plain.h"

Totals *totals_new(Basis *basis) {
  ExprPool *pool = analysis_pool(basis->analysis);
  Totals totals = {basis, basis->analysis, pool, basis->cfg, .bare = bare_facts(pool)};
  return arena_copy(pool->arena, &totals, sizeof totals);
}

Basis *totals_basis(const Totals *totals) {
  return totals->basis;
}

void totals_limit(Totals *totals, Effort effort) {
  totals->effort = effort;
}

// `loop` is NULL for the function.
static Level *level_of(Totals *t, const Loop *loop) {
  void **slot = map_slot(t->pool->arena, &t->levels,
                         (uint64_t)(loop ? loop->index + 1 : 0) << 2 | t->basis->licence);
  return *slot = *slot ? *slot : arena_new(t->pool->arena, Level);
}

// ---- What the analysis has counted ----

static bool reads_are_inputs(Totals *t, const Claim *claim) {
  vec_each (read, &claim->stable)
    if (!is_fixed_in(t->basis, basis_plain(t->basis, *read, UNSIGNED), t->basis->scope))
      return false;
  return true;
}

// The count of a claim whose provisos hold, or can be made those of the whole scope; or NULL.
static Expr granted(Totals *t, const Claim *claim, bool takes_conditions) {
  Basis *basis = t->basis;
  if (!claim->count || (claim->condition && !takes_conditions) || !reads_are_inputs(t, claim))
    return NULL;
  if (claim->condition) {
    Expr condition = basis_resolve(basis, claim->condition);
    condition = expr_and(t->pool, basis->condition, condition);
    // "0, if it is not entered" only hides that the loop is at fault.
    if (!is_fixed_in(basis, condition, basis->scope) || condition == t->pool->never ||
        expr_is(claim->count, 0))
      return NULL;
    basis->condition = condition;
  }
  return basis_resolve(basis, claim->count);
}

static Expr counted_trips(Totals *t, const Loop *loop) {
  const LoopAnswer *answer = analysis_answer(t->analysis, loop);
  if (answer->is_unreachable)
    return t->pool->zero;
  Expr trips = granted(t, &answer->trips, false);
  if (trips)
    return trips;
  trips = granted(t, &answer->max_trips, false);
  return trips && !expr_is_const(trips) ? trips : NULL;
}

Expr constant_trips(Totals *t, const Loop *loop) {
  Int most = analysis_answer(t->analysis, loop)->constant_max_trips;
  return is_telling(most) ? expr_const(t->pool, most) : NULL;
}

// ---- Transition systems ----

void level_build(Totals *t, Level *level, const Loop *scope, const Use *weight) {
  Expr *most = arena_array(t->pool->arena, Expr, t->cfg->loops.count);
  vec_each (loop, &t->cfg->loops)
    if (!scope || loop_encloses(scope, *loop))
      most[(*loop)->index] = counted_trips(t, *loop);
  level->model = model_new(t->basis, scope, &t->uses, most, weight);
  level->ranking = level->model ? ranking_new(model_system(level->model)) : NULL;
  level->is_built = true;
  level->is_complete = !budget_is_spent(&t->pool->budget);
}

bool scope_is_small(const Totals *t, const Loop *scope) {
  uint32_t blocks = scope ? 0 : t->cfg->blocks.count;
  for (uint32_t i = scope ? scope->index : 1; scope && i <= scope->last_inner; i++)
    blocks += t->cfg->loops.at[i]->blocks.count;
  return blocks <= MAX_SMALL_NEST_BLOCKS;
}

bool may_build_system(Totals *t, const Loop *scope) {
  uint32_t loops = scope ? scope->last_inner + 1 - scope->index : t->cfg->loops.count;
  if (t->effort == EFFORT_SMALL_NESTS &&
      (loops > MAX_SMALL_NEST_LOOPS || !scope_is_small(t, scope)))
    return false;
  // Each loop has an entry and a backedge.
  return t->effort != EFFORT_NONE && !budget_is_spent(&t->pool->budget) &&
         !budget_exceeds(&t->pool->budget, 2 * loops, MAX_TRANSITIONS);
}

// `use` may be NULL.
static const Level *ranked(Totals *t, const Loop *scope, const Use *use) {
  Level *level = level_of(t, scope);
  bool lacks_use =
      use && (!level->is_built || (level->ranking && !model_covers(level->model, *use)));
  if (lacks_use)
    vec_push(t->pool->arena, &t->uses, *use);
  if ((lacks_use || !level->is_built) && may_build_system(t, scope))
    level_build(t, level, scope, NULL);
  else if (lacks_use)
    return NULL;
  return level->ranking ? level : NULL;
}

static bool last_pass_may_be_a_trip(Totals *t, const Loop *loop) {
  vec_each (exit, &loop->exits)
    if (analysis_exit_ends_a_trip(t->analysis, loop, (*exit)->from))
      return true;
  return !loop->exits.count;
}

bool loop_is_worth_ranking(Totals *t, const Loop *loop) {
  if (t->effort == EFFORT_FULL && t->cfg->blocks.count <= MAX_SMALL_LOOP)
    return true;
  Level *level = level_of(t, loop);
  // Where the analysis has found a condition for the loop to end, it is mostly needed.
  bool has_condition =
      t->effort != EFFORT_FULL && analysis_answer(t->analysis, loop)->trips.condition;
  if (!level->is_screened)
    level->is_worth_ranking = !has_condition && may_be_ranked(t->basis, loop);
  level->is_screened = true;
  return level->is_worth_ranking;
}

Expr trips_by_ranking(Totals *t, const Loop *loop, const Loop *scope) {
  const Level *level = loop_is_worth_ranking(t, loop) ? ranked(t, scope, NULL) : NULL;
  Expr backedges =
      level ? ranking_count(level->ranking, model_arrivals(level->model, loop, true)) : NULL;
  if (!backedges || !last_pass_may_be_a_trip(t, loop))
    return backedges;
  Expr entries = ranking_count(level->ranking, model_arrivals(level->model, loop, false));
  return entries ? expr_add(t->pool, backedges, entries) : NULL;
}

Expr upper_in_level(Totals *t, const Level *level, Expr term, ProgramPoint point) {
  TransitionVec ways = model_ways_to(level->model, point);
  Expr greatest = NULL;
  vec_each (way, &ways) {
    Expr most = ranking_upper(level->ranking, *way, updated(t->pool, &(*way)->update, term));
    if (!most)
      return NULL;
    greatest = greatest ? expr_max(t->pool, greatest, most) : most;
  }
  return greatest ? greatest : t->pool->zero;
}

Expr upper_by_ranking(Totals *t, Expr term, ProgramPoint point, const Loop *scope) {
  if (has_arbitrary_leaf(t->basis, term, scope) &&
      (t->effort != EFFORT_FULL || !scope_is_small(t, scope)))
    return NULL;
  const Level *level = ranked(t, scope, &(Use){term, point.block});
  return level ? upper_in_level(t, level, term, point) : NULL;
}

// ---- One run ----

Expr trips_of_one_run(Totals *t, const Loop *loop) {
  Level *level = level_of(t, loop);
  if (level->has_trips)
    return level->trips;
  const LoopAnswer *known = analysis_answer(t->analysis, loop);
  Expr trips = counted_trips(t, loop);
  trips = trips ? trips : trips_by_ranking(t, loop, loop);
  trips = trips ? trips : constant_trips(t, loop);
  if (!trips && known->trips.count && basis_allows(t->basis, LICENCE_ASSUMPTIONS))
    trips = granted(t, &known->trips, true);
  level->has_trips = true;
  return level->trips = trips;
}

Stall totals_stall(Totals *t) {
  const Level *level = level_of(t, t->basis->scope);
  return level->ranking && level->is_complete
             ? find_stall(t->basis, level->model, level->ranking, t->basis->scope)
             : (Stall){0};
}
