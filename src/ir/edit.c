#include "ir/edit.h"

void op_track_uses(Ir *ir, Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    value_add_use(ir, op->operands[i], op);
  for (uint32_t i = 0; i < op->edge_count; i++)
    vec_each (argument, &op->edges[i].arguments)
      value_add_use(ir, *argument, op);
}

void ir_track_uses(Ir *ir, Op *root) {
  if (ir->tracks_uses)
    return;
  ir->tracks_uses = true;
  for (Op *op = root; op; op = op_walk_next(op, root))
    op_track_uses(ir, op);
}

static bool op_uses(const Op *op, const Value *value) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (op->operands[i] == value)
      return true;
  for (uint32_t i = 0; i < op->edge_count; i++)
    vec_each (argument, &op->edges[i].arguments)
      if (*argument == value)
        return true;
  return false;
}

OpVec value_users(Value *value) {
  if (value->users.count == value->use_count)
    return value->users;
  uint32_t kept = 0;
  vec_each (user, &value->users)
    if (!op_is_erased(*user) && op_uses(*user, value))
      value->users.at[kept++] = *user;
  value->users.count = kept;
  return value->users;
}

bool op_is_unused(const Op *op) {
  for (uint32_t i = 0; i < op->result_count; i++)
    if (op->results[i]->use_count)
      return false;
  return true;
}

Region *region_holding(const Op *ancestor, const Block *block) {
  for (; block && block->region && block->region->parent; block = block->region->parent->block)
    if (block->region->parent == ancestor)
      return block->region;
  return NULL;
}

// The first operation in `block` or a later block of its region.
static Op *first_from_block(const Block *block) {
  while (block && !block->first)
    block = block->next;
  return block ? block->first : NULL;
}

static Op *first_from_region(const Op *op, uint32_t region) {
  Op *first = NULL;
  for (; !first && region < op->region_count; region++)
    first = first_from_block(op_body(op, region));
  return first;
}

Op *op_walk_past(const Op *op, const Op *root) {
  for (; op != root; op = op_parent(op)) {
    Op *next = op->next ? op->next : first_from_block(op->block->next);
    if (!next)
      next = first_from_region(op_parent(op), op->block->region->index + 1);
    if (next)
      return next;
  }
  return NULL;
}

Op *op_walk_next(const Op *op, const Op *root) {
  Op *inner = op->region_count ? first_from_region(op, 0) : NULL;
  return inner ? inner : op_walk_past(op, root);
}

OpVec ops_within(Arena *arena, const Op *root) {
  OpVec ops = {0};
  op_each_nested(op, root) vec_push(arena, &ops, op);
  return ops;
}

// A value left with one use or none may let its definition fold or die.
static void remove_use(Builder *b, Value *value) {
  if (!b->ir->tracks_uses || --value->use_count > 1 || !b->changed)
    return;
  Region *region = value->def ? NULL : value->owner->region;
  op_changed(b, region ? region->parent : value->def);
}

void op_set_use(Builder *b, Op *op, Value **slot, Value *value) {
  if (*slot == value)
    return;
  remove_use(b, *slot);
  *slot = value;
  value_add_use(b->ir, value, op);
  op_changed(b, op);
}

void op_set_operand(Builder *b, Op *op, uint32_t index, Value *value) {
  op_set_use(b, op, &op->operands[index], value);
}

// Removes one use of each of `old`, adds one of each of `values`, and returns a copy of `values`.
static Value **exchange_uses(Builder *b, Op *op, Value **old, uint32_t old_count,
                             Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    value_add_use(b->ir, values[i], op);
  for (uint32_t i = 0; i < old_count; i++)
    remove_use(b, old[i]);
  op_changed(b, op);
  return arena_copy(b->ir->arena, values, count * sizeof(Value *));
}

void op_set_operands(Builder *b, Op *op, Value *const *operands, uint32_t count) {
  op->operands = exchange_uses(b, op, op->operands, op->operand_count, operands, count);
  op->operand_count = count;
}

void op_add_operand(Builder *b, Op *op, Value *value) {
  Value **operands = arena_array(b->ir->arena, Value *, op->operand_count + 1);
  for (uint32_t i = 0; i < op->operand_count; i++)
    operands[i] = op->operands[i];
  operands[op->operand_count++] = value;
  op->operands = operands;
  value_add_use(b->ir, value, op);
  op_changed(b, op);
}

