// A loop's writes are summarized once: grouped by origin for what can be proved, and by the shape
// of their address for what plainly changes.
#include "ir/memory.h"

#include "ir/callee.h"

// Some memory that an operation may read or write.
typedef struct {
  Pointer pointer; // without an origin, it is all memory that is not private
  OriginKind kind;
  uint32_t bytes; // 0 for any part of the origin
  uint32_t tag;
} Place;

typedef Vec(Place) PlaceVec;

// The writes with one kind of origin and one type tag.
typedef struct {
  Place first;
  bool has_other_origins;
} Group;

typedef struct {
  Map by_origin; // of PlaceVec
  Map group_of;
  Vec(Group *) groups;
  Map plain; // of TouchVec, by shape
} Writes;

struct Memory {
  const Function *function;
  const Cfg *cfg;
  Arena *arena;
  Pointers *pointers;   // this and the next are made when first needed
  LoopEffects *effects; // by loop
  Writes **writes;      // by loop
  PlaceVec places;      // scratch
  TouchVec touches;     // scratch
};

Memory *memory_new(const Function *function, const Cfg *cfg) {
  Arena *arena = function->ir->arena;
  Memory memory = {.function = function,
                   .cfg = cfg,
                   .arena = arena,
                   .writes = arena_array(arena, Writes *, cfg->loops.count)};
  return arena_copy(arena, &memory, sizeof memory);
}

static const Pointers *pointers_of(Memory *memory) {
  if (!memory->pointers)
    memory->pointers = pointers_new(memory->cfg);
  return memory->pointers;
}

static void add_place(Memory *memory, const Value *address, uint32_t bytes, uint32_t tag) {
  Place place = {.kind = ORIGIN_UNKNOWN, .bytes = bytes, .tag = tag};
  if (address) {
    place.pointer = pointers_get(pointers_of(memory), address);
    place.kind = pointers_origin_kind(memory->pointers, place.pointer.origin);
  }
  vec_push(memory->arena, &memory->places, place);
}

// Lists, in the scratch vectors, where `op` may write or else read, and what it plainly touches.
static void describe(Memory *memory, const Op *op, const Callee *callee) {
  uint32_t bytes;
  memory->places.count = memory->touches.count = 0;
  if (op->code == OP_LOAD || op->code == OP_STORE)
    add_place(memory, *access_address(op), op->data.access.bytes, op->data.access.tag);
  else if (op_fills_memory(op, &bytes))
    add_place(memory, op->operands[0], bytes, 0);
  else
    for (uint32_t i = 0; i < op->operand_count; i++)
      if (value_may_be_address(op->operands[i]))
        add_place(memory, op->operands[i], 0, 0);
  if (!(op_effect_flags(op, callee) & FLAG_ONLY_ARGUMENTS))
    add_place(memory, NULL, 0, 0);
  touches_add(memory->arena, &memory->touches, pointers_of(memory), op, callee);
}

static uint64_t origin_key(const Place *place) {
  return place->pointer.origin ? address_identity(place->pointer.origin) : 0;
}

static void *zeroed_entry(Arena *arena, Map *map, uint64_t key, size_t size) {
  void **slot = map_slot(arena, map, key);
  if (!*slot)
    *slot = arena_zeroed(arena, size);
  return *slot;
}

static void add_write(Arena *arena, Writes *writes, const Place *place) {
  PlaceVec *same_origin =
      zeroed_entry(arena, &writes->by_origin, origin_key(place), sizeof(PlaceVec));
  vec_push(arena, same_origin, *place);
  void **slot = map_slot(arena, &writes->group_of, (uint64_t)place->kind << 32 | place->tag);
  if (!*slot) {
    *slot = arena_copy(arena, &(Group){.first = *place}, sizeof(Group));
    vec_push(arena, &writes->groups, *slot);
  }
  Group *group = *slot;
  group->has_other_origins |= origin_key(&group->first) != origin_key(place);
}

static void add_writes_of(Memory *memory, Writes *writes, const Op *op) {
  if (op_effect_flags(op, NULL) & FLAG_NO_WRITE)
    return;
  const Callee *callee = callee_of(memory->function, op, MAX_CALL_DEPTH);
  if (op_effect_flags(op, callee) & FLAG_NO_WRITE)
    return;
  describe(memory, op, callee);
  vec_each (place, &memory->places)
    add_write(memory->arena, writes, place);
  vec_each (touch, &memory->touches)
    if (touch->is_write) {
      TouchVec *alike = zeroed_entry(memory->arena, &writes->plain, touch->shape, sizeof(TouchVec));
      vec_push(memory->arena, alike, *touch);
    }
}

static const Writes *writes_of(Memory *memory, const Loop *loop) {
  if (memory->writes[loop->index])
    return memory->writes[loop->index];
  Writes *writes = arena_new(memory->arena, Writes);
  for (uint32_t i = loop->index; i <= loop->last_inner; i++)
    vec_each (block, &memory->cfg->loops.at[i]->blocks)
      block_each_op (op, *block)
        add_writes_of(memory, writes, op);
  return memory->writes[loop->index] = writes;
}

