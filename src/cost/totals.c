// A total is summed level by level, from the innermost loop outwards, with the counts of the
// analysis. Where that fails, or has to bound a value that is no function of the iteration and so
// may be loose, the transition system of that level is asked too.
#include "cost/values.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "cost/iterations.h"
#include "cost/rankable.h"
#include "scev/plain.h"

// Whether each pass through the loop that gets to the point is a trip.
static bool is_in_a_trip(Totals *t, ProgramPoint point) {
  vec_each (exit, &point.loop->exits) {
    const BlockInfo *info = cfg_info(t->cfg, (*exit)->from);
    if (info->order >= cfg_info(t->cfg, point.block)->order &&
        !analysis_exit_ends_a_trip(t->analysis, point.loop, (*exit)->from))
      return false;
  }
  return true;
}

// A sum over the loops from a point outwards, so far.
typedef struct {
  ProgramPoint point;
  Expr term; // NULL once a level has failed
  bool is_loose;
} Ascent;

// The sum over one run of the loop around the point.
static Expr sum_over_loop(Totals *t, Ascent *ascent) {
  const Loop *loop = ascent->point.loop;
  Expr trips = loop->has_irreducible ? NULL : trips_of_one_run(t, loop);
  if (!trips)
    return NULL;
  Question question = {t, ascent->point, loop, .iteration = analysis_iteration(t->analysis, loop)};
  Expr term = as_seen_at(t, ascent->term, ascent->point);
  ascent->is_loose |= !question_is_closed(&question, term);
  term = question_answer(&question, term);
  if (!term)
    return NULL;
  Expr passes = facts_simplify(t->bare, positive_part(t->pool, trips));
  passes = expr_plus(t->pool, passes, !is_in_a_trip(t, ascent->point));
  return bound_sum(
      &(Iterations){t->bare, facts_at_point(t, ascent->point), question.iteration, passes}, term);
}

static Expr clamped(Totals *t, Expr e) {
  return e ? facts_simplify(t->bare, positive_part(t->pool, e)) : NULL;
}

// The term of an ascent that has left all loops, over the inputs of the function.
static Expr over_inputs(Totals *t, Ascent *ascent) {
  Question question = {t, .point = ascent->point};
  Expr term = as_seen_at(t, ascent->term, ascent->point);
  ascent->is_loose |= !question_is_closed(&question, term);
  return question_answer(&question, term);
}

// With `counted`, the term is the trips of that loop, for which each level may have a better bound.
static Expr ascend(Totals *t, Ascent *ascent, const Loop *counted) {
  const Loop *scope = t->basis->scope;
  if (ascent->point.loop &&
      budget_exceeds(&t->pool->budget, ascent->point.loop->depth, MAX_SUMMED_DEPTH))
    return NULL;
  while (ascent->point.loop != (scope ? scope->parent : NULL)) {
    const Loop *loop = ascent->point.loop;
    // No system bounds a count that is read anew each time.
    if (ascent->term && t->effort != EFFORT_FULL &&
        has_arbitrary_leaf(t->basis, basis_resolve(t->basis, ascent->term), loop))
      counted = NULL;
    Expr sum = ascent->term ? sum_over_loop(t, ascent) : NULL;
    if (counted && (sum ? ascent->is_loose && degree_of(sum) > DEGREE_LINEAR
                        : scope_is_small(t, loop) && loop_is_worth_ranking(t, loop)))
      sum = lower_order(sum, trips_by_ranking(t, counted, loop));
    ascent->term = sum;
    ascent->point = entry_of(loop);
  }
  if (scope)
    return ascent->term && is_fixed_in(t->basis, ascent->term, scope) ? clamped(t, ascent->term)
                                                                      : NULL;
  return ascent->term ? clamped(t, over_inputs(t, ascent)) : NULL;
}

