// Puts one variable into SSA form.
//
// Definitions meet on their iterated dominance frontier, and a parameter is made there only once a
// read reaches it. The definition that reaches a block is found by binary search, so the work on a
// variable does not grow with the blocks that it merely lives through.
#include "ir/timeline.h"
#include "prepare/relevance.h"

#include <stdlib.h>

// What a block does to the variable.
typedef struct {
  const BlockInfo *info;
  bool is_meeting;
  Value *parameter; // where definitions meet, once it is needed
  Value *stored;    // last in the block, or NULL
} Site;

// From the place `start` in the preorder on, the nearest site that dominates a block is this one.
typedef struct {
  uint32_t start;
  Site *site;
} Span;

typedef struct {
  Preparation *preparation;
  const Cfg *cfg;
  const Type *type;
  const Value *slot;
  bool is_whole;
  Timeline *timeline;
  Vec(Site *) sites;
  Map site_of; // by place in the preorder
  Vec(Span) spans;
  ValueVec unfilled; // parameters without arguments yet
  Value *undefined;
} Variable;

static BlockVec *dominance_frontiers(const Cfg *cfg) {
  BlockVec *frontiers = arena_array(cfg->ir->arena, BlockVec, cfg->blocks.count);
  vec_each (block, &cfg->blocks) {
    const BlockInfo *info = cfg_info(cfg, *block);
    vec_each (edge, &info->predecessors)
      for (Block *at = (*edge)->from; at != info->dominator; at = cfg_info(cfg, at)->dominator) {
        BlockVec *frontier = &frontiers[cfg_info(cfg, at)->enter];
        if (frontier->count && vec_last(frontier) == *block)
          break;
        vec_push(cfg->ir->arena, frontier, *block);
      }
  }
  return frontiers;
}

static Site *site_at(Variable *variable, const Block *block) {
  Arena *arena = variable->preparation->arena;
  const BlockInfo *info = cfg_info(variable->cfg, block);
  void **slot = map_slot(arena, &variable->site_of, info->enter);
  if (!*slot) {
    *slot = arena_copy(arena, &(Site){.info = info}, sizeof(Site));
    vec_push(arena, &variable->sites, *slot);
  }
  return *slot;
}

// The variable is live only in blocks that `scope` strictly dominates.
static void add_meetings(Variable *variable, const Block *scope) {
  Preparation *preparation = variable->preparation;
  if (!preparation->frontiers)
    preparation->frontiers = dominance_frontiers(variable->cfg);
  for (uint32_t i = 0; i < variable->sites.count; i++)
    vec_each (block, &preparation->frontiers[variable->sites.at[i]->info->enter])
      if (*block != scope && cfg_dominates(variable->cfg, scope, *block))
        site_at(variable, *block)->is_meeting = true;
}

static int compare_sites(const void *a, const void *b) {
  uint32_t x = (*(Site *const *)a)->info->enter, y = (*(Site *const *)b)->info->enter;
  return (x > y) - (x < y);
}

// The sites already passed serve as the stack of those that dominate the current one.
static void build_spans(Variable *variable) {
  Arena *arena = variable->preparation->arena;
  Site **sites = variable->sites.at;
  uint32_t count = variable->sites.count, open = 0;
  if (count > 1)
    qsort(sites, count, sizeof(Site *), compare_sites);
  vec_push(arena, &variable->spans, (Span){0, NULL});
  for (uint32_t i = 0; i <= count; i++) {
    while (open && (i == count || sites[open - 1]->info->leave < sites[i]->info->enter)) {
      uint32_t after = sites[--open]->info->leave + 1;
      vec_push(arena, &variable->spans, (Span){after, open ? sites[open - 1] : NULL});
    }
    if (i < count) {
      vec_push(arena, &variable->spans, (Span){sites[i]->info->enter, sites[i]});
      sites[open++] = sites[i];
    }
  }
}

static Site *nearest_site(const Variable *variable, const Block *block) {
  uint32_t preorder = cfg_info(variable->cfg, block)->enter;
  const Span *span = variable->spans.at;
  for (uint32_t count = variable->spans.count; count > 1; count -= count / 2)
    span += span[count / 2].start <= preorder ? count / 2 : 0;
  return span->site;
}

static Value *undefined(Variable *variable) {
  Ir *ir = variable->preparation->ir;
  if (!variable->undefined)
    variable->undefined = op_add_result(ir, op_new(ir, OP_UNDEF, NULL, 0), variable->type);
  return variable->undefined;
}

