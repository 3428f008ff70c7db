// A total is summed level by level, from the innermost loop outwards, with the counts of the
// analysis. Where that fails, or has to bound a value that is no function of the iteration and so
// may be loose, the transition system of that level is asked too.
#include "cost/totals.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "cost/iterations.h"
#include "cost/prospects.h"
#include "cost/ranking.h"
#include "cost/transitions.h"
#include "expr/rewrite.h"
#include "scev/plain.h"

typedef struct {
  Model *model;
  Ranking *ranking;           // NULL if there is none
  bool is_built, is_complete; // the second, if the allowance was enough
  Expr trips;                 // of one run, over values on entry; or NULL
  bool has_trips;
  enum { PROSPECT_UNKNOWN, PROSPECT_NONE, PROSPECT_SOME } prospect;
} Level;

struct Totals {
  Basis *basis;
  Analysis *analysis;
  ExprPool *pool;
  const Cfg *cfg;
  Facts *bare;
  UseVec uses; // that the systems have to cover
  Map levels;  // by loop and licence
  Effort effort;
};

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

static Expr constant_trips(Totals *t, const Loop *loop) {
  Int most = analysis_answer(t->analysis, loop)->constant_max_trips;
  return is_telling(most) ? expr_const(t->pool, most) : NULL;
}

// ---- Transition systems ----

static void build(Totals *t, Level *level, const Loop *scope, const Use *weight) {
  Expr *most = arena_array(t->pool->arena, Expr, t->cfg->loops.count);
  vec_each (loop, &t->cfg->loops)
    if (!scope || loop_encloses(scope, *loop))
      most[(*loop)->index] = counted_trips(t, *loop);
  level->model = model_new(t->basis, scope, &t->uses, most, weight);
  level->ranking = level->model ? ranking_new(model_system(level->model)) : NULL;
  level->is_built = true;
  level->is_complete = !budget_is_spent(&t->pool->budget);
}

// A system of several loops that is tried as a last resort seldom helps, and takes long if it is
// large.
static bool is_small(const Totals *t, const Loop *scope) {
  enum { FEW_BLOCKS = 48 };
  uint32_t blocks = scope ? 0 : t->cfg->blocks.count;
  for (uint32_t i = scope ? scope->index : 1; scope && i <= scope->last_inner; i++)
    blocks += t->cfg->loops.at[i]->blocks.count;
  return blocks <= FEW_BLOCKS;
}

