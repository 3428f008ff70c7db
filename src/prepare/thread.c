// Jump threading. An iterator's `next` returns "nothing" on one path and "something" on the other,
// and its caller tests which. The block with that test is copied for each edge that decides it, so
// that the copy's branch folds, and the loop is left where the iterator finds that it has ended.
//
// Headers are never copied, so each loop keeps its iterations.
#include "base/limits.h"
#include "ir/build.h"
#include "ir/timeline.h"
#include "prepare/clone.h"
#include "prepare/simplify.h"

enum { MAX_INPUTS = 3 }; // of an operation that is evaluated

static const Type OPAQUE_POINTER = {.kind = TYPE_POINTER, .width = 64};

typedef struct {
  Ir *ir;
  EdgeVec edges;   // that get a copy of their target
  bool *is_copied; // by block id
  Map slots;       // by the id of a value that is kept in one
} Threader;

// What a value of the edge's target is on arriving by that edge, if that is a constant.
static Value *constant_along(const Edge *edge, Value *value, const Map *known) {
  if (value_block(value) != edge->to)
    return value_constant(value) ? value : NULL;
  if (value->def)
    return map_get(known, value->id);
  Value *argument = edge->arguments.at[value->index];
  return value_constant(argument) ? argument : NULL;
}

// Whether the edge decides the target's branch, or makes a constant of what a jump hands on.
static bool decides(Ir *ir, const Edge *edge) {
  const Op *last = edge->to->last;
  Map known = {0};
  block_each_op (op, edge->to) {
    Value *operands[MAX_INPUTS] = {0};
    for (uint32_t i = 0; i < op->operand_count && i < MAX_INPUTS; i++)
      operands[i] = constant_along(edge, op->operands[i], &known);
    Value *value = op->operand_count ? op_evaluated(ir, op, operands) : NULL;
    if (value)
      *map_slot(ir->arena, &known, op_result(op)->id) = value;
  }
  if (last->code != OP_JUMP)
    return constant_along(edge, last->operands[0], &known);
  vec_each (argument, &last->edges[0].arguments)
    if (value_block(*argument) && constant_along(edge, *argument, &known))
      return true;
  return false;
}

static bool has_constant_argument(const Edge *edge) {
  vec_each (argument, &edge->arguments)
    if (value_constant(*argument))
      return true;
  return false;
}

static bool is_header(const Cfg *cfg, const Block *block) {
  const Loop *loop = cfg_info(cfg, block)->loop;
  return loop && loop->header == block;
}

// A test in the latch of its own loop ends a trip, and so has to stay there.
static bool may_copy(const Cfg *cfg, const Block *block) {
  OpCode code = block->last->code;
  if (cfg_info(cfg, block)->predecessors.count < 2 || is_header(cfg, block) || block->starts_body ||
      (code != OP_JUMP && code != OP_BRANCH && code != OP_SWITCH))
    return false;
  block_each_edge (edge, block)
    if (is_header(cfg, edge->to) &&
        (code == OP_JUMP || cfg_info(cfg, edge->to)->loop == cfg_info(cfg, block)->loop))
      return false;
  uint32_t size = 0;
  block_each_op (op, block)
    size++;
  return size <= MAX_THREADED_BLOCK;
}

static Value *slot_for(Threader *threader, Value *value) {
  void **known = map_slot(threader->ir->arena, &threader->slots, value->id);
  if (*known)
    return *known;
  Block *block = value_block(value), *entry = block->region->first;
  Builder b = {threader->ir, entry, .before = entry->first};
  Value *slot = build_value(&b, OP_SLOT, &OPAQUE_POINTER, NULL, 0);
  slot->def->flags = FLAG_STAND_IN;
  slot->name = value->name;
  slot->slot = value->slot;
  builder_before(&b, block->last);
  build_op(&b, OP_STORE, (Value *[]){value, slot}, 2);
  return *known = slot;
}

// A value of a copied block has several definitions. Its uses elsewhere go through a slot, and
// promotion then joins them.
static void use_through_slot(Threader *threader, Op *before, Value **use) {
  const Block *home = value_block(*use);
  if (!home || home == before->block || !threader->is_copied[home->id])
    return;
  Value *slot = slot_for(threader, *use);
  Builder b = {.ir = threader->ir};
  builder_before(&b, before);
  *use = build_value(&b, OP_LOAD, (*use)->type, &slot, 1);
}

static void demote_values(Threader *threader, Block *block) {
  block_each_op (op, block)
    for (uint32_t i = 0; i < op->operand_count; i++)
      use_through_slot(threader, op, &op->operands[i]);
  block_each_edge (edge, block)
    vec_each (argument, &edge->arguments)
      use_through_slot(threader, block_end(block), argument);
}

static bool is_alive(const Value *value) {
  const Block *home = value_block(value);
  if (!home || !home->region)
    return false;
  return value->def
             ? value->def->next != NULL
             : value->index < home->parameters.count && home->parameters.at[value->index] == value;
}

// What was assigned to a variable is a use too: reports find the names of values by it.
static void demote_assignment(Threader *threader, const Cfg *cfg, Assignment *assignment) {
  const Block *block = assignment->block;
  if (assignment->is_merge || !assignment->value || !block->region || !cfg_is_reachable(cfg, block))
    return;
  Value *value = (Value *)value_without_copies(assignment->value), *use = value;
  if (is_alive(value))
    use_through_slot(threader, block->first, &use);
  assignment->value = use == value ? assignment->value : use;
}

bool jumps_thread(const Function *function, const Cfg *cfg) {
  Ir *ir = cfg->ir;
  Threader threader = {ir, .is_copied = arena_array(ir->arena, bool, ir->block_count)};
  if (cfg->irreducible.count)
    return false;
  vec_each (block, &cfg->blocks)
    if ((*block)->parameters.count && may_copy(cfg, *block))
      vec_each (edge, &cfg_info(cfg, *block)->predecessors)
        if (has_constant_argument(*edge) && decides(ir, *edge)) {
          vec_push(ir->arena, &threader.edges, *edge);
          threader.is_copied[(*block)->id] = true;
        }
  if (!threader.edges.count)
    return false;
  vec_each (block, &cfg->blocks)
    demote_values(&threader, *block);
  vec_each (timeline, &function->promoted)
    vec_each (assignment, &(*timeline)->assignments)
      demote_assignment(&threader, cfg, assignment);
  vec_each (edge, &threader.edges) {
    Cloner cloner = {ir, .scratch = ir->arena};
    const Block *block = (*edge)->to;
    (*edge)->to = clone_head(&cloner, block, block->region, block->next);
    clone_ops(&cloner, block, (*edge)->to);
  }
  return true;
}
