#include "cost/function.h"

#include "cost/estimate.h"
#include "cost/shorten.h"
#include "cost/wraps.h"

typedef struct {
  CallCosts calls;
  Cost cost;
  ExprPool *pool;
  bool *is_unbounded; // by loop
  Expr *executions;   // by the order of a block, once a bound is found
  bool is_stopped;
} Builder;

// NULL if the bound is of no use.
static Expr tidied(const Builder *b, Expr bound) {
  if (!bound || expr_is_const(bound))
    return bound;
  bound = with_whole_choices(b->pool, without_falling_wraps(b->pool, bound));
  return has_bare_address(b->cost.basis, bound) ? NULL : bound;
}

// Most calls take a constant number of steps, so this is remembered.
static Expr executions_of(Builder *b, const Block *block) {
  const BlockInfo *info = cfg_info(b->cost.basis->cfg, block);
  Expr *known = &b->executions[info->order];
  if (!info->loop)
    return b->pool->one;
  if (!*known && !b->is_unbounded[info->loop->index])
    *known = total_at(b->cost.totals, b->pool->one, block);
  return *known;
}

static Expr summed(Builder *b, Expr each, const Block *block) {
  const Loop *loop = cfg_info(b->cost.basis->cfg, block)->loop;
  if (!each || expr_is(each, 0))
    return each;
  each = without_falling_wraps(b->pool, without_pointer_wraps(b->cost.basis, each));
  if (!expr_is_const(each))
    return loop && b->is_unbounded[loop->index] ? NULL : total_at(b->cost.totals, each, block);
  Expr executions = executions_of(b, block);
  return executions ? expr_scale(b->pool, executions, int_max(INT_ZERO, each->value)) : NULL;
}

// Once a part has no bound, neither has the function, and the others get only a quick look.
static void add_part(Builder *b, CostPart part) {
  b->is_stopped |= !part.steps && b->calls.stops_at_fault;
  if (!part.steps)
    totals_limit(b->cost.totals, EFFORT_SMALL_NESTS);
  if (!part.steps || !expr_is(part.steps, 0))
    vec_push(b->pool->arena, &b->cost.parts, part);
}

// A part assumes nothing if it can do without.
static bool widen_licence(Basis *basis) {
  if (basis->licence == LICENCE_ASSUMPTIONS || !basis->was_refused)
    return false;
  basis->licence = LICENCE_ASSUMPTIONS;
  return true;
}

static void add_loop(Builder *b, const Loop *loop) {
  Basis *basis = b->cost.basis;
  CostPart part = {.loop = loop};
  if (b->is_stopped)
    return;
  basis->licence = LICENCE_MEASURES;
  if (!loop->parent || !b->is_unbounded[loop->parent->index])
    do
      part.steps = tidied(b, total_trips(b->cost.totals, loop));
    while (!part.steps && widen_licence(basis));
  b->is_unbounded[loop->index] = !part.steps;
  add_part(b, part);
}

static void add_call(Builder *b, const Op *call) {
  Basis *basis = b->cost.basis;
  CostPart part = {.call = call};
  CallCost each;
  if (b->is_stopped)
    return;
  basis->licence = LICENCE_MEASURES;
  do {
    each = b->calls.of_call(b->calls.context, b->cost.totals, call);
    part.steps = tidied(b, summed(b, each.steps, call->block));
  } while (!part.steps && !each.fallback && widen_licence(basis));
  if (!part.steps && each.fallback) {
    part.steps = summed(b, each.fallback, call->block);
    vec_push(b->pool->arena, &b->cost.left_out, (Op *)call);
  }
  if (each.is_unseen)
    vec_push(b->pool->arena, &b->cost.unseen, (Op *)call);
  add_part(b, part);
}

// They are only shown, so they may assume nothing that the cost does not.
static void add_executions(Builder *b) {
  Basis *basis = b->cost.basis;
  bool assumes = basis->stable.count || basis->condition != b->pool->always;
  Basis before = *basis;
  basis->licence = assumes ? LICENCE_ASSUMPTIONS : LICENCE_MEASURES;
  vec_each (part, &b->cost.parts) {
    const Block *block = part->call                       ? part->call->block
                         : part->loop->entries.count == 1 ? part->loop->entries.at[0]->from
                                                          : NULL;
    bool is_outermost = part->loop && !part->loop->parent;
    part->executions = is_outermost ? b->pool->one : block ? executions_of(b, block) : NULL;
    if (basis->stable.count != before.stable.count || basis->condition != before.condition) {
      part->executions = NULL;
      break;
    }
  }
  basis->stable.count = before.stable.count;
  basis->condition = before.condition;
}

// The blame goes to the outermost loop first, since all that lies inside fails with it.
void cost_add_up(Cost *cost) {
  ExprPool *pool = analysis_pool(cost->basis->analysis);
  SumBuilder sum;
  sum_start(&sum, pool, INT_ZERO);
  Degree greatest = DEGREE_CONSTANT;
  cost->fault = NULL;
  vec_each (part, &cost->parts) {
    if (!part->steps) {
      cost->fault = cost->fault ? cost->fault : part;
      continue;
    }
    sum_add(&sum, INT_ONE, part->steps);
    greatest = degree_of(part->steps) > greatest ? degree_of(part->steps) : greatest;
  }
  vec_each (part, &cost->parts)
    part->is_leading = degree_of(part->steps) == greatest;
  cost->known = shortened(pool, sum_finish(&sum));
  if (budget_exceeds(&pool->budget, cost->known->size, MAX_BOUND_SIZE))
    cost->known = NULL;
  cost->steps = cost->fault || cost->cycle ? NULL : cost->known;
}

static const Block *other_cycle(const Cfg *cfg) {
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      if (op->flags & FLAG_RETURNS_TWICE)
        return *block;
  return cfg->irreducible.count ? cfg->irreducible.at[0] : NULL;
}

static Expr most_result(void *context, const Op *call, Term term) {
  const Builder *b = context;
  return b->calls.most_result(b->calls.context, b->cost.totals, call, term);
}

Cost cost_of_function(Basis *basis, CallCosts calls) {
  const Cfg *cfg = basis->cfg;
  ExprPool *pool = analysis_pool(basis->analysis);
  Builder *b = arena_new(pool->arena, Builder);
  *b = (Builder){calls,
                 {.basis = basis, .totals = totals_new(basis)},
                 pool,
                 arena_array(pool->arena, bool, cfg->loops.count),
                 .executions = arena_array(pool->arena, Expr, cfg->blocks.count)};
  basis->results = b;
  basis->most_result = calls.most_result ? most_result : NULL;
  b->cost.cycle = other_cycle(cfg);
  if (b->cost.cycle)
    return b->cost;
  if (calls.first)
    add_call(b, calls.first);
  vec_each (loop, &cfg->loops)
    add_loop(b, *loop);
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      if (op->code == OP_CALL && op != calls.first)
        add_call(b, op);
  for (uint32_t i = 0; calls.inlined && i < calls.inlined->count; i++)
    if (cfg_is_reachable(cfg, calls.inlined->at[i]->block))
      add_call(b, calls.inlined->at[i]);
  if (calls.wants_executions && !b->is_stopped)
    add_executions(b);
  cost_add_up(&b->cost);
  return b->cost;
}