static bool tags_may_alias(const Memory *memory, const Place *a, const Place *b) {
  const Program *program = memory->function->program;
  return !a->tag || !b->tag || !program || !program->tags_may_alias ||
         program->tags_may_alias(program->context, memory->arena, a->tag, b->tag);
}

// Of two different origins. An argument cannot be based on what the function itself brings forth.
static bool kinds_may_alias(OriginKind a, OriginKind b) {
  OriginKind low = a < b ? a : b, high = a < b ? b : a;
  return low != ORIGIN_PRIVATE &&
         (high == ORIGIN_UNKNOWN || (high == ORIGIN_ARGUMENT && low != ORIGIN_ESCAPED));
}

static bool ranges_overlap(int64_t a, uint32_t a_bytes, int64_t b, uint32_t b_bytes) {
  return !a_bytes || !b_bytes || (a < b + b_bytes && b < a + a_bytes);
}

// The read's address does not vary, so neither does a base that the write shares with it.
static bool offsets_may_alias(const Place *a, const Place *b) {
  return !a->pointer.base ||
         address_identity(a->pointer.base) != address_identity(b->pointer.base) ||
         ranges_overlap(a->pointer.offset, a->bytes, b->pointer.offset, b->bytes);
}

static bool may_be_written(const Memory *memory, const Writes *writes, const Place *read) {
  if (read->kind == ORIGIN_GLOBAL && read->pointer.origin->def->data.global->is_constant)
    return false;
  vec_each (group, &writes->groups) {
    const Place *write = &(*group)->first;
    if (((*group)->has_other_origins || origin_key(write) != origin_key(read)) &&
        kinds_may_alias(write->kind, read->kind) && tags_may_alias(memory, write, read))
      return true;
  }
  const PlaceVec *same_origin = map_get(&writes->by_origin, origin_key(read));
  if (same_origin)
    vec_each (write, same_origin)
      if (offsets_may_alias(write, read) && tags_may_alias(memory, write, read))
        return true;
  return false;
}

static bool is_plainly_written(const Writes *writes, const Touch *read) {
  const TouchVec *alike = map_get(&writes->plain, read->shape);
  if (alike)
    vec_each (write, alike)
      if (ranges_overlap(write->offset, write->bytes, read->offset, read->bytes))
        return true;
  return false;
}

ReadStability memory_stability(Memory *memory, const Loop *loop, const Op *read) {
  const Callee *callee = callee_of(memory->function, read, MAX_CALL_DEPTH);
  uint32_t flags = op_effect_flags(read, callee);
  if (!(flags & FLAG_NO_WRITE) || read->code == OP_SLOT || op_traits(read) & TRAIT_ALLOCATES)
    return READ_CHANGES;
  if (flags & FLAG_NO_READ)
    return READ_INVARIANT;
  const Writes *writes = writes_of(memory, loop);
  describe(memory, read, callee);
  bool is_unsure = false;
  vec_each (place, &memory->places)
    is_unsure = is_unsure || may_be_written(memory, writes, place);
  if (!is_unsure)
    return READ_INVARIANT;
  vec_each (touch, &memory->touches)
    if (is_plainly_written(writes, touch))
      return READ_CHANGES;
  return READ_UNSURE;
}

const Op *memory_object(Memory *memory, const Value *pointer) {
  const Op *op = pointers_get(pointers_of(memory), pointer).origin->def;
  return op && (op->code == OP_GLOBAL || op->code == OP_SLOT) ? op : NULL;
}

static void add_effects(LoopEffects *effects, const Op *op) {
  uint32_t flags = op_effect_flags(op, NULL), bytes;
  bool is_plain_write =
      op->code == OP_STORE || op->code == OP_LIFETIME || op_fills_memory(op, &bytes);
  effects->may_leave |= !(flags & FLAG_RETURNS);
  effects->may_progress |=
      op->flags & FLAG_ORDERED || (!(flags & FLAG_NO_WRITE) && !is_plain_write);
}

static LoopEffects *effects_of_all(const Memory *memory) {
  const LoopVec *loops = &memory->cfg->loops;
  LoopEffects *effects = arena_array(memory->arena, LoopEffects, loops->count);
  for (uint32_t i = loops->count; i-- > 0;) {
    const Loop *loop = loops->at[i];
    vec_each (block, &loop->blocks)
      block_each_op (op, *block)
        add_effects(&effects[i], op);
    if (loop->parent) {
      effects[loop->parent->index].may_leave |= effects[i].may_leave;
      effects[loop->parent->index].may_progress |= effects[i].may_progress;
    }
  }
  return effects;
}

LoopEffects memory_effects(Memory *memory, const Loop *loop) {
  if (!memory->effects)
    memory->effects = effects_of_all(memory);
  return memory->effects[loop->index];
}
