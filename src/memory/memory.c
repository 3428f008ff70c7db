// The writes of a loop are indexed: by origin and by kind for what can be proved, and by the
// shape of their address for what plainly changes. Every list is in the order of the loops, so the
// writes of one loop and those inside it lie together.
#include "memory/memory.h"

#include "memory/callee.h"

// Some memory that an operation may read or write.
typedef struct {
  uint64_t origin, base; // see address_identity; without them, it is all memory that is not private
  int64_t offset;
  uint32_t bytes; // 0 for any part of the origin
  uint32_t tag;
  OriginKind kind;
  bool is_constant;
} Place;

typedef Vec(Place) PlaceVec;

// An object of its own, which no pointer leads to.
static const Place INACCESSIBLE_MEMORY = {.origin = 1, .kind = ORIGIN_PRIVATE};

typedef struct {
  Place place;
  uint32_t loop; // the index of the innermost
  uint32_t run;  // how often the origin has changed so far in the list
} Write;

typedef Vec(Write) WriteVec;

// The values of the maps are lists of writes.
typedef struct {
  Map by_origin, by_kind_and_tag, plain_by_shape;
  Vec(WriteVec *) groups; // those by kind and tag
} Writes;

struct Memory {
  const Function *function;
  const Cfg *cfg;
  Arena *arena;
  Pointers *pointers;   // this and the next are made when first needed
  LoopEffects *effects; // by loop
  Writes **writes;      // by loop, for those inside it too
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

static Pointers *pointers_of(Memory *memory) {
  if (!memory->pointers)
    memory->pointers = pointers_new(memory->cfg);
  return memory->pointers;
}

static Place place_at(Memory *memory, const Value *address, uint32_t bytes, uint32_t tag) {
  Place place = {.kind = ORIGIN_UNKNOWN, .bytes = bytes, .tag = tag};
  if (address) {
    Pointer pointer = pointers_get(pointers_of(memory), address);
    place.origin = address_identity(pointer.origin);
    place.base = address_identity(pointer.base);
    place.offset = pointer.offset;
    place.kind = pointers_origin_kind(memory->pointers, pointer.origin);
    place.is_constant =
        place.kind == ORIGIN_GLOBAL && pointer.origin->def->data.global->is_constant;
  }
  return place;
}

static Place place_of_access(Memory *memory, const Op *op) {
  return place_at(memory, *access_address(op), op->data.access.bytes, op->data.access.tag);
}

static void add_place(Memory *memory, Place place) {
  vec_push(memory->arena, &memory->places, place);
}

// Lists, in the scratch vector, where `op` may write or else read.
static void list_places(Memory *memory, const Op *op, const Callee *callee) {
  uint32_t bytes;
  memory->places.count = 0;
  if (op->code == OP_LOAD || op->code == OP_STORE)
    add_place(memory, place_of_access(memory, op));
  else if (op_fills_memory(op, &bytes))
    add_place(memory, place_at(memory, op->operands[0], bytes, 0));
  else
    for (uint32_t i = 0; i < op->operand_count; i++)
      if (value_may_be_address(op->operands[i]))
        add_place(memory, place_at(memory, op->operands[i], 0, 0));
  uint32_t flags = op_effect_flags(op, callee);
  if (!(flags & FLAG_ONLY_ARGUMENTS))
    add_place(memory, INACCESSIBLE_MEMORY);
  if (!(flags & FLAG_ARGUMENTS_OR_INACCESSIBLE))
    add_place(memory, place_at(memory, NULL, 0, 0));
}

// Likewise, what it plainly touches.
static void list_touches(Memory *memory, const Op *op, const Callee *callee) {
  memory->touches.count = 0;
  touches_add(memory->arena, &memory->touches, pointers_of(memory), op, callee);
}

static WriteVec *list_of(Arena *arena, Map *lists, uint64_t key) {
  void **slot = map_slot(arena, lists, key);
  if (!*slot)
    *slot = arena_new(arena, WriteVec);
  return *slot;
}

static bool is_same_place(const Place *a, const Place *b) {
  return a->origin == b->origin && a->base == b->base && a->offset == b->offset &&
         a->bytes == b->bytes && a->tag == b->tag;
}

static void add_write(Arena *arena, WriteVec *list, const Place *place, uint32_t loop) {
  const Write *last = list->count ? &vec_last(list) : NULL;
  if (last && last->loop == loop && is_same_place(&last->place, place))
    return;
  uint32_t run = last ? last->run + (last->place.origin != place->origin) : 0;
  vec_push(arena, list, (Write){*place, loop, run});
}

// Of a group it only matters whether a loop writes to one origin or to several.
static void add_to_group(Arena *arena, Writes *writes, const Place *place, uint32_t loop) {
  WriteVec *group =
      list_of(arena, &writes->by_kind_and_tag, (uint64_t)place->kind << 32 | place->tag);
  if (!group->count)
    vec_push(arena, &writes->groups, group);
  if (group->count < 2 || group->at[group->count - 2].loop != loop)
    add_write(arena, group, &(Place){place->origin, .tag = place->tag, .kind = place->kind}, loop);
}

static void add_writes_of(Memory *memory, Writes *writes, const Op *op, uint32_t loop) {
  Arena *arena = memory->arena;
  if (op_effect_flags(op, NULL) & FLAG_NO_WRITE)
    return;
  const Callee *callee = callee_of(memory->function, op, MAX_CALL_DEPTH);
  if (op_effect_flags(op, callee) & FLAG_NO_WRITE)
    return;
  list_places(memory, op, callee);
  list_touches(memory, op, callee);
  vec_each (place, &memory->places) {
    add_write(arena, list_of(arena, &writes->by_origin, place->origin), place, loop);
    add_to_group(arena, writes, place, loop);
  }
  vec_each (touch, &memory->touches) {
    Place place = {.offset = touch->offset, .bytes = touch->bytes};
    if (touch->is_write)
      add_write(arena, list_of(arena, &writes->plain_by_shape, touch->shape), &place, loop);
  }
}

static bool has_indexed_inner_loop(const Memory *memory, const Loop *loop) {
  for (uint32_t i = loop->index + 1; i <= loop->last_inner; i++)
    if (memory->writes[i])
      return true;
  return false;
}

// An index of the loop or of one around it. Where a part has one already, the whole nest gets one,
// so that no write is indexed more than twice.
static const Writes *writes_around(Memory *memory, const Loop *loop) {
  const Loop *outermost = loop;
  for (const Loop *around = loop; around; around = around->parent) {
    if (memory->writes[around->index])
      return memory->writes[around->index];
    outermost = around;
  }
  loop = has_indexed_inner_loop(memory, loop) ? outermost : loop;
  Writes *writes = arena_new(memory->arena, Writes);
  for (uint32_t i = loop->index; i <= loop->last_inner; i++)
    vec_each (block, &memory->cfg->loops.at[i]->blocks)
      block_each_op (op, *block)
        if (!op_is_surely_inert(op))
          add_writes_of(memory, writes, op, i);
  return memory->writes[loop->index] = writes;
}

static uint32_t count_before(const WriteVec *list, uint32_t loop) {
  uint32_t low = 0, high = list->count;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (list->at[middle].loop < loop)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

// `list` may be NULL.
static WriteVec within(const WriteVec *list, const Loop *loop) {
  if (!list)
    return (WriteVec){0};
  uint32_t first = count_before(list, loop->index);
  return (WriteVec){list->at + first, count_before(list, loop->last_inner + 1) - first, 0};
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

// The read's address does not vary, so neither does a base that the write shares with it.
static bool offsets_may_alias(const Place *a, const Place *b) {
  return !a->base || a->base != b->base || ranges_overlap(a->offset, a->bytes, b->offset, b->bytes);
}

static bool may_be_written(const Memory *memory, const Writes *writes, const Loop *loop,
                           const Place *read) {
  if (read->is_constant)
    return false;
  vec_each (list, &writes->groups) {
    WriteVec group = within(*list, loop);
    if (!group.count)
      continue;
    const Place *first = &group.at[0].place;
    bool has_other_origin =
        group.at[0].run != vec_last(&group).run || first->origin != read->origin;
    if (has_other_origin && kinds_may_alias(first->kind, read->kind) &&
        tags_may_alias(memory, first, read))
      return true;
  }
  WriteVec same_origin = within(map_get(&writes->by_origin, read->origin), loop);
  vec_each (write, &same_origin)
    if (offsets_may_alias(&write->place, read) && tags_may_alias(memory, &write->place, read))
      return true;
  return false;
}

static bool is_plainly_written(const Writes *writes, const Loop *loop, const Touch *read) {
  WriteVec alike = within(map_get(&writes->plain_by_shape, read->shape), loop);
  vec_each (write, &alike)
    if (ranges_overlap(write->place.offset, write->place.bytes, read->offset, read->bytes))
      return true;
  return false;
}

ReadStability memory_stability(Memory *memory, const Loop *loop, const Op *read) {
  const Callee *callee = callee_of(memory->function, read, MAX_CALL_DEPTH);
  uint32_t flags = op_effect_flags(read, callee);
  if (read->code == OP_SLOT || op_traits(read) & TRAIT_ALLOCATES || read->flags & FLAG_ORDERED)
    return READ_CHANGES;
  // The touches of a callee that writes are its writes, as when it advances a cursor.
  if (!(flags & FLAG_NO_WRITE))
    return callee && callee->touches.count ? READ_CHANGES : READ_ACTS;
  if (flags & FLAG_NO_READ)
    return READ_INVARIANT;
  const Writes *writes = writes_around(memory, loop);
  list_places(memory, read, callee);
  bool is_unsure = false;
  vec_each (place, &memory->places)
    is_unsure = is_unsure || may_be_written(memory, writes, loop, place);
  if (!is_unsure)
    return READ_INVARIANT;
  list_touches(memory, read, callee);
  vec_each (touch, &memory->touches)
    if (is_plainly_written(writes, loop, touch))
      return READ_CHANGES;
  return READ_UNSURE;
}

static bool may_write_to(Memory *memory, const Op *op, const Place *read) {
  if (op->flags & FLAG_RETURNS_TWICE || op_effect_flags(op, NULL) & FLAG_NO_WRITE)
    return op->flags & FLAG_RETURNS_TWICE;
  list_places(memory, op, NULL);
  vec_each (place, &memory->places)
    if (tags_may_alias(memory, place, read) &&
        (place->origin == read->origin ? offsets_may_alias(place, read)
                                       : kinds_may_alias(place->kind, read->kind)))
      return true;
  return false;
}

// The operation that runs just before `op` on every path, or NULL.
static const Op *op_before(const Cfg *cfg, const Op *op) {
  const EdgeVec *edges = &cfg_info(cfg, op->block)->predecessors;
  return op->previous ? op->previous : edges->count == 1 ? edges->at[0]->from->last : NULL;
}

// A load whose `!range` or `!nonnull` is violated gives poison, and not what is in memory.
static bool is_plain_load(const Op *op) {
  if (op->code != OP_LOAD || op->flags & FLAG_ORDERED)
    return false;
  return !op_result(op)->attributes || op_result(op)->attributes->is_defined;
}

const Op *memory_earlier_load(Memory *memory, const Loop *loop, const Op *load) {
  enum { MAX_DISTANCE = 48 };
  Place read = place_of_access(memory, load);
  const Op *op = loop->entries.count == 1 ? loop->entries.at[0]->from->last : NULL;
  for (uint32_t i = 0; op && i < MAX_DISTANCE && !may_write_to(memory, op, &read); i++) {
    if (is_plain_load(op) && op_result(op)->type == op_result(load)->type) {
      Place place = place_of_access(memory, op);
      if (place.base == read.base && place.offset == read.offset)
        return op;
    }
    op = op_before(memory->cfg, op);
  }
  return NULL;
}

bool memory_has_effect(const Memory *memory, const Op *op) {
  const uint32_t silent = FLAG_NO_WRITE | FLAG_RETURNS;
  if (op_is_surely_inert(op) || !(op_traits(op) & TRAIT_WRITES))
    return false;
  const Callee *callee = callee_of(memory->function, op, MAX_CALL_DEPTH);
  return !callee || (op_effect_flags(op, callee) & silent) != silent;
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
  return as_object(pointers_origin(pointers_of(memory), pointer));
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
