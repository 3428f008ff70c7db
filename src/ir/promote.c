// Finds the stack slots that are only loaded and stored at constant offsets, and makes a variable
// of each of their fields.
#include "ir/preparation.h"

#include <stdlib.h>

typedef struct {
  Op *op;
  int64_t offset;
  uint32_t sequence;
} Access;

typedef struct {
  Op *op;
  Vec(Access) accesses;
  OpVec helpers; // offsets, casts and lifetime markers, which go when the slot does
  bool escapes;
  bool holds_address; // of a slot
  bool has_offsets;
} Slot;

typedef struct {
  Slot *slot;
  int64_t offset;
} Address;

typedef struct {
  Preparation *preparation;
  Arena *arena;
  Vec(Slot *) slots;
  Address **addresses; // by value id
  OpVec field;
} Promoter;

static Address *address_in(const Promoter *promoter, Value **use) {
  return promoter->addresses[use_update(use)->id];
}

static void define_address(Promoter *promoter, Op *op, Slot *slot, int64_t offset) {
  Address address = {slot, offset};
  promoter->addresses[op_result(op)->id] = arena_copy(promoter->arena, &address, sizeof address);
}

static void add_slot(Promoter *promoter, Op *op) {
  Slot *slot = arena_new(promoter->arena, Slot);
  slot->op = op;
  vec_push(promoter->arena, &promoter->slots, slot);
  define_address(promoter, op, slot, 0);
}

static bool follow_offset(Promoter *promoter, Op *op, const Address *base) {
  int64_t offset = 0;
  if (op->code == OP_PTR_ADD) {
    use_update(&op->operands[1]);
    if (!op_constant_offset(op, &offset))
      return false;
  }
  define_address(promoter, op, base->slot, base->offset + offset);
  vec_push(promoter->arena, &base->slot->helpers, op);
  return true;
}

static void add_access(Promoter *promoter, Op *op, const Address *address) {
  Slot *slot = address->slot;
  Access access = {op, address->offset, slot->accesses.count};
  vec_push(promoter->arena, &slot->accesses, access);
  slot->has_offsets |= address->offset != 0;
  slot->holds_address |= op->code == OP_STORE && address_in(promoter, &op->operands[0]);
}

// False if the address escapes by being that operand.
static bool note_use(Promoter *promoter, Op *op, uint32_t operand, const Address *address) {
  switch (op->code) {
  case OP_LOAD:
  case OP_STORE:
    if (op->flags & FLAG_ORDERED || access_address(op) != &op->operands[operand])
      return false;
    add_access(promoter, op, address);
    return true;
  case OP_COPY:
  case OP_PTR_ADD:
    return !operand && op_moves_address(op) && follow_offset(promoter, op, address);
  case OP_LIFETIME:
    vec_push(promoter->arena, &address->slot->helpers, op);
    return true;
  default:
    return false;
  }
}

static void scan_block(Promoter *promoter, Block *block) {
  Address *address;
  block_each_op (op, block) {
    if (op_is_erased(op))
      continue;
    if (op->code == OP_SLOT && !block->previous)
      add_slot(promoter, op);
    for (uint32_t i = 0; i < op->operand_count; i++)
      if ((address = address_in(promoter, &op->operands[i])) && !note_use(promoter, op, i, address))
        address->slot->escapes = true;
  }
  block_each_edge (edge, block)
    vec_each (argument, &edge->arguments)
      if ((address = address_in(promoter, argument)))
        address->slot->escapes = true;
}

static int compare_accesses(const void *first, const void *second) {
  const Access *a = first, *b = second;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

// Sorts the accesses by offset. Any two must be of one type at one place, or not overlap.
static bool divide_into_fields(Slot *slot) {
  if (slot->has_offsets)
    qsort(slot->accesses.at, slot->accesses.count, sizeof(Access), compare_accesses);
  for (uint32_t i = 1; i < slot->accesses.count; i++) {
    const Access *a = &slot->accesses.at[i - 1], *b = a + 1;
    uint32_t bytes = a->op->data.access.bytes;
    if (a->offset == b->offset ? access_type(a->op) != access_type(b->op)
                               : !bytes || a->offset + bytes > b->offset)
      return false;
  }
  return true;
}

static void promote(Promoter *promoter, Slot *slot) {
  OpVec *field = &promoter->field;
  vec_each (access, &slot->accesses) {
    vec_push(promoter->arena, field, access->op);
    if (access != &vec_last(&slot->accesses) && access[1].offset == access->offset)
      continue;
    bool is_whole = !slot->has_offsets && access->op->data.access.bytes >= slot->op->data.bytes;
    ssa_rewrite(promoter->preparation, field->at, field->count, op_result(slot->op), is_whole);
    field->count = 0;
  }
  vec_each (helper, &slot->helpers)
    op_discard(*helper);
  slot->op->flags |= FLAG_ERASED;
  promoter->preparation->needs_sweep = true;
}

static Promoter scan(Preparation *preparation) {
  Arena *arena = preparation->arena;
  Promoter promoter = {.preparation = preparation,
                       .arena = arena,
                       .addresses = arena_array(arena, Address *, preparation->ir->value_count)};
  vec_each (block, &preparation->cfg->preorder) {
    scan_block(&promoter, *block);
    if (!promoter.slots.count)
      break;
  }
  return promoter;
}

void promote_find_stuck(Preparation *preparation, bool *is_stuck) {
  Promoter promoter = scan(preparation);
  vec_each (slot, &promoter.slots)
    is_stuck[op_result((*slot)->op)->id] |= (*slot)->escapes || !divide_into_fields(*slot);
}

bool promote_slots(Preparation *preparation) {
  Promoter promoter = scan(preparation);
  bool frees_address = false;
  vec_each (slot, &promoter.slots)
    if (!(*slot)->escapes && divide_into_fields(*slot)) {
      promote(&promoter, *slot);
      frees_address |= (*slot)->holds_address;
    }
  if (preparation->needs_sweep)
    parameters_drop_trivial(preparation);
  return frees_address;
}