static Expr trips_in_scope(Totals *t, const Loop *loop) {
  Expr trips = trips_of_one_run(t, loop), constant = constant_trips(t, loop);
  Expr total = ascend(t, &(Ascent){entry_of(loop), trips, false}, loop);
  if (!total && !t->basis->scope && scope_is_small(t, NULL))
    total = trips_by_ranking(t, loop, NULL);
  if (!total && constant && constant != trips)
    total = ascend(t, &(Ascent){entry_of(loop), constant, false}, NULL);
  return total;
}

static Expr upper_in_scope(Totals *t, Expr term, ProgramPoint point) {
  return question_answer(&(Question){t, point, .scope = t->basis->scope},
                         as_seen_at(t, term, point));
}

// The times that control is at the point, by the total trips of the loop around it.
static Expr passes_in_scope(Totals *t, ProgramPoint point) {
  const Loop *scope = t->basis->scope;
  if (point.loop == (scope ? scope->parent : NULL))
    return t->pool->one;
  Expr trips = point.loop->has_irreducible ? NULL : trips_in_scope(t, point.loop);
  if (!trips || is_in_a_trip(t, point))
    return trips;
  Expr entries = passes_in_scope(t, entry_of(point.loop));
  return entries ? expr_add(t->pool, trips, entries) : NULL;
}

// The sum over one run of the outermost loop by a norm, and then over the inputs. The pass that
// leaves the loop is no transition, and is added.
static Expr amortized_sum(Totals *t, Expr term, ProgramPoint point) {
  const Loop *nest = point.loop;
  while (nest != t->basis->scope && nest->parent)
    nest = nest->parent;
  if (expr_is_const(term) || !scope_is_small(t, nest) || !may_build_system(t, nest))
    return NULL;
  Use weight = {term, point.block};
  Level level = {0};
  vec_push(t->pool->arena, &t->uses, weight);
  level_build(t, &level, nest, &weight);
  Expr sum = level.ranking ? ranking_weight(level.ranking) : NULL;
  Expr last = sum ? positive_part(t->pool, upper_in_level(t, &level, term, point)) : NULL;
  return last ? ascend(t, &(Ascent){entry_of(nest), expr_add(t->pool, sum, last), false}, NULL)
              : NULL;
}

static Expr sum_in_scope(Totals *t, Expr term, ProgramPoint point) {
  Ascent ascent = {point, term, false};
  Expr total = ascend(t, &ascent, NULL);
  if (!point.loop || (total && (!ascent.is_loose || degree_of(total) <= DEGREE_LINEAR)))
    return total;
  Expr passes = passes_in_scope(t, point),
       most = passes ? clamped(t, upper_in_scope(t, term, point)) : NULL;
  total = lower_order(total, most ? expr_mul(t->pool, passes, most) : NULL);
  return degree_of(total) > DEGREE_LINEAR
             ? lower_order(total, amortized_sum(t, basis_resolve(t->basis, term), point))
             : total;
}

// ---- Each question has an allowance of its own ----

static Expr close_task(Totals *t, Allowance outer, Expr bound) {
  budget_close(&t->pool->budget, outer);
  return bound && !budget_exceeds(&t->pool->budget, bound->size, MAX_BOUND_SIZE)
             ? facts_simplify(t->bare, bound)
             : NULL;
}

Expr total_trips(Totals *t, const Loop *loop) {
  Allowance outer = budget_open(&t->pool->budget, MAX_RANKING_STEPS);
  return close_task(t, outer, trips_in_scope(t, loop));
}

Expr total_at(Totals *t, Expr term, const Block *block) {
  Allowance outer = budget_open(&t->pool->budget, MAX_RANKING_STEPS);
  return close_task(t, outer,
                    sum_in_scope(t, term, (ProgramPoint){block, cfg_info(t->cfg, block)->loop}));
}

Expr upper_at(Totals *t, Expr term, const Block *block) {
  Allowance outer = budget_open(&t->pool->budget, MAX_RANKING_STEPS);
  return close_task(t, outer,
                    upper_in_scope(t, term, (ProgramPoint){block, cfg_info(t->cfg, block)->loop}));
}
