#include "memory/alias.h"

#include "memory/environment.h"

// An object of its own, which no pointer leads to.
static const Location INACCESSIBLE_MEMORY = {.origin = 1, .kind = ORIGIN_PRIVATE};
// The program can point to it, but has no name for it.
static const Location LIBRARY_MEMORY = {.origin = 2, .kind = ORIGIN_GLOBAL};

Memory *memory_new(const Function *function, const Cfg *cfg) {
  Arena *arena = function->ir->arena;
  Memory memory = {.function = function,
                   .cfg = cfg,
                   .arena = arena,
                   .writes = arena_array(arena, struct Writes *, cfg->loops.count)};
  return arena_copy(arena, &memory, sizeof memory);
}

Pointers *memory_pointers(Memory *memory) {
  if (!memory->pointers)
    memory->pointers = pointers_new(memory->cfg);
  return memory->pointers;
}

Location memory_location(Memory *memory, const Value *address, uint32_t bytes, uint32_t tag) {
  Location location = {.kind = ORIGIN_UNKNOWN, .bytes = bytes, .tag = tag};
  if (address) {
    Pointer pointer = pointers_get(memory_pointers(memory), address);
    const Op *global = value_def_if(pointer.origin, OP_GLOBAL);
    location.origin = address_identity(pointer.origin);
    location.base = address_identity(pointer.base);
    location.offset = pointer.offset;
    location.kind = pointers_origin_kind(memory->pointers, pointer.origin);
    // Only an environment tells which calls write a private global.
    const Environment *environment = memory->function->environment;
    if (global && location.kind == ORIGIN_PRIVATE && (!environment || environment->has_no_privates))
      location.kind = ORIGIN_GLOBAL;
    location.is_constant =
        global && !global->data.global->is_alias && global->data.global->is_constant;
  }
  return location;
}

static void add_location(Memory *memory, const Value *address, uint32_t bytes, uint32_t tag) {
  Location location = memory_location(memory, address, bytes, tag);
  vec_push(memory->arena, &memory->locations, location);
}

static void add_access(Memory *memory, const Op *op) {
  add_location(memory, *access_address(op), op->data.access.bytes, op->data.access.tag);
  vec_last(&memory->locations).region = op->data.access.region;
}

static void add_arguments(Memory *memory, const Op *op) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    if (value_may_be_address(op->operands[i]))
      add_location(memory, op->operands[i], 0, 0);
}

static void add_other_memory(Memory *memory, uint32_t flags) {
  if (!(flags & FLAG_ONLY_ARGUMENTS))
    vec_push(memory->arena, &memory->locations, INACCESSIBLE_MEMORY);
  if (!(flags & FLAG_ARGUMENTS_OR_INACCESSIBLE))
    add_location(memory, NULL, 0, 0);
}

static void add_call_writes(Memory *memory, const Op *call, const CallWrites *writes) {
  vec_each (written, &writes->written) {
    add_location(memory, written_base(written, call), written->bytes, 0);
    vec_last(&memory->locations).offset += written->offset;
    vec_last(&memory->locations).region = written->region;
  }
  if (writes->writes_library)
    vec_push(memory->arena, &memory->locations, LIBRARY_MEMORY);
  add_other_memory(memory, writes->writes_escaped ? 0 : FLAG_ARGUMENTS_OR_INACCESSIBLE);
}

// A callee can read a private global, which its caller sees as inaccessible memory.
static void add_private_globals(Memory *memory, const Op *op, uint32_t flags) {
  const Environment *environment = memory->function->environment;
  const Op *global =
      op->code == OP_STORE
          ? value_def_if(pointers_origin(memory->pointers, op->operands[1]), OP_GLOBAL)
          : NULL;
  if (global && global->data.global->is_private)
    vec_push(memory->arena, &memory->locations, INACCESSIBLE_MEMORY);
  if (environment && !(flags & FLAG_ARGUMENTS_OR_INACCESSIBLE))
    vec_each (exposed, &environment->exposed)
      add_location(memory, *exposed, 0, 0);
}

bool memory_list_writes(Memory *memory, const Op *op) {
  if (op_effect_flags(op, NULL) & FLAG_NO_WRITE)
    return false;
  uint32_t flags = op_effect_flags(op, callee_of(memory->function, op, MAX_CALL_DEPTH)), bytes;
  if (flags & FLAG_NO_WRITE)
    return false;
  memory->locations.count = 0;
  const CallWrites *writes = environment_writes(memory->function, op);
  if (writes) {
    add_call_writes(memory, op, writes);
    return true;
  }
  if (op->code == OP_STORE)
    add_access(memory, op);
  else if (op_fills_memory(op, &bytes))
    add_location(memory, op->operands[0], bytes, 0);
  else if (op->code != OP_LOAD)
    add_arguments(memory, op);
  add_other_memory(memory, flags);
  add_private_globals(memory, op, flags);
  return true;
}

void memory_list_reads(Memory *memory, const Op *op, const Callee *callee) {
  memory->locations.count = 0;
  if (op->code == OP_LOAD)
    add_access(memory, op);
  else
    add_arguments(memory, op);
  add_other_memory(memory, op_effect_flags(op, callee));
}

bool memory_tags_may_alias(const Memory *memory, const Location *a, const Location *b) {
  const Program *program = memory->function->program;
  if (!regions_may_overlap(a->region, b->region))
    return false;
  return !a->tag || !b->tag || !program || !program->tags_may_alias ||
         program->tags_may_alias(program->context, memory->arena, a->tag, b->tag);
}

// An argument cannot be based on what the function itself brings forth.
bool origins_may_alias(OriginKind a, OriginKind b) {
  OriginKind low = a < b ? a : b, high = a < b ? b : a;
  return low != ORIGIN_PRIVATE &&
         (high == ORIGIN_UNKNOWN || (high == ORIGIN_ARGUMENT && low != ORIGIN_ESCAPED));
}

static const Op *as_object(const Value *origin) {
  const Op *op = origin->def;
  return op && (op->code == OP_GLOBAL || op->code == OP_SLOT) ? op : NULL;
}

const Op *memory_object(Memory *memory, const Value *pointer) {
  bool is_origin;
  const Value *source = pointer_first_source(memory->cfg, pointer, &is_origin);
  if (source && (is_origin || !as_object(source)))
    return as_object(source);
  return as_object(pointers_origin(memory_pointers(memory), pointer));
}