static bool may_build(Totals *t, const Loop *scope) {
  enum { FEW_LOOPS = 4 };
  uint32_t loops = scope ? scope->last_inner + 1 - scope->index : t->cfg->loops.count;
  if (t->effort == EFFORT_SMALL_NESTS && (loops > FEW_LOOPS || !is_small(t, scope)))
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
  if ((lacks_use || !level->is_built) && may_build(t, scope))
    build(t, level, scope, NULL);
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

static bool has_prospects(Totals *t, const Loop *loop) {
  enum { TINY = 12 }; // blocks of a function in which a try costs next to nothing
  if (t->effort == EFFORT_FULL && t->cfg->blocks.count <= TINY)
    return true;
  Level *level = level_of(t, loop);
  // Where the analysis has found a condition for the loop to end, it is mostly needed.
  bool has_condition =
      t->effort != EFFORT_FULL && analysis_answer(t->analysis, loop)->trips.condition;
  if (!level->prospect)
    level->prospect =
        !has_condition && may_be_ranked(t->basis, loop) ? PROSPECT_SOME : PROSPECT_NONE;
  return level->prospect == PROSPECT_SOME;
}

// The trips of `loop` in one run of `scope`.
static Expr trips_by_ranking(Totals *t, const Loop *loop, const Loop *scope) {
  const Level *level = has_prospects(t, loop) ? ranked(t, scope, NULL) : NULL;
  Expr backedges =
      level ? ranking_count(level->ranking, model_arrivals(level->model, loop, true)) : NULL;
  if (!backedges || !last_pass_may_be_a_trip(t, loop))
    return backedges;
  Expr entries = ranking_count(level->ranking, model_arrivals(level->model, loop, false));
  return entries ? expr_add(t->pool, backedges, entries) : NULL;
}

static Expr upper_in_level(Totals *t, const Level *level, Expr term, ProgramPoint point) {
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

static Expr upper_by_ranking(Totals *t, Expr term, ProgramPoint point, const Loop *scope) {
  if (has_arbitrary_leaf(t->basis, term, scope) &&
      (t->effort != EFFORT_FULL || !is_small(t, scope)))
    return NULL;
  const Level *level = ranked(t, scope, &(Use){term, point.block});
  return level ? upper_in_level(t, level, term, point) : NULL;
}

// ---- Values ----

static Facts *facts_at(Totals *t, ProgramPoint point) {
  const Loop *own = cfg_info(t->cfg, point.block)->loop;
  return own != point.loop ? analysis_entry_facts(t->analysis, own)
                           : analysis_facts_at(t->analysis, point.block);
}

// A value that is only known not to be negative is signed. Read as unsigned, it would make the
// bound huge for the inputs that never get here.
static Expr signed_rule(Rewriter *rewriter, Expr e) {
  if (!expr_is_lifted_symbol(e) || e->kind != EXPR_ZEXT)
    return NULL;
  Expr twin = expr_lift(rewriter->pool, e->args[0], SIGNED);
  Interval range = facts_range(rewriter->context, twin);
  Interval type = interval_of_type(rewriter->pool->arena, e->args[0]->width, SIGNED);
  return int_sign(range.low) >= 0 && int_equal(range.high, type.high) ? twin : e;
}

static Expr as_seen_at(Totals *t, Expr term, ProgramPoint point) {
  if (expr_is_const(term))
    return term;
  Facts *facts = facts_at(t, point);
  term = rewrite(&(Rewriter){t->pool, signed_rule, facts, .first_leaf = 1},
                 facts_simplify(facts, term));
  return basis_resolve(t->basis, term);
}

// A question about the values at a point, in one run of `scope`.
typedef struct {
  Totals *totals;
  ProgramPoint point;
  const Loop *scope;
  Expr iteration; // may stay in the answer; or NULL
  uint32_t joins; // that have been gone back through
} Question;

static bool is_open_leaf(void *context, Expr e) {
  const Question *q = context;
  return expr_is_leaf(e) && e != q->iteration && !leaf_is_fixed(q->totals->basis, e, q->scope);
}

static bool is_closed(void *context, Expr e) {
  return !expr_find(((const Question *)context)->totals->pool, e, 1, is_open_leaf, context);
}

static Int most_known(void *context, Expr e) {
  const Question *q = context;
  return facts_upper_bound(facts_at(q->totals, q->point), e);
}

static Expr answer(const Question *q, Expr term);

// The parameter of a join outside any loop that is the last term of `e`; or NULL.
static const Value *joined_in(const Totals *t, Expr e) {
  Expr atom = expr_term(e, expr_term_count(e) - 1).atom;
  const Value *value = expr_is_lifted_symbol(atom) ? basis_value(t->basis, atom) : NULL;
  return value && !value->def && !cfg_info(t->cfg, value->owner)->loop ? value : NULL;
}

// A join has one of the values that its edges give it, which saves a system of the whole function.
static Expr upper_by_edges(const Question *q, Expr e, const Value *joined) {
  enum { MAX_JOINS = 4 };
  Totals *t = q->totals;
  Term term = expr_term(e, expr_term_count(e) - 1);
  Expr greatest = NULL;
  if (q->joins == MAX_JOINS)
    return NULL;
  vec_each (edge, &cfg_info(t->cfg, joined->owner)->predecessors) {
    Question before = {
        t, {(*edge)->from, cfg_info(t->cfg, (*edge)->from)->loop}, .joins = q->joins + 1};
    Expr value = expr_add_scaled(t->pool, expr_without(t->pool, e, term), term.coefficient,
                                 basis_incoming(t->basis, *edge, term.atom));
    Expr most = answer(&before, as_seen_at(t, value, before.point));
    if (!most)
      return NULL;
    greatest = greatest ? expr_max(t->pool, greatest, most) : most;
  }
  return greatest;
}

static Expr upper_of_open(const Question *q, Expr e) {
  const Value *joined = q->scope || is_small(q->totals, NULL) ? NULL : joined_in(q->totals, e);
  return joined ? upper_by_edges(q, e, joined) : upper_by_ranking(q->totals, e, q->point, q->scope);
}

static Expr upper_of_linear(void *context, Expr e) {
  const Question *q = context;
  ExprPool *pool = q->totals->pool;
  Expr open = pool->zero;
  for (uint32_t i = 0; i < expr_term_count(e); i++)
    if (!is_closed(context, expr_term(e, i).atom))
      open = expr_add_scaled(pool, open, expr_term(e, i).coefficient, expr_term(e, i).atom);
  Int most = most_known(context, open);
  bool is_small = int_is_finite(most) && is_plainly_small(open, most);
  Expr bound = is_small ? NULL : upper_of_open(q, open);
  if (!bound && int_is_finite(most) && is_telling(most))
    bound = expr_const(pool, most);
  return bound ? expr_add(pool, expr_sub(pool, e, open), bound) : NULL;
}

static Expr answer(const Question *q, Expr term) {
  return estimate(&(Estimator){q->totals->pool, (void *)q, is_closed, upper_of_linear, most_known},
                  term);
}

// ---- Sums ----

// Of one run, over values on entry to the loop.
static Expr trips_of(Totals *t, const Loop *loop) {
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
  Expr trips = loop->has_irreducible ? NULL : trips_of(t, loop);
  if (!trips)
    return NULL;
  Question question = {t, ascent->point, loop, .iteration = analysis_iteration(t->analysis, loop)};
  Expr term = as_seen_at(t, ascent->term, ascent->point);
  ascent->is_loose |= !is_closed(&question, term);
  term = answer(&question, term);
  if (!term)
    return NULL;
  Expr passes = facts_simplify(t->bare, positive_part(t->pool, trips));
  passes = expr_plus(t->pool, passes, !is_in_a_trip(t, ascent->point));
  return bound_sum(&(Iterations){t->bare, facts_at(t, ascent->point), question.iteration, passes},
                   term);
}

static Expr clamped(Totals *t, Expr e) {
  return e ? facts_simplify(t->bare, positive_part(t->pool, e)) : NULL;
}

// The term of an ascent that has left all loops, over the inputs of the function.
static Expr over_inputs(Totals *t, Ascent *ascent) {
  Question question = {t, .point = ascent->point};
  Expr term = as_seen_at(t, ascent->term, ascent->point);
  ascent->is_loose |= !is_closed(&question, term);
  return answer(&question, term);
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
                        : is_small(t, loop) && has_prospects(t, loop)))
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
  Expr trips = trips_of(t, loop), constant = constant_trips(t, loop);
  Expr total = ascend(t, &(Ascent){entry_of(loop), trips, false}, loop);
  if (!total && !t->basis->scope && is_small(t, NULL))
    total = trips_by_ranking(t, loop, NULL);
  if (!total && constant && constant != trips)
    total = ascend(t, &(Ascent){entry_of(loop), constant, false}, NULL);
  return total;
}

static Expr upper_in_scope(Totals *t, Expr term, ProgramPoint point) {
  return answer(&(Question){t, point, .scope = t->basis->scope}, as_seen_at(t, term, point));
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
  if (expr_is_const(term) || !is_small(t, nest) || !may_build(t, nest))
    return NULL;
  Use weight = {term, point.block};
  Level level = {0};
  vec_push(t->pool->arena, &t->uses, weight);
  build(t, &level, nest, &weight);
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

Stall totals_stall(Totals *t) {
  const Level *level = level_of(t, t->basis->scope);
  return level->ranking && level->is_complete
             ? find_stall(t->basis, level->model, level->ranking, t->basis->scope)
             : (Stall){0};
}
