// Finds the stack slots that are only loaded, stored and copied from at constant offsets, and makes
// a variable of each of their fields.
#include "base/limits.h"
#include "ir/build.h"
#include "prepare/inline.h"
#include "prepare/pieces.h"
#include "prepare/preparation.h"

#include <stdlib.h>

// A slot with more fields than this is not copied field by field.

typedef struct {
  Op *op;
  int64_t offset;
  uint32_t bytes;
  uint32_t sequence;
} Access;

typedef Vec(Access) AccessVec;

typedef struct {
  Op *op;
  AccessVec accesses;
  AccessVec copies; // memcpy out of it
  AccessVec fills;  // memcpy into it
  OpVec helpers;    // offsets, casts and lifetime markers, which go when the slot does
  bool escapes;
  uint32_t awaited;   // copies from other slots, which turn into stores once those are promoted
  bool holds_address; // of a slot
  bool has_offsets;
  bool will_be_promoted;
} Slot;

typedef struct {
  Slot *slot;
  int64_t offset;
} Address;

typedef struct {
  Preparation *preparation;
  Arena *arena;
  Vec(Slot *) slots;
  uint32_t escaped;    // of those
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

static void add_access(Promoter *promoter, Op *op, const Address *address, uint32_t bytes) {
  Slot *slot = address->slot;
  Access access = {op, address->offset, bytes, slot->accesses.count + slot->copies.count};
  vec_push(promoter->arena, op->code == OP_CALL ? &slot->copies : &slot->accesses, access);
  slot->has_offsets |= address->offset != 0;
  slot->holds_address |= op->code == OP_STORE && address_in(promoter, &op->operands[0]);
}

// False if the address escapes by being that operand.
static bool note_use(Promoter *promoter, Op *op, uint32_t operand, const Address *address) {
  uint32_t bytes;
  switch (op->code) {
  case OP_LOAD:
  case OP_STORE:
    if (access_address(op) != &op->operands[operand] ||
        (op->flags & FLAG_ORDERED && promoter->preparation->is_callee))
      return false;
    add_access(promoter, op, address, op->data.access.bytes);
    return true;
  case OP_CALL:
    if (!operand && op_copies_memory(op) &&
        (promoter->preparation->follows_copies || address_in(promoter, &op->operands[1]))) {
      address->slot->awaited++;
      op_fills_memory(op, &bytes);
      vec_push(promoter->arena, &address->slot->fills,
               (Access){op, address->offset, .bytes = bytes});
      return true;
    }
    if (operand != 1 || !op_fills_memory(op, &bytes) || !bytes)
      return false;
    add_access(promoter, op, address, bytes);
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

static void note_escape(Promoter *promoter, Slot *slot) {
  promoter->escaped += !slot->escapes;
  slot->escapes = true;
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
        note_escape(promoter, address->slot);
  }
  block_each_edge (edge, block)
    vec_each (argument, &edge->arguments)
      if ((address = address_in(promoter, argument)))
        note_escape(promoter, address->slot);
}

static int compare_accesses(const void *first, const void *second) {
  const Access *a = first, *b = second;
  if (a->offset != b->offset)
    return a->offset < b->offset ? -1 : 1;
  return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void sort_accesses(Slot *slot) {
  if (slot->accesses.count > 1)
    qsort(slot->accesses.at, slot->accesses.count, sizeof(Access), compare_accesses);
}

static bool starts_field(const Slot *slot, uint32_t i) {
  return !i || slot->accesses.at[i].offset != slot->accesses.at[i - 1].offset;
}

static bool covers(const Access *copy, const Access *field) {
  return field->offset >= copy->offset &&
         field->offset + field->bytes <= copy->offset + copy->bytes;
}

static bool copies_whole_fields(const Slot *slot, const AccessVec *copies) {
  uint32_t field_count = 0;
  for (uint32_t i = 0; copies->count && i < slot->accesses.count; i++) {
    const Access *field = &slot->accesses.at[i];
    if (!starts_field(slot, i))
      continue;
    if (!field->bytes || ++field_count > MAX_COPIED_FIELDS)
      return false;
    vec_each (copy, copies)
      if (ranges_overlap(copy->offset, copy->bytes, field->offset, field->bytes) &&
          !covers(copy, field))
        return false;
  }
  return true;
}

// Sorts the accesses by offset. Any two must be of one type at one place, or not overlap.
static bool divide_into_fields(Slot *slot) {
  if (slot->has_offsets)
    sort_accesses(slot);
  for (uint32_t i = 1; i < slot->accesses.count; i++) {
    const Access *a = &slot->accesses.at[i - 1], *b = a + 1;
    if (a->offset == b->offset ? access_type(a->op) != access_type(b->op)
                               : !a->bytes || a->offset + a->bytes > b->offset)
      return false;
  }
  return copies_whole_fields(slot, &slot->copies);
}

// Returns the load, as an access of the slot.
static Access copy_field(Ir *ir, const Access *copy, const Access *field) {
  Op *call = copy->op;
  Inliner inliner = {.ir = ir, .block = call->block, .before = call};
  Op model = {.code = OP_PTR_ADD, .position = call->position};
  Value *start = call->operands[0];
  Value *offset =
      ir_constant(ir, ir_integer_type(ir, start->width), int_of(field->offset - copy->offset));
  Op *target = inline_add(&inliner, &model, (Value *[]){start, offset}, 2, start->type);
  model.code = OP_LOAD;
  model.data.access.bytes = field->bytes;
  Op *load = inline_add(&inliner, &model, &call->operands[1], 1, access_type(field->op));
  model.code = OP_STORE;
  inline_add(&inliner, &model, (Value *[]){op_result(load), op_result(target)}, 2, NULL);
  return (Access){load, field->offset, field->bytes, copy->sequence};
}

// What lies between the fields was never written, so need not be copied.
static void expand_copies(Promoter *promoter, Slot *slot) {
  for (uint32_t i = 0, count = slot->accesses.count; i < count; i++) {
    Access field = slot->accesses.at[i];
    if (!starts_field(slot, i))
      continue;
    vec_each (copy, &slot->copies)
      if (covers(copy, &field))
        vec_push(promoter->arena, &slot->accesses,
                 copy_field(promoter->preparation->ir, copy, &field));
  }
  vec_each (copy, &slot->copies)
    op_discard(copy->op);
  sort_accesses(slot);
}

static void fill_field(Ir *ir, const Access *fill, const Access *field) {
  Builder b = {.ir = ir};
  builder_before(&b, fill->op);
  Value *addresses[2];
  for (uint32_t i = 0; i < 2; i++)
    addresses[i] = address_plus(&b, fill->op->operands[i], field->offset - fill->offset);
  Value *value = build_value(&b, OP_LOAD, access_type(field->op), &addresses[1], 1);
  Op *store = build_op(&b, OP_STORE, (Value *[]){value, addresses[0]}, 2);
  value->def->data.access.bytes = store->data.access.bytes = field->bytes;
}

// Only the fields that a slot has need be copied into it, wherever they come from.
static bool expand_fills(Promoter *promoter, Slot *slot) {
  if (slot->escapes || !slot->fills.count || slot->copies.count || !divide_into_fields(slot) ||
      !copies_whole_fields(slot, &slot->fills))
    return false;
  vec_each (fill, &slot->fills) {
    for (uint32_t i = 0; i < slot->accesses.count; i++)
      if (starts_field(slot, i) && covers(fill, &slot->accesses.at[i]))
        fill_field(promoter->preparation->ir, fill, &slot->accesses.at[i]);
    op_discard(fill->op);
  }
  return true;
}

// A struct of small fields is passed as one integer. An access of that is cut where a field starts.
static bool split_wide_accesses(Promoter *promoter, Slot *slot) {
  bool has_split = false;
  if (slot->escapes || slot->op->flags & FLAG_ERASED || !slot->has_offsets)
    return false;
  sort_accesses(slot);
  const AccessVec *all = &slot->accesses;
  for (uint32_t i = 0, next = 0; i < all->count; i++) {
    while (next < all->count && all->at[next].offset <= all->at[i].offset)
      next++;
    int64_t gap = next < all->count ? all->at[next].offset - all->at[i].offset : INT64_MAX;
    if (gap < all->at[i].bytes)
      has_split |= access_split(promoter->preparation->function, all->at[i].op, (uint32_t)gap);
  }
  promoter->preparation->needs_sweep |= has_split;
  return has_split;
}

// No other code has the address of a promoted slot, so it is ordinary memory even if it is
// volatile. But such an access counts as progress, so a loop that seems to make none may now be
// endless.
static void forget_progress(Preparation *preparation) {
  if (preparation->lacks_progress)
    return;
  preparation->lacks_progress = true;
  preparation->function->must_progress = false;
  vec_each (loop, &preparation->cfg->loops)
    vec_each (edge, &(*loop)->backedges)
      (*edge)->from->last->flags &= ~(uint32_t)FLAG_MUST_PROGRESS;
}

static void promote(Promoter *promoter, Slot *slot) {
  OpVec *field = &promoter->field;
  if (slot->copies.count)
    expand_copies(promoter, slot);
  vec_each (access, &slot->accesses) {
    if (access->op->flags & FLAG_ORDERED)
      forget_progress(promoter->preparation);
    vec_push(promoter->arena, field, access->op);
    if (access != &vec_last(&slot->accesses) && access[1].offset == access->offset)
      continue;
    bool is_whole = !slot->has_offsets && access->bytes >= slot->op->data.bytes;
    const Value *home = op_result(slot->op);
    if (slot->op->flags & FLAG_STAND_IN) { // it holds one value, of the variable that that is of
      is_whole = home->slot;
      home = is_whole ? home->slot : home;
    }
    ssa_rewrite(promoter->preparation, field->at, field->count, home, (uint64_t)access->offset,
                is_whole);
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
    if (promoter.escaped == promoter.slots.count)
      break;
  }
  return promoter;
}

static bool can_promote(Slot *slot) {
  return !slot->escapes && !slot->awaited && divide_into_fields(slot);
}

// Gives the slot that `copy` fills the accesses that promoting the source would. NULL if it fills
// none.
static Slot *foresee_copy(Promoter *promoter, const Slot *source, const Access *copy) {
  const Address *target = address_in(promoter, &copy->op->operands[0]);
  if (!target)
    return NULL;
  for (uint32_t i = 0; i < source->accesses.count; i++) {
    Access field = source->accesses.at[i];
    if (starts_field(source, i) && covers(copy, &field))
      add_access(promoter, field.op,
                 &(Address){target->slot, target->offset + field.offset - copy->offset},
                 field.bytes);
  }
  target->slot->awaited--;
  return target->slot;
}

void promote_find_stuck(Preparation *preparation, bool *is_stuck) {
  Promoter promoter = scan(preparation);
  Vec(Slot *) ready = {0};
  vec_each (slot, &promoter.slots)
    if (!(*slot)->awaited)
      vec_push(promoter.arena, &ready, *slot);
  while (ready.count) {
    Slot *slot = vec_pop(&ready);
    if (!can_promote(slot))
      continue;
    slot->will_be_promoted = true;
    vec_each (copy, &slot->copies) {
      Slot *filled = foresee_copy(&promoter, slot, copy);
      if (filled && !filled->awaited)
        vec_push(promoter.arena, &ready, filled);
    }
  }
  vec_each (slot, &promoter.slots)
    is_stuck[op_result((*slot)->op)->id] |= !(*slot)->will_be_promoted;
}

bool promote_slots(Preparation *preparation) {
  Promoter promoter = scan(preparation);
  bool frees_address = false;
  vec_each (slot, &promoter.slots)
    if (can_promote(*slot)) {
      promote(&promoter, *slot);
      frees_address |= (*slot)->holds_address || (*slot)->copies.count;
    }
  if (preparation->needs_sweep)
    parameters_drop_trivial(preparation);
  if (frees_address || !preparation->follows_copies)
    return frees_address;
  vec_each (slot, &promoter.slots)
    frees_address |= expand_fills(&promoter, *slot) || split_wide_accesses(&promoter, *slot);
  return frees_address;
}
