// The values that a variable of the source is given, and where. SSA form has forgotten this, and
// reports need it to tell which value a name stands for at a loop.
#pragma once

#include "ir/cfg.h"

typedef struct {
  const Value *value; // NULL if it is not known
  const Block *block;
  uint32_t position;
  bool is_merge; // the value is a parameter of the block, in which the variable's values meet
  bool is_copy;  // the value may have been made long before
} Assignment;

// Of one variable, or one field of it. The assignments within a block are in their order, merges
// aside, and those of the function's first block come first.
typedef struct Timeline {
  const Value *slot; // that was promoted, if the variable lived in one,
  uint64_t offset;   // and the field's place in it
  Vec(Assignment) assignments;
  Map by_block; // made when first needed
} Timeline;

// What a value is a copy of, in the end. A `bool` is widened to be stored, which counts as a copy.
const Value *value_without_copies(const Value *value);

// Whether the variable has `value` whenever `loop` is entered. False also if that is far to see.
bool timeline_holds(Timeline *timeline, const Cfg *cfg, const Loop *loop, const Value *value);
// The parameter of the loop's header that stands for the variable, or NULL.
const Value *timeline_merge(Timeline *timeline, const Cfg *cfg, const Loop *loop);
// The variable as an iteration begins, of the innermost loop around `loop` that carries it from one
// iteration to the next; or NULL.
const Value *timeline_carried(Timeline *timeline, const Cfg *cfg, const Loop *loop);
