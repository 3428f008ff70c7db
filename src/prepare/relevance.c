// Backward slices from the branches that matter.
#include "prepare/relevance.h"

#include "memory/environment.h"

Value *slot_behind(Value **address) {
  for (int step = 0; step < MAX_LOOKBACK; step++) {
    Value *value = use_update(address);
    Op *op = value->def;
    if (op && op->code == OP_SLOT)
      return op->block->previous ? NULL : value;
    if (!op || !op_moves_address(op) ||
        (op->code == OP_PTR_ADD && !value_constant(use_update(&op->operands[1]))))
      break;
    address = &op->operands[0];
  }
  return NULL;
}

// Adds the branches of `block` and of those that dominate it, as far as they lie in `within`, if
// that is given. `is_added` is by the order of a block.
static void add_branches_above(Slice *slice, const Block *block, const Loop *within,
                               bool *is_added) {
  const Cfg *cfg = slice->cfg;
  for (; block && !is_added[cfg_info(cfg, block)->order] &&
         (!within || loop_contains(cfg, within, block));
       block = cfg_info(cfg, block)->dominator) {
    is_added[cfg_info(cfg, block)->order] = true;
    slice_add_branch(slice, block);
  }
}

// ---- Calls ----

static void note_writer(Arena *arena, Map *writers, Op *op) {
  for (uint32_t i = op->code == OP_STORE; i < op->operand_count; i++) {
    const Value *slot = slot_behind(&op->operands[i]);
    if (!slot)
      continue;
    void **list = map_slot(arena, writers, slot->id);
    if (!*list)
      *list = arena_new(arena, OpVec);
    vec_push(arena, (OpVec *)*list, op);
  }
}

// Of OpVec, by the value id of a slot.
static Map *writers_of_slots(const Cfg *cfg) {
  Map *writers = arena_new(cfg->ir->arena, Map);
  vec_each (block, &cfg->preorder)
    block_each_op (op, *block)
      if (op->code == OP_CALL || (op->code == OP_STORE && !op_is_erased(op)))
        note_writer(cfg->ir->arena, writers, op);
  return writers;
}

// Marks, by the id of an operation, the calls in the slice and the writers of its slots.
static void follow_through_slots(Slice *slice, bool *is_relevant) {
  Map *writers = NULL; // most slices reach no slot
  for (Value *value; (value = slice_next(slice));) {
    slice_add_sources(slice, value);
    if (value->def)
      is_relevant[value->def->id] = true;
    if (!value_def_if(value, OP_SLOT))
      continue;
    writers = writers ? writers : writers_of_slots(slice->cfg);
    const OpVec *list = map_get(writers, value->id);
    for (uint32_t w = 0; list && w < list->count; w++) {
      is_relevant[list->at[w]->id] = true;
      for (uint32_t i = 0; i < list->at[w]->operand_count; i++)
        slice_add(slice, list->at[w]->operands[i]);
    }
  }
}

static OpVec calls_behind(const Preparation *preparation, bool includes_guards) {
  const Cfg *cfg = preparation->cfg;
  Arena *arena = preparation->arena;
  const Environment *environment = preparation->function->environment;
  bool takes_all = preparation->is_callee || preparation->follows_all_memory ||
                   (environment && environment->inlines_all);
  bool *is_relevant = arena_array(arena, bool, preparation->ir->op_count);
  bool *is_added = arena_array(arena, bool, cfg->blocks.count);
  Slice slice = slice_new_dense(cfg);
  for (uint32_t i = 0; !takes_all && i < cfg->loops.count; i++) {
    vec_each (exit, &cfg->loops.at[i]->exits)
      slice_add_branch(&slice, (*exit)->from);
    if (includes_guards)
      add_branches_above(&slice, cfg_info(cfg, cfg->loops.at[i]->header)->dominator, NULL,
                         is_added);
  }
  follow_through_slots(&slice, is_relevant);
  OpVec calls = {0};
  vec_each (block, &cfg->preorder)
    block_each_op (op, *block)
      if (op->code == OP_CALL && (takes_all || is_relevant[op->id]))
        vec_push(arena, &calls, op);
  return calls;
}

OpVec relevant_calls(const Preparation *preparation) {
  return calls_behind(preparation, true);
}

OpVec calls_behind_exits(const Preparation *preparation) {
  return calls_behind(preparation, false);
}

// ---- Memory ----

static void add_all_reads(Slice *slice) {
  vec_each (block, &slice->cfg->blocks)
    block_each_op (op, *block)
      if ((op->code == OP_LOAD || op->code == OP_CALL) && op->result_count == 1)
        slice_add(slice, op_result(op));
}

void relevant_to_memory(const Preparation *preparation, Slice *slice) {
  const Cfg *cfg = preparation->cfg;
  bool *is_added = arena_array(preparation->arena, bool, cfg->blocks.count);
  if (preparation->follows_all_memory)
    add_all_reads(slice);
  vec_each (loop, &cfg->loops) {
    const Loop *outermost = outermost_around(*loop);
    vec_each (exit, &(*loop)->exits)
      if (loop_is_small(*loop) || cfg_dominates_latches(cfg, (*exit)->from, *loop))
        add_branches_above(slice, (*exit)->from, outermost, is_added);
    add_branches_above(slice, cfg_info(cfg, (*loop)->header)->dominator, outermost, is_added);
  }
}

static bool follows_parameter(const Cfg *cfg, const Loop *loop, const Value *value,
                              uint32_t *steps) {
  if (!loop_contains(cfg, loop, value_block(value)) || ++*steps > MAX_LOOKBACK)
    return false;
  for (uint32_t i = 0; value->def && i < value->def->operand_count; i++)
    if (follows_parameter(cfg, loop, value->def->operands[i], steps))
      return true;
  return !value->def;
}

bool may_be_fixed(const Cfg *cfg, const Op *read) {
  const Loop *loop = cfg_info(cfg, read->block)->loop;
  if (read->flags & FLAG_ORDERED || (read->code == OP_CALL && (!loop || read->result_count != 1)))
    return false;
  return !loop || loop->last_inner > loop->index ||
         !follows_parameter(cfg, loop, op_result(read), &(uint32_t){0});
}
