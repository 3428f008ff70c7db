// Finds the last write in a block that may reach a location.
#pragma once

#include "memory/alias.h"

typedef struct WriteIndex WriteIndex;

typedef struct {
  const Op *op;
  uint32_t point; // its place among the operations of the index
  Location location;
} IndexedWrite;

// `ops` has the operations of each block together, and in their order.
WriteIndex *write_index_new(Memory *memory, const OpVec *ops);

// The last write from `from` up to `to`, which is left out, that `test` accepts; or NULL. Both lie
// in the block that begins at `start`. A write to another object than that of `location` may be
// passed over without a test.
typedef bool WriteTest(void *context, const IndexedWrite *write);
const IndexedWrite *write_index_find(WriteIndex *index, const Location *location, uint32_t start,
                                     uint32_t from, uint32_t to, WriteTest *test, void *context);