static Value *parameter_at(Variable *variable, Site *site) {
  if (!site->parameter) {
    Block *block = variable->cfg->preorder.at[site->info->enter];
    site->parameter =
        parameters_add(variable->preparation, block, variable->type, variable->slot->name);
    site->parameter->slot = variable->is_whole ? variable->slot : NULL;
    vec_push(variable->preparation->arena, &variable->unfilled, site->parameter);
    vec_push(variable->preparation->arena, &variable->timeline->assignments,
             (Assignment){site->parameter, block, block->position, .is_merge = true});
  }
  return site->parameter;
}

static Value *value_after(Variable *variable, const Block *block) {
  Site *site = block ? nearest_site(variable, block) : NULL;
  if (!site)
    return undefined(variable);
  return site->stored ? site->stored : parameter_at(variable, site);
}

static Value *value_before(Variable *variable, const Block *block) {
  const BlockInfo *info = cfg_info(variable->cfg, block);
  Site *site = nearest_site(variable, block);
  if (site && site->info == info && site->is_meeting)
    return parameter_at(variable, site);
  return value_after(variable, info->dominator);
}

static void fill_parameters(Variable *variable) {
  while (variable->unfilled.count) {
    const Value *parameter = vec_pop(&variable->unfilled);
    vec_each (edge, &cfg_info(variable->cfg, parameter->owner)->predecessors)
      (*edge)->arguments.at[parameter->index] = value_after(variable, (*edge)->from);
  }
}

static void rewrite_loads(Variable *variable, Op *const *accesses, uint32_t count) {
  Value *current = NULL;
  for (uint32_t i = 0; i < count; i++) {
    Op *op = accesses[i];
    if (op->code == OP_STORE) {
      current = op->operands[0];
      op->flags |= FLAG_ERASED;
      continue;
    }
    if (!i || op->block != accesses[i - 1]->block)
      current = value_before(variable, op->block);
    op_forward(op, current);
  }
}

// The common case, which needs no search: one store, ahead of every load.
static void forward_sole_store(Op *const *accesses, uint32_t count) {
  Value *stored = accesses[0]->operands[0];
  accesses[0]->flags |= FLAG_ERASED;
  for (uint32_t i = 1; i < count; i++)
    op_forward(accesses[i], stored);
}

static bool is_copied(const Value *stored) {
  return !stored->def || (stored->def->code == OP_LOAD && slot_behind(&stored->def->operands[0])) ||
         op_is_erased(stored->def);
}

static Timeline *add_timeline(Preparation *preparation, Op *const *accesses, uint32_t count,
                              const Value *slot, uint64_t offset) {
  Arena *arena = preparation->arena;
  Timeline *timeline = arena_copy(arena, &(Timeline){slot, .offset = offset}, sizeof(Timeline));
  for (uint32_t i = 0; i < count; i++) {
    const Op *op = accesses[i];
    if (op->code == OP_STORE)
      vec_push(arena, &timeline->assignments,
               (Assignment){op->operands[0], op->block, op->position,
                            .is_copy = is_copied(op->operands[0])});
  }
  vec_push(arena, &preparation->function->promoted, timeline);
  return timeline;
}

void ssa_rewrite(Preparation *preparation, Op *const *accesses, uint32_t count, const Value *slot,
                 uint64_t offset, bool is_whole) {
  const Cfg *cfg = preparation->cfg;
  const Op *first = accesses[0];
  Variable variable = {.preparation = preparation,
                       .cfg = cfg,
                       .type = access_type(first),
                       .slot = slot,
                       .is_whole = is_whole,
                       .timeline = add_timeline(preparation, accesses, count, slot, offset)};
  bool is_set_first =
      first->code == OP_STORE && cfg_dominates(cfg, first->block, accesses[count - 1]->block);
  if (is_set_first && variable.timeline->assignments.count == 1) {
    forward_sole_store(accesses, count);
    return;
  }
  for (uint32_t i = 0; i < count; i++)
    if (accesses[i]->code == OP_STORE)
      site_at(&variable, accesses[i]->block)->stored = accesses[i]->operands[0];
  add_meetings(&variable, is_set_first ? first->block : cfg->blocks.at[0]);
  build_spans(&variable);
  rewrite_loads(&variable, accesses, count);
  fill_parameters(&variable);
}
