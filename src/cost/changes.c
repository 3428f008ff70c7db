#include "cost/changes.h"

#include "memory/alias.h"
#include "program/library.h"

typedef struct {
  const Op *op;
  Location location;
  uint64_t shape; // of the base of a store; else 0
} Write;

struct Changes {
  Memory *memory;
  const Cfg *cfg;
  const Loop *scope;
  Vec(Write) writes; // of the scope
  Map answers;       // by reader and object
};

static void add_writes(Changes *changes, const Op *op) {
  Memory *memory = changes->memory;
  if (op_is_surely_inert(op) || !memory_list_writes(memory, op))
    return;
  uint64_t shape =
      op->code == OP_STORE ? pointers_get(memory_pointers(memory), *access_address(op)).shape : 0;
  vec_each (location, &memory->locations)
    vec_push(memory->arena, &changes->writes, (Write){op, *location, shape});
}

Changes *changes_new(Memory *memory, const Loop *scope) {
  const Cfg *cfg = memory->cfg;
  Changes *changes = arena_new(memory->arena, Changes);
  *changes = (Changes){memory, cfg, .scope = scope};
  vec_each (block, &cfg->blocks)
    if (!scope || loop_contains(cfg, scope, *block))
      block_each_op (op, *block)
        add_writes(changes, op);
  return changes;
}

static bool may_come_before(const Cfg *cfg, const Op *first, const Op *second) {
  const BlockInfo *from = cfg_info(cfg, first->block), *to = cfg_info(cfg, second->block);
  const Loop *nest = to->loop;
  while (nest && nest->parent)
    nest = nest->parent;
  if (cfg->irreducible.count || (nest && loop_encloses(nest, from->loop)))
    return true;
  if (from != to || first == second)
    return from->order < to->order;
  while (first && first != second)
    first = first->next;
  return first;
}

static bool may_overlap(const Memory *memory, const Location *write, const Location *read) {
  if (read->is_constant || !memory_tags_may_alias(memory, write, read))
    return false;
  if (write->origin != read->origin)
    return origins_may_alias(write->kind, read->kind);
  return !read->base || write->base != read->base ||
         ranges_overlap(write->offset, write->bytes, read->offset, read->bytes);
}

// What the function itself brings forth had no contents on entry.
static bool exists_on_entry(const Changes *changes, const Value *pointer) {
  Pointers *pointers = memory_pointers(changes->memory);
  const Value *origin = pointers_origin(pointers, pointer);
  return !origin->def || origin->def->code == OP_GLOBAL ||
         pointers_origin_kind(pointers, origin) >= ORIGIN_GLOBAL || changes->scope;
}

// A store, or a call that is known to store there.
static bool writes_place(const Write *write, const Location *read, uint64_t shape) {
  const Location *place = &write->location;
  bool has_base =
      write->shape == shape || (place->base && place->base == read->base && place->bytes);
  return has_base && ranges_overlap(place->offset, place->bytes, read->offset, read->bytes);
}

// Most stores into a string keep its length, but the C library's functions make a new one.
static bool writes_string(const Write *write, const Location *read) {
  return write->op->code == OP_CALL && write->location.origin == read->origin &&
         library_function(write->op->data.callee);
}

// A walk ends at a terminator or a null link. A store to that place, after the walk, extends what
// was walked.
static bool changes_measure(const Changes *changes, const Write *write, const Op *reader,
                            const Location *object) {
  const Loop *walk = cfg_info(changes->cfg, reader->block)->loop;
  if (reader->code != OP_LOAD || write->op->code != OP_STORE)
    return writes_string(write, object);
  Memory *memory = changes->memory;
  Location end = memory_location(memory, reader->operands[0], reader->data.access.bytes, 0);
  return walk && !loop_contains(changes->cfg, walk, write->op->block) &&
         writes_place(write, &end,
                      pointers_get(memory_pointers(memory), reader->operands[0]).shape);
}

bool changes_measure_ever(Changes *changes, const Op *reader, const Value *object) {
  Location read = memory_location(changes->memory, object, 0, 0);
  vec_each (write, &changes->writes)
    if (changes_measure(changes, write, reader, &read))
      return true;
  return false;
}

static ReadStability find_stability(Changes *changes, const Op *reader, const Value *object) {
  Memory *memory = changes->memory;
  const Value *address = object ? object : reader->operands[0];
  if (reader->flags & FLAG_ORDERED || !exists_on_entry(changes, address))
    return READ_CHANGES;
  bool is_load = reader->code == OP_LOAD;
  Location read = memory_location(memory, address, object ? 0 : reader->data.access.bytes,
                                  is_load ? reader->data.access.tag : 0);
  uint64_t shape = pointers_get(memory_pointers(memory), address).shape;
  ReadStability stability = READ_INVARIANT;
  vec_each (write, &changes->writes) {
    if (!may_overlap(memory, &write->location, &read) ||
        !may_come_before(changes->cfg, write->op, reader))
      continue;
    if (object ? changes_measure(changes, write, reader, &read) : writes_place(write, &read, shape))
      return READ_CHANGES;
    stability = READ_UNSURE;
  }
  return stability;
}

ReadStability changes_before(Changes *changes, const Op *reader, const Value *object) {
  Arena *arena = changes->memory->arena;
  void **answer = map_slot(arena, &changes->answers,
                           (uint64_t)reader->id << 32 | (object ? object->id + 1 : 0));
  if (!*answer)
    *answer = arena_copy(arena, &(ReadStability){find_stability(changes, reader, object)},
                         sizeof(ReadStability));
  return *(const ReadStability *)*answer;
}

ReadStability changes_of_links(Changes *changes, const Op *reader, const Value *list,
                               int64_t link) {
  Location anywhere = memory_location(changes->memory, NULL, 0, 0);
  Location first = memory_location(changes->memory, list, list->width / 8, 0);
  ReadStability stability = READ_INVARIANT;
  vec_each (write, &changes->writes) {
    const Location *place = &write->location;
    if (!may_come_before(changes->cfg, write->op, reader))
      continue;
    if (place->base && place->base == first.base && place->bytes &&
        ranges_overlap(place->offset, place->bytes, first.offset + link, first.bytes))
      return READ_CHANGES;
    if (may_overlap(changes->memory, place, &anywhere))
      stability = READ_UNSURE;
  }
  return stability;
}
