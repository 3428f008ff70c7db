// Paths are followed forwards, block by block in reverse postorder, from each location.
//
// A value of the IR keeps its symbol. One that a path defines is never a variable of the location
// that the path leaves, since its definition would have to dominate that; so it is arbitrary.
#include "cost/transitions.h"

#include "base/limits.h"
#include "cost/estimate.h"
#include "cost/slice.h"
#include "expr/rewrite.h"
#include "scev/plain.h"

struct Model {
  System system;
  SystemSlice slice;
  const Cfg *cfg;
  ExprPool *pool;
  Use weight; // zeroed if there is none
  bool has_lost_weight;
};

// The paths from one location.
typedef struct {
  Model *model;
  uint32_t from;
  const Block *goal;      // paths end there and nowhere else; or NULL, and they end at any header
  TransitionVec *waiting; // by order
  uint32_t pending;       // blocks at which paths wait
  TransitionVec found;
} Walk;

static uint32_t location_of(const Model *model, const Loop *loop) {
  return 1 + loop->index - (model->slice.scope ? model->slice.scope->index : 0);
}

static const Loop *loop_at(const Model *model, uint32_t location) {
  return model->cfg->loops.at[location - 1 + (model->slice.scope ? model->slice.scope->index : 0)];
}

// ---- Joining paths ----

static bool has(const ExprVec *guard, Expr condition) {
  vec_each (conjunct, guard)
    if (*conjunct == condition)
      return true;
  return false;
}

static ExprVec common(Arena *arena, const ExprVec *a, const ExprVec *b) {
  ExprVec both = {0};
  vec_each (conjunct, a)
    if (has(b, *conjunct))
      vec_push(arena, &both, *conjunct);
  return both;
}

static Expr value_in(const Transition *path, Expr variable) {
  const Assignment *assignment = assignment_to(&path->update, variable);
  return assignment && assignment->variable == variable ? assignment->value : NULL;
}

static bool have_one_effect(const Transition *a, const Transition *b) {
  if (a->to != b->to || a->is_backedge != b->is_backedge || a->weight != b->weight ||
      a->update.count != b->update.count)
    return false;
  vec_each (assignment, &a->update)
    if (value_in(b, assignment->variable) != assignment->value)
      return false;
  return true;
}

// How many conditions on the state `a` has and `b` lacks, and one of them.
static uint32_t count_extra(const Walk *walk, const Transition *a, const Transition *b,
                            Expr *extra) {
  uint32_t count = 0;
  vec_each (conjunct, &a->guard)
    if (!has(&b->guard, *conjunct) &&
        system_is_state(&walk->model->system, walk->from, *conjunct)) {
      *extra = *conjunct;
      count++;
    }
  return count;
}

// Whether what the two have in common says as much of the state as that one of them is taken.
static bool joins_freely(const Walk *walk, const Transition *a, const Transition *b) {
  Expr x = NULL, y = NULL;
  uint32_t in_a = count_extra(walk, a, b, &x), in_b = count_extra(walk, b, a, &y);
  return !in_a || !in_b || (in_a == 1 && in_b == 1 && x == expr_not(walk->model->pool, y));
}

static void add_path(const Walk *walk, TransitionVec *paths, Transition *path) {
  Arena *arena = walk->model->pool->arena;
  for (uint32_t i = 0; i < paths->count; i++) {
    Transition *other = paths->at[i];
    if (have_one_effect(path, other) &&
        (paths->count >= MAX_PATHS / 2 || joins_freely(walk, path, other))) {
      path->guard = common(arena, &other->guard, &path->guard);
      paths->at[i] = vec_pop(paths);
      add_path(walk, paths, path);
      return;
    }
  }
  vec_push(arena, paths, path);
}

// A variable that the paths set to different values becomes arbitrary, within the constants by
// which those differ.
static void join_assignment(ExprPool *pool, const TransitionVec *paths, Assignment first,
                            Transition *joined) {
  Interval offsets = {INT_ZERO, INT_ZERO};
  vec_each (path, paths) {
    Expr value = value_in(*path, first.variable);
    Expr offset = value ? expr_sub(pool, value, first.value) : NULL;
    if (!offset || !expr_is_const(offset))
      return;
    offsets = interval_hull(offsets, (Interval){offset->value, offset->value});
  }
  if (interval_is_point(offsets))
    vec_push(pool->arena, &joined->update, first);
  else
    add_conjuncts(pool, &joined->guard,
                  expr_within(pool, expr_sub(pool, first.variable, first.value), offsets));
}

