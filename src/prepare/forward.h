// What forward.c and hoist.c share: versions of memory as values of the function.
#pragma once

#include "memory/versions.h"
#include "prepare/preparation.h"

typedef struct {
  Value *load, *value;
} Forwarded;

typedef struct {
  Preparation *preparation;
  Arena *arena;
  Memory *memory;
  Versions *versions;
  uint32_t value_count; // before anything was added
  Value **values;       // by the id of a load's result: what it reads, once that is settled
  Map loads;            // of OpVec: the loads that are spelled alike, until they are settled
  Map held;             // by the id of a load's result: the UNKNOWN version that it holds
  VersionVec unfilled;  // merges whose parameters have no arguments yet
  uint32_t copies;      // that were followed for the value in hand
  uint32_t steps;       // likewise, in asking whether a read is stable
  Vec(Forwarded) forwarded;
} Forwarder;

// A value that equals the version, and is defined at `point`; NULL if there can be none.
Value *forwarder_value(Forwarder *f, Version *version, Point point, bool is_stand_in);
// Notes a `HoistedRead` for each loop around a load that holds a version, or around a call.
void forwarder_hoist(Forwarder *f, Value *read, ValueVec *made);
