// How control moves through the regions of a structured operation. Constant operands are taken
// into account; of an operation that we do not know, every region may follow every other.
#pragma once

#include "ir/ir.h"

// Whether `op` runs at most one of its regions, once: scf.if and its kin, and scf.index_switch.
bool op_is_choice(const Op *op);
// Whether its one region is the body of a loop whose bounds are fixed on entry.
bool op_is_counted_loop(const Op *op);
// How many induction variables a counted loop has, which lead the parameters of its body.
uint32_t loop_dimensions(const Op *loop);
// How many of its results are carried values. The final value of a fir loop comes ahead of these.
uint32_t loop_carried_count(const Op *loop);

// Whether control may pass straight from the end of `from` to the start of `to`. NULL stands for
// the outside of `op`: its start as `from`, and its end as `to`.
bool region_may_follow(Arena *arena, const Op *op, const Region *from, const Region *to);

typedef Vec(Region *) RegionVec;

// All that may follow `from`, in order, with NULL last.
RegionVec region_successors(Arena *arena, const Op *op, const Region *from);

// How often a region is entered in one run of its operation. `most` may be infinite.
typedef struct {
  Int least, most;
} Invocations;

Invocations region_invocations(Arena *arena, const Region *region);

// A bound or the step of a loop: a value, or else a literal index.
typedef struct {
  Value *value;
  int64_t literal;
} LoopBound;

typedef enum { BOUND_LOWER, BOUND_UPPER, BOUND_STEP, BOUND_KINDS } BoundKind;

// These two are for scf.for, scf.parallel, scf.forall, fir.do_loop and fir.iterate_while.
LoopBound loop_bound(const Op *loop, BoundKind kind, uint32_t dimension);
// How many values the induction variable of one dimension takes, if the loop is not stopped early.
Invocations loop_trips(Arena *arena, const Op *loop, uint32_t dimension);
