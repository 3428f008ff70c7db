// Locations in memory, which of them an operation accesses, and which may overlap.
#pragma once

#include "memory/callee.h"
#include "memory/memory.h"

// Some memory that an operation may read or write.
typedef struct {
  uint64_t origin, base; // see address_identity; without them, it is all memory that is not private
  int64_t offset;
  uint32_t bytes; // 0 for any part of the origin
  uint32_t tag, region;
  OriginKind kind;
  bool is_constant;
} Location;

struct Memory {
  const Function *function;
  const Cfg *cfg;
  Arena *arena;
  Pointers *pointers;      // this and the next two are made when first needed
  LoopEffects *effects;    // by loop
  struct Writes **writes;  // by loop, for those inside it too
  Vec(Location) locations; // what was listed last
  PlainAccessVec accesses; // likewise
};

Pointers *memory_pointers(Memory *memory);
// `address` is NULL for all memory that is not private.
Location memory_location(Memory *memory, const Value *address, uint32_t bytes, uint32_t tag);

// Fill `memory->locations`. The first is false if `op` writes nothing.
bool memory_list_writes(Memory *memory, const Op *op);
void memory_list_reads(Memory *memory, const Op *op, const Callee *callee);

bool memory_tags_may_alias(const Memory *memory, const Location *a, const Location *b);
// Of two different origins.
bool origins_may_alias(OriginKind a, OriginKind b);

// Of a location whose address does not vary in the loop. `shape` is that of its base.
ReadStability memory_location_stability(Memory *memory, const Loop *loop, const Location *location,
                                        uint64_t shape);
