// A backward slice from the branches that matter.
#include "prepare/relevance.h"

enum { MAX_OFFSET_CHAIN = 16 };

typedef struct {
  const Cfg *cfg;
  Arena *arena;
  bool *has_op, *has_value; // by id
  ValueVec pending;
  bool *has_call; // by place in the preorder
  bool has_writers;
  Map writers; // of OpVec, by the value id of a slot
} Slice;

Value *slot_behind(Value **address) {
  for (int step = 0; step < MAX_OFFSET_CHAIN; step++) {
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

static void add_value(Slice *slice, Value **use) {
  Value *value = use_update(use);
  if (!slice->has_value[value->id] && value_block(value))
    vec_push(slice->arena, &slice->pending, value);
  slice->has_value[value->id] = true;
}

static void add_op(Slice *slice, Op *op) {
  if (slice->has_op[op->id])
    return;
  slice->has_op[op->id] = true;
  if (op->code == OP_CALL)
    slice->has_call[cfg_info(slice->cfg, op->block)->enter] = true;
  for (uint32_t i = 0; i < op->operand_count; i++)
    add_value(slice, &op->operands[i]);
}

static void note_writer(Slice *slice, Op *op) {
  for (uint32_t i = op->code == OP_STORE; i < op->operand_count; i++) {
    const Value *slot = slot_behind(&op->operands[i]);
    if (!slot)
      continue;
    void **writers = map_slot(slice->arena, &slice->writers, slot->id);
    if (!*writers)
      *writers = arena_new(slice->arena, OpVec);
    vec_push(slice->arena, (OpVec *)*writers, op);
  }
}

// Most slices reach no slot, so writers are looked for only when one does.
static const OpVec *writers_of(Slice *slice, const Value *slot) {
  if (!slice->has_writers)
    vec_each (block, &slice->cfg->preorder)
      block_each_op (op, *block)
        if (op->code == OP_CALL || (op->code == OP_STORE && !op_is_erased(op)))
          note_writer(slice, op);
  slice->has_writers = true;
  return map_get(&slice->writers, slot->id);
}

static void add_sources(Slice *slice, const Value *value) {
  if (!value->def) {
    vec_each (edge, &cfg_info(slice->cfg, value->owner)->predecessors)
      add_value(slice, &(*edge)->arguments.at[value->index]);
    return;
  }
  add_op(slice, value->def);
  const OpVec *writers = value->def->code == OP_SLOT ? writers_of(slice, value) : NULL;
  if (writers)
    vec_each (writer, writers)
      add_op(slice, *writer);
}

static void add_branches(Slice *slice) {
  const Cfg *cfg = slice->cfg;
  bool *is_above = arena_array(slice->arena, bool, cfg->blocks.count);
  vec_each (loop, &cfg->loops) {
    vec_each (exit, &(*loop)->exits)
      add_op(slice, (*exit)->from->last);
    for (Block *block = cfg_info(cfg, (*loop)->header)->dominator;
         block && !is_above[cfg_info(cfg, block)->order]; block = cfg_info(cfg, block)->dominator) {
      is_above[cfg_info(cfg, block)->order] = true;
      add_op(slice, block->last);
    }
  }
}

static OpVec all_calls(const Cfg *cfg) {
  OpVec calls = {0};
  vec_each (block, &cfg->preorder)
    block_each_op (op, *block)
      if (op->code == OP_CALL)
        vec_push(cfg->ir->arena, &calls, op);
  return calls;
}

OpVec relevant_calls(const Preparation *preparation) {
  if (preparation->is_callee)
    return all_calls(preparation->cfg);
  Arena *arena = preparation->arena;
  Slice slice = {.cfg = preparation->cfg,
                 .arena = arena,
                 .has_op = arena_array(arena, bool, preparation->ir->op_count),
                 .has_value = arena_array(arena, bool, preparation->ir->value_count),
                 .has_call = arena_array(arena, bool, preparation->cfg->blocks.count)};
  add_branches(&slice);
  while (slice.pending.count)
    add_sources(&slice, vec_pop(&slice.pending));
  OpVec calls = {0};
  for (uint32_t place = 0; place < slice.cfg->preorder.count; place++)
    for (Op *op = slice.has_call[place] ? slice.cfg->preorder.at[place]->first : NULL; op;
         op = op->next)
      if (op->code == OP_CALL && slice.has_op[op->id])
        vec_push(arena, &calls, op);
  return calls;
}
