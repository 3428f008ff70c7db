// A backward slice: the values that some others are computed from. The client takes them one by
// one, and says of each what it depends on.
#pragma once

#include "ir/cfg.h"

typedef struct {
  const Cfg *cfg;
  Map has;     // by value id
  bool *marks; // likewise, in its place; or NULL
  ValueVec values;
  uint32_t taken;
} Slice;

static inline Slice slice_new(const Cfg *cfg) {
  return (Slice){.cfg = cfg};
}

// For a slice that may take in much of the function, which must gain no values meanwhile.
static inline Slice slice_new_dense(const Cfg *cfg) {
  return (Slice){cfg, .marks = arena_array(cfg->ir->arena, bool, cfg->ir->value_count)};
}

// A value that is in no block is left out.
void slice_add(Slice *slice, const Value *value);
// The selector of the block's terminator, if it has one.
void slice_add_branch(Slice *slice, const Block *block);
// The operands of the value's definition, or the arguments that a parameter gets.
void slice_add_sources(Slice *slice, const Value *value);
// In the order in which they were added; NULL at the end.
Value *slice_next(Slice *slice);

static inline bool slice_has(const Slice *slice, const Value *value) {
  return slice->marks ? slice->marks[value->id] : map_get(&slice->has, value->id) != NULL;
}
