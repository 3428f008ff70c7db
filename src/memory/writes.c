// A block is indexed when it is first asked about. It gets a list for each origin, so that a
// thousand variables do not each pass the writes of all the others.
#include "memory/writes.h"

typedef Vec(IndexedWrite) IndexedWriteVec;

typedef struct {
  IndexedWriteVec all;
  IndexedWriteVec unidentified; // those whose object is not known
  Map by_origin;
} BlockWrites;

struct WriteIndex {
  Memory *memory;
  const OpVec *ops;
  BlockWrites **blocks; // by order
};

WriteIndex *write_index_new(Memory *memory, const OpVec *ops) {
  WriteIndex index = {memory, ops,
                      arena_array(memory->arena, BlockWrites *, memory->cfg->blocks.count)};
  return arena_copy(memory->arena, &index, sizeof index);
}

static bool is_identified(const Location *location) {
  return location->kind <= ORIGIN_GLOBAL;
}

static IndexedWriteVec *list_for(Arena *arena, BlockWrites *writes, const Location *location) {
  if (!is_identified(location))
    return &writes->unidentified;
  void **slot = map_slot(arena, &writes->by_origin, location->origin);
  if (!*slot)
    *slot = arena_new(arena, IndexedWriteVec);
  return *slot;
}

static const BlockWrites *writes_of_block(WriteIndex *index, uint32_t start) {
  Memory *memory = index->memory;
  const Block *block = index->ops->at[start]->block;
  BlockWrites **slot = &index->blocks[cfg_info(memory->cfg, block)->order];
  if (*slot)
    return *slot;
  BlockWrites *writes = *slot = arena_new(memory->arena, BlockWrites);
  for (uint32_t point = start; index->ops->at[point] != block->last; point++) {
    const Op *op = index->ops->at[point];
    if (!op_is_surely_inert(op) && memory_list_writes(memory, op))
      vec_each (location, &memory->locations)
        vec_push(memory->arena, &writes->all, (IndexedWrite){op, point, *location});
  }
  vec_each (write, &writes->all) {
    IndexedWriteVec *list = list_for(memory->arena, writes, &write->location);
    vec_push(memory->arena, list, *write);
  }
  return writes;
}

static const IndexedWrite *find_in(const IndexedWriteVec *list, uint32_t from, uint32_t to,
                                   WriteTest *test, void *context) {
  uint32_t low = 0, high = list ? list->count : 0;
  while (low < high) {
    uint32_t middle = (low + high) / 2;
    if (list->at[middle].point < to)
      low = middle + 1;
    else
      high = middle;
  }
  while (low-- && list->at[low].point >= from)
    if (test(context, &list->at[low]))
      return &list->at[low];
  return NULL;
}

const IndexedWrite *write_index_find(WriteIndex *index, const Location *location, uint32_t start,
                                     uint32_t from, uint32_t to, WriteTest *test, void *context) {
  const BlockWrites *writes = writes_of_block(index, start);
  if (!is_identified(location))
    return find_in(&writes->all, from, to, test, context);
  const IndexedWrite *own =
      find_in(map_get(&writes->by_origin, location->origin), from, to, test, context);
  const IndexedWrite *other =
      location->kind == ORIGIN_PRIVATE
          ? NULL
          : find_in(&writes->unidentified, own ? own->point + 1 : from, to, test, context);
  return other ? other : own;
}