void edge_redirect(Builder *b, Op *op, Edge *edge, Block *to, Value *const *arguments,
                   uint32_t count) {
  Value **copy = exchange_uses(b, op, edge->arguments.at, edge->arguments.count, arguments, count);
  edge->arguments = (ValueVec){copy, count, count};
  edge->to = to;
}

void op_replace_uses(Builder *b, Op *user, Value *old, Value *value) {
  for (uint32_t i = 0; i < user->operand_count; i++)
    if (user->operands[i] == old)
      op_set_operand(b, user, i, value);
  for (uint32_t i = 0; i < user->edge_count; i++)
    vec_each (argument, &user->edges[i].arguments)
      if (*argument == old)
        op_set_use(b, user, argument, value);
}

void value_replace(Builder *b, Value *old, Value *value) {
  if (old == value)
    return;
  for (uint32_t i = 0; old->use_count && i < old->users.count; i++)
    if (!op_is_erased(old->users.at[i]))
      op_replace_uses(b, old->users.at[i], old, value);
  old->users.count = 0;
}

static void remove_edge_uses(Builder *b, Edge *edge) {
  vec_each (argument, &edge->arguments)
    remove_use(b, *argument);
}

void op_erase(Builder *b, Op *op) {
  for (Op *inner = op; inner; inner = op_walk_next(inner, op)) {
    inner->flags |= FLAG_ERASED;
    for (uint32_t i = 0; i < inner->operand_count; i++)
      remove_use(b, inner->operands[i]);
    for (uint32_t i = 0; i < inner->edge_count; i++)
      remove_edge_uses(b, &inner->edges[i]);
  }
  if (b->before == op)
    b->before = op->next;
  if (!op->block)
    return;
  // Patterns may now apply to the next operation, which gets a new predecessor, and to the parent.
  if (op->next && (op->next->region_count || !op->next->next))
    op_changed(b, op->next);
  op_unlink(op);
}

void block_erase(Builder *b, Block *block) {
  while (block->last)
    op_erase(b, block->last);
  op_changed(b, block->region->parent);
  block_unlink(block);
}

void op_replace(Builder *b, Op *op, Value *const *values) {
  for (uint32_t i = 0; i < op->result_count; i++)
    if (values[i])
      value_replace(b, op->results[i], values[i]);
  op_erase(b, op);
}

bool op_replace_with(Builder *b, Op *op, Value *value) {
  value_replace(b, op_result(op), value);
  op_erase(b, op);
  return true;
}

// Closes the gaps that `drop` leaves among `total` values, and returns how many remain.
static uint32_t compact(Value **values, uint32_t total, uint32_t first, const bool *drop,
                        uint32_t count) {
  uint32_t kept = first;
  for (uint32_t i = first; i < total; i++)
    if (i - first >= count || !drop[i - first])
      values[kept++] = values[i];
  return kept;
}

static uint32_t drop_uses(Builder *b, Value **values, uint32_t total, uint32_t first,
                          const bool *drop, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (drop[i])
      remove_use(b, values[first + i]);
  return compact(values, total, first, drop, count);
}

static uint32_t drop_definitions(Value **values, uint32_t total, uint32_t first, const bool *drop,
                                 uint32_t count) {
  uint32_t kept = compact(values, total, first, drop, count);
  for (uint32_t i = first; i < kept; i++)
    values[i]->index = i;
  return kept;
}

void op_drop_operands(Builder *b, Op *op, uint32_t first, const bool *drop, uint32_t count) {
  op->operand_count = drop_uses(b, op->operands, op->operand_count, first, drop, count);
  op_changed(b, op);
}

void op_drop_results(Op *op, uint32_t first, const bool *drop, uint32_t count) {
  op->result_count = drop_definitions(op->results, op->result_count, first, drop, count);
}

void block_drop_parameters(Block *block, uint32_t first, const bool *drop, uint32_t count) {
  ValueVec *parameters = &block->parameters;
  parameters->count = drop_definitions(parameters->at, parameters->count, first, drop, count);
}

void edge_drop_arguments(Builder *b, Edge *edge, const bool *drop) {
  ValueVec *arguments = &edge->arguments;
  arguments->count = drop_uses(b, arguments->at, arguments->count, 0, drop, arguments->count);
  op_changed(b, edge->from->last);
}

void op_drop_edges(Builder *b, Op *op, const bool *drop) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < op->edge_count; i++) {
    if (drop[i])
      remove_edge_uses(b, &op->edges[i]);
    else
      op->edges[kept++] = op->edges[i];
  }
  op->edge_count = kept;
  op_changed(b, op);
}

