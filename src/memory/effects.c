// What an operation or a loop may do besides computing.
#include "memory/alias.h"

// A volatile access reaches its own object and the state of a device, which is inaccessible. An
// atomic one may make any write of another thread visible.
static uint32_t ordered_flags(const Op *access) {
  return access->flags & FLAG_ATOMIC ? 0 : FLAG_ARGUMENTS_OR_INACCESSIBLE;
}

uint32_t op_effect_flags(const Op *op, const Callee *callee) {
  uint32_t bytes;
  switch (op->code) {
  case OP_LOAD:
    return op->flags & FLAG_ORDERED ? ordered_flags(op) | FLAG_RETURNS : NO_EFFECTS & ~FLAG_NO_READ;
  case OP_STORE:
  case OP_LIFETIME:
    return op->flags & FLAG_ORDERED ? ordered_flags(op) : NO_EFFECTS & ~FLAG_NO_WRITE;
  case OP_ASSUME:
    return NO_EFFECTS;
  case OP_GUARD:
  case OP_ASSERT:
    return NO_EFFECTS & ~FLAG_RETURNS;
  case OP_CALL:
  case OP_OTHER:
    if (op->flags & FLAG_ORDERED)
      return op->flags & FLAG_RETURNS;
    if (op_fills_memory(op, &bytes))
      return FLAGS_ONLY_ARGUMENTS | FLAG_RETURNS;
    return (op->flags & NO_EFFECTS) | (callee ? callee->flags : 0);
  default:
    return op_traits(op) & TRAIT_WRITES  ? FLAG_RETURNS
           : op_traits(op) & TRAIT_READS ? FLAG_RETURNS | FLAG_NO_WRITE
                                         : NO_EFFECTS;
  }
}

static void add_plain_access(Arena *arena, PlainAccessVec *accesses, Pointer pointer,
                             PlainAccess access) {
  const Value *base = pointer.base;
  access.parameter = !base->def && !base->owner->previous ? base->index : NO_PARAMETER;
  access.is_global = value_def_if(base, OP_GLOBAL) != NULL;
  access.shape = pointer.shape;
  access.offset += pointer.offset;
  vec_push(arena, accesses, access);
}

// The address of a variable is given to an unknown function to have it written, as for scanf.
static void add_output_arguments(Arena *arena, PlainAccessVec *accesses, Pointers *pointers,
                                 const Op *call) {
  for (uint32_t i = 0; i < call->operand_count; i++) {
    Pointer pointer = pointers_get(pointers, call->operands[i]);
    const Op *slot = value_def_if(pointer.base, OP_SLOT),
             *global = value_def_if(pointer.base, OP_GLOBAL);
    uint64_t bytes = slot ? slot->data.bytes : global ? global->data.global->bytes : 0;
    if (bytes && bytes <= sizeof(uint64_t))
      add_plain_access(arena, accesses, pointer, (PlainAccess){.is_write = true});
  }
}

void plain_accesses_add(Arena *arena, PlainAccessVec *accesses, Pointers *pointers, const Op *op,
                        const Callee *callee) {
  uint32_t bytes;
  if (op->code == OP_LOAD || op->code == OP_STORE) {
    PlainAccess access = {.bytes = op->data.access.bytes, .is_write = op->code == OP_STORE};
    add_plain_access(arena, accesses, pointers_get(pointers, *access_address(op)), access);
  } else if (op_fills_memory(op, &bytes)) {
    PlainAccess access = {.bytes = bytes ? bytes : 1, .is_write = true};
    add_plain_access(arena, accesses, pointers_get(pointers, op->operands[0]), access);
  } else if (callee) {
    vec_each (access, &callee->accesses)
      if (access->is_global)
        vec_push(arena, accesses, *access);
      else if (access->parameter < op->operand_count)
        add_plain_access(arena, accesses, pointers_get(pointers, op->operands[access->parameter]),
                         *access);
  } else if (!(op_effect_flags(op, NULL) & FLAG_NO_WRITE)) {
    add_output_arguments(arena, accesses, pointers, op);
  }
}

bool memory_has_effect(const Memory *memory, const Op *op) {
  const uint32_t silent = FLAG_NO_WRITE | FLAG_RETURNS;
  if (op_is_surely_inert(op) || !(op_traits(op) & TRAIT_WRITES))
    return false;
  const Callee *callee = callee_of(memory->function, op, MAX_CALL_DEPTH);
  return !callee || (op_effect_flags(op, callee) & silent) != silent;
}

static void add_effects(LoopEffects *effects, const Op *op) {
  uint32_t flags = op_effect_flags(op, NULL), bytes;
  bool is_plain_write =
      op->code == OP_STORE || op->code == OP_LIFETIME || op_fills_memory(op, &bytes);
  effects->may_leave |= !(flags & FLAG_RETURNS);
  effects->may_progress |=
      op->flags & FLAG_ORDERED || (!(flags & FLAG_NO_WRITE) && !is_plain_write);
}

// A loop that must make progress, and does nothing that counts as such, has to end. So has any
// loop of a function that will return.
static bool must_end(const Function *function, const Loop *loop, LoopEffects effects) {
  bool must_progress = true;
  vec_each (edge, &loop->backedges)
    must_progress &= ((*edge)->from->last->flags & FLAG_MUST_PROGRESS) != 0;
  return (must_progress || function->must_progress) && !effects.may_leave &&
         (!effects.may_progress || function->will_return);
}

static LoopEffects *effects_of_all(const Memory *memory) {
  const LoopVec *loops = &memory->cfg->loops;
  LoopEffects *effects = arena_array(memory->arena, LoopEffects, loops->count);
  bool *has_cycle_that_may_hang = arena_array(memory->arena, bool, loops->count);
  for (uint32_t i = loops->count; i-- > 0;) {
    const Loop *loop = loops->at[i];
    vec_each (block, &loop->blocks)
      block_each_op (op, *block)
        if (!op_is_surely_inert(op))
          add_effects(&effects[i], op);
    effects[i].must_end = must_end(memory->function, loop, effects[i]);
    if (loop->parent) {
      has_cycle_that_may_hang[loop->parent->index] |= !effects[i].must_end;
      effects[loop->parent->index].may_leave |= effects[i].may_leave;
      effects[loop->parent->index].may_progress |= effects[i].may_progress;
    }
    effects[i].may_leave |=
        !effects[i].must_end && (has_cycle_that_may_hang[i] || loop->has_irreducible);
  }
  return effects;
}

LoopEffects memory_effects(Memory *memory, const Loop *loop) {
  if (!memory->effects)
    memory->effects = effects_of_all(memory);
  return memory->effects[loop->index];
}
