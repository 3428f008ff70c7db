// What a loop does to memory, and whether it can change what a load or a call reads.
#pragma once

#include "ir/cfg.h"

typedef struct Memory Memory;

Memory *memory_new(const Function *function, const Cfg *cfg);

typedef enum {
  READ_INVARIANT, // nothing in the loop can write there
  READ_UNSURE,    // something might, but nothing plainly does
  READ_ACTS,      // a call with effects of its own, none of them plain
  READ_CHANGES,   // the loop plainly stores there, or the result is not one of memory and operands
} ReadStability;

// Whether `read`, a load or a call inside `loop`, gives one value throughout a run of the loop,
// given that its operands do.
ReadStability memory_stability(Memory *memory, const Loop *loop, const Op *read);

// Whether `op` may write or fail to return, for all that the body of a small callee tells.
bool memory_has_effect(const Memory *memory, const Op *op);

// The global or the slot that `pointer` is based on, through offsets and copies; or NULL.
const Op *memory_object(Memory *memory, const Value *pointer);

typedef struct {
  bool may_leave;    // by no edge: a call that exits or throws; a call or inner cycle that hangs
  bool may_progress; // a volatile or atomic access, or a call with unknown effects
  bool must_end;     // a run that does not is undefined
} LoopEffects;

// Of the loop and the loops inside it.
LoopEffects memory_effects(Memory *memory, const Loop *loop);
