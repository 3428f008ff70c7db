#include "cost/function.h"

#include "cost/estimate.h"
#include "cost/shorten.h"

typedef struct {
  Totals *totals;
  CallCosts calls;
  Cost cost;
  bool *is_unbounded; // by loop
} Builder;

static Expr steps_of_call(Builder *b, const Op *call, bool *is_unseen) {
  CallCost each = b->calls.of_call(b->calls.context, b->totals, call);
  *is_unseen = each.is_unseen;
  return !each.steps || expr_is(each.steps, 0) ? each.steps
                                               : total_at(b->totals, each.steps, call->block);
}

// A part assumes nothing if it can do without. Once one has no bound, neither has the function, and
// the others get only a quick look.
static void add_part(Builder *b, CostPart part) {
  Basis *basis = b->cost.basis;
  Arena *arena = basis->function->ir->arena;
  bool is_unseen = false;
  bool is_hopeless = part.loop && part.loop->parent && b->is_unbounded[part.loop->parent->index];
  for (Licence licence = LICENCE_MEASURES; !is_hopeless && licence <= LICENCE_ASSUMPTIONS;
       licence++) {
    basis->licence = licence;
    part.steps =
        part.loop ? total_trips(b->totals, part.loop) : steps_of_call(b, part.call, &is_unseen);
    if (part.steps || !basis->was_refused)
      break;
  }
  if (!part.steps)
    totals_limit(b->totals, EFFORT_NONE);
  if (part.loop)
    b->is_unbounded[part.loop->index] = !part.steps;
  if (is_unseen)
    vec_push(arena, &b->cost.unseen, (Op *)part.call);
  if (!part.steps || !expr_is(part.steps, 0))
    vec_push(arena, &b->cost.parts, part);
}

// The blame goes to the outermost loop first, since all that lies inside fails with it.
static void add_up(Cost *cost, ExprPool *pool) {
  Expr sum = pool->zero;
  Degree greatest = DEGREE_CONSTANT;
  vec_each (part, &cost->parts) {
    if (!part->steps) {
      cost->fault = cost->fault ? cost->fault : part;
      continue;
    }
    sum = expr_add(pool, sum, part->steps);
    greatest = degree_of(part->steps) > greatest ? degree_of(part->steps) : greatest;
  }
  vec_each (part, &cost->parts)
    part->is_leading = degree_of(part->steps) == greatest;
  cost->steps = cost->fault || cost->cycle ? NULL : shortened(pool, sum);
  cost->growth = cost->steps ? with_falling_names(pool, cost->steps) : NULL;
}

Cost cost_of_function(Analysis *analysis, const Function *function, const Cfg *cfg,
                      CallCosts calls) {
  Basis *basis = basis_new(analysis, function, cfg, NULL);
  Builder b = {totals_new(basis),
               calls,
               {.basis = basis},
               arena_array(function->ir->arena, bool, cfg->loops.count)};
  if (cfg->irreducible.count) {
    b.cost.cycle = cfg->irreducible.at[0];
    return b.cost;
  }
  vec_each (loop, &cfg->loops)
    add_part(&b, (CostPart){.loop = *loop});
  vec_each (block, &cfg->blocks)
    block_each_op (op, *block)
      if (op->code == OP_CALL)
        add_part(&b, (CostPart){.call = op});
  add_up(&b.cost, analysis_pool(analysis));
  return b.cost;
}
