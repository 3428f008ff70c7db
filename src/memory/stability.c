// The writes of a loop are indexed: by origin and by kind for what can be proved, and by the
// shape of their address for what plainly changes. Every list is in the order of the loops, so the
// writes of one loop and those inside it lie together.
#include "memory/alias.h"
#include "memory/environment.h"

typedef struct {
  Location location;
  uint32_t loop; // the index of the innermost
  uint32_t run;  // how often the origin has changed so far in the list
} Write;

typedef Vec(Write) WriteVec;

// The values of the maps are lists of writes.
typedef struct Writes {
  Map by_origin, by_kind_and_tag, plain_by_shape;
  Vec(WriteVec *) groups; // those by kind and tag
} Writes;

// Lists, in the scratch vector, what `op` plainly accesses.
static void list_plain_accesses(Memory *memory, const Op *op, const Callee *callee) {
  const CallWrites *writes = environment_writes(memory->function, op);
  memory->accesses.count = 0;
  for (uint32_t i = 0; writes && i < writes->written.count; i++) {
    const Written *written = &writes->written.at[i];
    if (!written->bytes)
      continue;
    Pointer pointer = pointers_get(memory_pointers(memory), written_base(written, op));
    vec_push(memory->arena, &memory->accesses,
             (PlainAccess){pointer.shape, .is_write = true,
                           .offset = pointer.offset + written->offset, .bytes = written->bytes});
  }
  plain_accesses_add(memory->arena, &memory->accesses, memory_pointers(memory), op, callee);
}

static WriteVec *list_of(Arena *arena, Map *lists, uint64_t key) {
  void **slot = map_slot(arena, lists, key);
  if (!*slot)
    *slot = arena_new(arena, WriteVec);
  return *slot;
}

static bool is_same_location(const Location *a, const Location *b) {
  return a->origin == b->origin && a->base == b->base && a->offset == b->offset &&
         a->bytes == b->bytes && a->tag == b->tag && a->region == b->region;
}

static void add_write(Arena *arena, WriteVec *list, const Location *location, uint32_t loop) {
  const Write *last = list->count ? &vec_last(list) : NULL;
  if (last && last->loop == loop && is_same_location(&last->location, location))
    return;
  uint32_t run = last ? last->run + (last->location.origin != location->origin) : 0;
  vec_push(arena, list, (Write){*location, loop, run});
}

// Of a group it only matters whether a loop writes to one origin or to several.
static void add_to_group(Arena *arena, Writes *writes, const Location *location, uint32_t loop) {
  WriteVec *group =
      list_of(arena, &writes->by_kind_and_tag,
              ((uint64_t)location->region << 3 | location->kind) << 32 | location->tag);
  if (!group->count)
    vec_push(arena, &writes->groups, group);
  if (group->count < 2 || group->at[group->count - 2].loop != loop)
    add_write(arena, group,
              &(Location){location->origin, .tag = location->tag, .region = location->region,
                          .kind = location->kind},
              loop);
}

static void add_writes_of(Memory *memory, Writes *writes, const Op *op, uint32_t loop) {
  Arena *arena = memory->arena;
  if (!memory_list_writes(memory, op))
    return;
  list_plain_accesses(memory, op, callee_of(memory->function, op, MAX_CALL_DEPTH));
  vec_each (location, &memory->locations) {
    add_write(arena, list_of(arena, &writes->by_origin, location->origin), location, loop);
    add_to_group(arena, writes, location, loop);
  }
  vec_each (access, &memory->accesses) {
    Location location = {.offset = access->offset, .bytes = access->bytes};
    if (access->is_write)
      add_write(arena, list_of(arena, &writes->plain_by_shape, access->shape), &location, loop);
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

// The read's address does not vary, so neither does a base that the write shares with it.
static bool offsets_may_alias(const Location *a, const Location *b) {
  return !a->base || a->base != b->base || ranges_overlap(a->offset, a->bytes, b->offset, b->bytes);
}

static bool may_be_written(const Memory *memory, const Writes *writes, const Loop *loop,
                           const Location *read) {
  if (read->is_constant)
    return false;
  vec_each (list, &writes->groups) {
    WriteVec group = within(*list, loop);
    if (!group.count)
      continue;
    const Location *first = &group.at[0].location;
    bool has_other_origin =
        group.at[0].run != vec_last(&group).run || first->origin != read->origin;
    if (has_other_origin && origins_may_alias(first->kind, read->kind) &&
        memory_tags_may_alias(memory, first, read))
      return true;
  }
  WriteVec same_origin = within(map_get(&writes->by_origin, read->origin), loop);
  vec_each (write, &same_origin)
    if (offsets_may_alias(&write->location, read) &&
        memory_tags_may_alias(memory, &write->location, read))
      return true;
  return false;
}

static bool is_plainly_written(const Writes *writes, const Loop *loop, const PlainAccess *read) {
  WriteVec alike = within(map_get(&writes->plain_by_shape, read->shape), loop);
  vec_each (write, &alike)
    if (ranges_overlap(write->location.offset, write->location.bytes, read->offset, read->bytes))
      return true;
  return false;
}

ReadStability memory_location_stability(Memory *memory, const Loop *loop, const Location *location,
                                        uint64_t shape) {
  const Writes *writes = writes_around(memory, loop);
  if (!may_be_written(memory, writes, loop, location))
    return READ_INVARIANT;
  PlainAccess read = {shape, .offset = location->offset, .bytes = location->bytes};
  return is_plainly_written(writes, loop, &read) ? READ_CHANGES : READ_UNSURE;
}

ReadStability memory_stability(Memory *memory, const Loop *loop, const Op *read) {
  const Callee *callee = callee_of(memory->function, read, MAX_CALL_DEPTH);
  uint32_t flags = op_effect_flags(read, callee);
  if (read->code == OP_SLOT || op_traits(read) & TRAIT_ALLOCATES || read->flags & FLAG_ORDERED)
    return READ_CHANGES;
  // The accesses of a callee that writes are its writes, as when it advances a cursor.
  if (!(flags & FLAG_NO_WRITE))
    return callee && callee->accesses.count ? READ_CHANGES : READ_ACTS;
  if (flags & FLAG_NO_READ)
    return READ_INVARIANT;
  const Writes *writes = writes_around(memory, loop);
  memory_list_reads(memory, read, callee);
  bool is_unsure = false;
  vec_each (location, &memory->locations)
    is_unsure = is_unsure || may_be_written(memory, writes, loop, location);
  if (!is_unsure)
    return READ_INVARIANT;
  list_plain_accesses(memory, read, callee);
  vec_each (access, &memory->accesses)
    if (is_plainly_written(writes, loop, access))
      return READ_CHANGES;
  return READ_UNSURE;
}