void op_drop_regions(Builder *b, Op *op, const bool *drop) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < op->region_count; i++) {
    while (drop[i] && op_body(op, i))
      block_erase(b, op_body(op, i));
    op->regions[i]->index = kept;
    if (!drop[i])
      op->regions[kept++] = op->regions[i];
  }
  op->region_count = kept;
}

void op_move(Builder *b, Op *op) {
  if (op == b->before) {
    b->before = op->next;
    return;
  }
  op_unlink(op);
  op_insert(op, b->block, b->before);
  op_changed(b, op);
}

Block *block_split(Builder *b, Op *first) {
  Block *head = first->block, *tail = block_new(b->ir);
  tail->position = first->position;
  block_insert(tail, head->region, head->next);
  for (Op *op = first, *next; op; op = next) {
    next = op->next;
    op_unlink(op);
    op_insert(op, tail, NULL);
  }
  if (b->before && b->before->block == tail)
    b->before = NULL;
  return tail;
}

Op *block_inline(Builder *b, Block *block, Value *const *arguments) {
  for (uint32_t i = 0; i < block->parameters.count; i++)
    value_replace(b, block->parameters.at[i], arguments[i]);
  while (block->first != block->last)
    op_move(b, block->first);
  return block->last;
}

bool op_replace_by_block(Builder *b, Op *op, Block *block, Value *const *arguments) {
  op_replace(b, op, block ? block_inline(b, block, arguments)->operands : NULL);
  return true;
}

void region_move(Region *from, Region *to, Block *before) {
  while (from->first) {
    Block *block = from->first;
    block_unlink(block);
    block_insert(block, to, before);
  }
}

void clone_map_set(Ir *ir, CloneMap *map, const Value *old, Value *value) {
  *map_slot(ir->arena, &map->values, old->id) = value;
}

Value *clone_map_get(const CloneMap *map, Value *value) {
  Value *copy = map_get(&map->values, value->id);
  return copy ? copy : value;
}

static Block *cloned_block(const CloneMap *map, Block *block) {
  Block *copy = map_get(&map->blocks, block->id);
  return copy ? copy : block;
}

// A copy of `op` with its results and empty blocks, but without operands or edges.
static Op *clone_definitions(Ir *ir, const Op *op, CloneMap *map) {
  Op *copy = op_new(ir, op->code, NULL, 0);
  copy->flags = op->flags;
  copy->position = op->position;
  copy->data = op->data;
  copy->syntax = op->syntax;
  for (uint32_t i = 0; i < op->result_count; i++)
    clone_map_set(ir, map, op->results[i], op_add_result(ir, copy, op->results[i]->type));
  for (uint32_t i = 0; i < op->region_count; i++) {
    Region *region = op_add_region(ir, copy);
    region_each_block (block, op->regions[i]) {
      Block *twin = block_new(ir);
      twin->position = block->position;
      block_insert(twin, region, NULL);
      *map_slot(ir->arena, &map->blocks, block->id) = twin;
      vec_each (parameter, &block->parameters)
        clone_map_set(ir, map, *parameter, block_add_parameter(ir, twin, (*parameter)->type));
    }
  }
  return copy;
}

static void clone_uses(Ir *ir, const Op *op, Op *copy, const CloneMap *map) {
  copy->operands = arena_array(ir->arena, Value *, op->operand_count);
  copy->operand_count = op->operand_count;
  for (uint32_t i = 0; i < op->operand_count; i++) {
    copy->operands[i] = clone_map_get(map, op->operands[i]);
    value_add_use(ir, copy->operands[i], copy);
  }
  for (uint32_t i = 0; i < op->edge_count; i++) {
    Edge *edge = op_add_edge(ir, copy, cloned_block(map, op->edges[i].to));
    vec_each (argument, &op->edges[i].arguments)
      edge_add_argument(ir, copy, edge, clone_map_get(map, *argument));
  }
}

// In two passes, since a use may come before its definition in the text.
Op *op_clone(Builder *b, const Op *op, CloneMap *map) {
  Op *root = clone_definitions(b->ir, op, map);
  op_each_nested(inner, op)
      op_insert(clone_definitions(b->ir, inner, map), cloned_block(map, inner->block), NULL);
  Op *copy = root;
  for (const Op *inner = op; inner; inner = op_walk_next(inner, op)) {
    clone_uses(b->ir, inner, copy, map);
    op_changed(b, copy);
    copy = op_walk_next(copy, root);
  }
  op_insert(root, b->block, b->before);
  return root;
}