static void join_all(const Walk *walk, TransitionVec *paths) {
  ExprPool *pool = walk->model->pool;
  Transition *joined = arena_new(pool->arena, Transition);
  *joined = (Transition){walk->from, .guard = paths->at[0]->guard, .weight = paths->at[0]->weight};
  vec_each (path, paths) {
    joined->guard = common(pool->arena, &joined->guard, &(*path)->guard);
    walk->model->has_lost_weight |= (*path)->weight != joined->weight;
  }
  vec_each (assignment, &paths->at[0]->update)
    join_assignment(pool, paths, *assignment, joined);
  paths->at[0] = joined;
  paths->count = 1;
}

// ---- Following paths ----

// The path with one more edge; NULL if its guard plainly rules that out.
static Transition *extended(const Model *model, const Transition *path, const Edge *edge) {
  ExprPool *pool = model->pool;
  Transition *next = arena_new(pool->arena, Transition);
  next->from = path->from;
  next->weight = edge->from == model->weight.block
                     ? updated(pool, &path->update, model->weight.term)
                     : path->weight;
  ExprVec added = {0};
  Expr condition = map_get(&model->slice.conditions, (uintptr_t)edge);
  add_conjuncts(pool, &added, condition ? updated(pool, &path->update, condition) : pool->always);
  vec_each (conjunct, &path->guard)
    vec_push(pool->arena, &next->guard, *conjunct);
  vec_each (conjunct, &added) {
    if (*conjunct == pool->never || has(&next->guard, expr_not(pool, *conjunct)))
      return NULL;
    if (!has(&next->guard, *conjunct))
      vec_push(pool->arena, &next->guard, *conjunct);
  }
  vec_each (assignment, &path->update) {
    const Tracked *tracked = map_get(&model->slice.by_atom, assignment->variable->id);
    if (tracked->last_use >= block_order(model->cfg, edge->to) &&
        cfg_dominates(model->cfg, tracked->home, edge->to))
      vec_push(pool->arena, &next->update, *assignment);
  }
  const Update *given = map_get(&model->slice.updates, (uintptr_t)edge);
  for (uint32_t i = 0; given && i < given->count; i++)
    vec_push(pool->arena, &next->update,
             (Assignment){given->at[i].variable, updated(pool, &path->update, given->at[i].value)});
  return next;
}

static void take_edge(Walk *walk, const Transition *path, const Edge *edge) {
  const Model *model = walk->model;
  const SystemSlice *slice = &model->slice;
  const Loop *entered = loop_headed_by(model->cfg, edge->to);
  uint32_t order = block_order(model->cfg, edge->to);
  if ((slice->scope && !loop_contains(model->cfg, slice->scope, edge->to)) ||
      (entered && walk->goal) ||
      order > block_order(model->cfg, walk->goal ? walk->goal : vec_last(&slice->blocks)))
    return;
  Transition *next = extended(model, path, edge);
  if (next && entered) {
    next->to = location_of(model, entered);
    next->is_backedge = loop_contains(model->cfg, entered, edge->from);
    add_path(walk, &walk->found, next);
  } else if (next) {
    walk->pending += !walk->waiting[order].count;
    add_path(walk, &walk->waiting[order], next);
  }
}

static void pass_block(Walk *walk, const Block *block, TransitionVec *paths) {
  if (budget_exceeds(&walk->model->pool->budget, paths->count, MAX_PATHS))
    join_all(walk, paths);
  vec_each (path, paths) {
    if (block == walk->goal)
      vec_push(walk->model->pool->arena, &walk->found, *path);
    else
      block_each_edge (edge, block)
        take_edge(walk, *path, edge);
  }
  paths->count = 0;
}

static TransitionVec paths_from(Model *model, uint32_t location, const Block *goal,
                                TransitionVec *waiting) {
  Arena *arena = model->pool->arena;
  Walk walk = {model, location, goal, .waiting = waiting};
  Transition *empty = arena_new(arena, Transition);
  empty->from = location;
  if (!location && model->slice.scope) {
    vec_each (edge, &model->slice.scope->entries)
      take_edge(&walk, empty, *edge);
    return walk.found;
  }
  uint32_t order = location ? block_order(model->cfg, loop_at(model, location)->header) : 0;
  vec_push(arena, &waiting[order], empty);
  for (walk.pending = 1; walk.pending; order++)
    if (waiting[order].count) {
      walk.pending--;
      pass_block(&walk, model->cfg->blocks.at[order], &waiting[order]);
    }
  return walk.found;
}

static TransitionVec all_paths(Model *model, const Block *goal) {
  Arena *arena = model->pool->arena;
  TransitionVec all = {0}, *waiting = arena_array(arena, TransitionVec, model->cfg->blocks.count);
  for (uint32_t i = 0; i < model->system.locations.count && all.count <= MAX_TRANSITIONS; i++) {
    TransitionVec paths = paths_from(model, i, goal, waiting);
    vec_each (path, &paths)
      vec_push(arena, &all, *path);
  }
  return all;
}

// ---- The system ----

