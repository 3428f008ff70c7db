// Brings a function as a compiler wrote it into the form that the analysis reads best.
#pragma once

#include "memory/memory.h"

// Sees through small calls, promotes stack slots, gives vector lanes that control depends on scalar
// values of their own, and turns the memory that loops depend on into values. Loops keep their
// headers, and what remains of the input its names. A function without a cycle is left as it is.
// Fails if a definition does not dominate its use.
//
// A removed load becomes an unlinked COPY of the value that it read. A new parameter is named after
// its slot, as in `%i#2`. Unreachable blocks lose their edges.
Cfg *function_prepare(Function *function);
// The same, but all memory is followed, as a client needs that asks about any value.
Cfg *function_prepare_fully(Function *function);

static inline bool prepared_is_made(const Cfg *cfg, const Value *value) {
  return value->id >= cfg->first_made;
}

// The result of a removed load that read just this new value, and so is the input's name for it:
// one in a block that strictly dominates `block`, or one within the loop. NULL if there is none.
const Value *prepared_reading(const Cfg *cfg, const Value *value, const Block *block);
const Value *prepared_reading_within(const Cfg *cfg, const Value *value, const Loop *loop);

// A load or a call that is still in a loop, and that an exit may depend on.
typedef struct {
  Value *read;
  Value *on_entry; // defined before the loop: what `read` gives unless it changes; or NULL
  ReadStability stability;
  bool has_fixed_address;
  bool comes_first; // its first run surely gives `on_entry`
} HoistedRead;

static inline uint64_t hoisted_key(const Loop *loop, const Value *read) {
  return (uint64_t)loop->index << 32 | read->id;
}

// NULL if nothing is known of that value in that loop.
static inline const HoistedRead *prepared_hoisted(const Cfg *cfg, const Loop *loop,
                                                  const Value *read) {
  return map_get(&cfg->hoisted, hoisted_key(loop, read));
}

// The read that a HOISTED value stands for; any other value itself.
static inline Value *prepared_original(const Value *value) {
  while (value_def_if(value, OP_HOISTED))
    value = value->def->data.read;
  return (Value *)value;
}