static bool is_input(void *context, Expr leaf) {
  const SystemSlice *slice = context;
  return leaf_is_fixed(slice->basis, leaf, slice->scope);
}

static SystemLocation location_for(const Model *model, const Loop *loop, Expr most_backedges) {
  SystemLocation location = {.most_backedges = most_backedges};
  vec_each (tracked, &model->slice.tracked) {
    const Block *home = (*tracked)->home;
    const Value *value = basis_value(model->slice.basis, (*tracked)->atom);
    bool is_defined = home == loop->header ? !value || !value->def
                                           : cfg_dominates(model->cfg, home, loop->header);
    if (is_defined && (*tracked)->last_use >= block_order(model->cfg, loop->header))
      vec_push(model->pool->arena, &location.variables, (*tracked)->atom);
  }
  return location;
}

// The branches that lead to the loop, and the ranges that the analysis has found for its inputs.
static void assume_entry(Model *model, const Loop *loop) {
  Basis *basis = model->slice.basis;
  Facts *known = analysis_entry_facts(basis->analysis, loop);
  vec_each (atom, &model->slice.fixed)
    facts_assume(model->system.facts,
                 expr_within(model->pool, *atom, facts_range(known, facts_simplify(known, *atom))));
  ExprVec guards = {0};
  for (const Block *block = loop->header; block && guards.count < MAX_ENTRY_GUARDS;
       block = cfg_info(model->cfg, block)->dominator) {
    Expr guard = analysis_plain_entry(basis->analysis, block);
    if (guard && !expr_is_const(guard))
      vec_push(model->pool->arena, &guards, slice_read_alike(&model->slice, guard));
  }
  while (guards.count)
    facts_assume(model->system.facts, vec_pop(&guards));
}

Model *model_new(Basis *basis, const Loop *scope, const UseVec *uses, const Expr *most_backedges,
                 const Use *weight) {
  const Cfg *cfg = basis->cfg;
  ExprPool *pool = analysis_pool(basis->analysis);
  if (scope ? scope->has_irreducible : cfg->irreducible.count)
    return NULL;
  Model *model = arena_new(pool->arena, Model);
  *model = (Model){{pool, &model->slice, is_input, .facts = bare_facts(pool)},
                   {basis, .scope = scope},
                   cfg,
                   pool,
                   .weight = weight ? *weight : (Use){0}};
  uint32_t first = scope ? scope->index : 0, end = scope ? scope->last_inner + 1 : cfg->loops.count;
  UseVec all = {0};
  vec_each (use, uses)
    vec_push(pool->arena, &all, *use);
  for (uint32_t i = first; i < end; i++)
    if (most_backedges[i])
      vec_push(pool->arena, &all, (Use){most_backedges[i], cfg->loops.at[i]->header});
  slice_find(&model->slice, &all);

  vec_push(pool->arena, &model->system.locations, (SystemLocation){0});
  for (uint32_t i = first; i < end; i++)
    vec_push(pool->arena, &model->system.locations,
             location_for(model, cfg->loops.at[i], most_backedges[i]));
  model->system.transitions = all_paths(model, NULL);
  ExprVec assumptions = analysis_assumptions(basis->analysis);
  vec_each (assumption, &assumptions)
    if (is_fixed_in(basis, *assumption, scope))
      facts_assume(model->system.facts, *assumption);
  if (scope)
    assume_entry(model, scope);
  return model->has_lost_weight ? NULL : model;
}

System *model_system(Model *model) {
  return &model->system;
}

bool model_covers(const Model *model, Use use) {
  return slice_covers(&model->slice, use);
}

TransitionSet model_arrivals(const Model *model, const Loop *loop, bool by_backedge) {
  TransitionSet set = 0;
  for (uint32_t i = 0; i < model->system.transitions.count; i++) {
    const Transition *transition = model->system.transitions.at[i];
    if (transition->to == location_of(model, loop) && transition->is_backedge == by_backedge)
      set |= set_of(i);
  }
  return set;
}

TransitionVec model_ways_to(Model *model, ProgramPoint point) {
  System *system = &model->system;
  TransitionVec ways = {0};
  const Loop *own = cfg_info(model->cfg, point.block)->loop;
  if (own != point.loop) {
    set_each(i, model_arrivals(model, own, false))
        vec_push(model->pool->arena, &ways, system->transitions.at[i]);
    return ways;
  }
  TransitionVec paths = all_paths(model, point.block);
  if (budget_exceeds(&model->pool->budget, paths.count, MAX_TRANSITIONS)) {
    // Some locations were left out. This way stands for all: every value is arbitrary in it.
    vec_push(model->pool->arena, &ways, arena_new(model->pool->arena, Transition));
    return ways;
  }
  vec_each (path, &paths)
    if (system_is_feasible(system, *path)) {
      system_link_one(system, *path);
      vec_push(model->pool->arena, &ways, *path);
    }
  return ways;
}
