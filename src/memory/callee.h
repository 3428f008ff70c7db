// What the body of a small function says about a call to it.
#pragma once

#include "base/limits.h"
#include "memory/pointers.h"

#define NO_PARAMETER UINT32_MAX

// Memory that is plainly read or written. It is a hint: there may be more, and it may be spared.
typedef struct {
  uint64_t shape;     // of the base that it is `offset` bytes from
  uint32_t parameter; // of the function, if that is the base
  bool is_global;
  bool is_write;
  int64_t offset;
  uint32_t bytes; // 0 for all of the object
} PlainAccess;

typedef Vec(PlainAccess) PlainAccessVec;

typedef struct {
  uint32_t flags;  // those of a call that the body justifies; with RETURNS, it does not unwind
  uint32_t height; // of the tree of calls that was looked at
  PlainAccessVec accesses;
  Function *straight; // the same function as one block, if it can be inlined; else NULL
} Callee;

enum { NO_EFFECTS = FLAGS_PURE | FLAGS_ONLY_ARGUMENTS };

// NULL if the body is large or unknown, or `depth` is 0. Callees are remembered in the `Program`.
const Callee *callee_of(const Function *caller, const Op *call, uint32_t depth);

// False if neither the callee nor anything that it calls, to any depth, can throw.
bool call_may_unwind(const Function *caller, const Op *call);

// Adds what `op` plainly accesses in terms of its own function. `callee` may be NULL.
void plain_accesses_add(Arena *arena, PlainAccessVec *accesses, Pointers *pointers, const Op *op,
                        const Callee *callee);

// Whether `call` is the first half of an invoke or a callbr, whose edges the next operation has.
static inline bool call_has_edges(const Op *call) {
  const Op *fork = call->next;
  return fork && fork->code == OP_FORK && fork->position == call->position;
}

// Whether those edges are just two: to where it returns, and to where it unwinds if it throws.
static inline bool call_is_invoke(const Op *call) {
  return call_has_edges(call) && call->next->flags & FLAG_INVOKE;
}

// The flags that say what any operation does not do: NO_READ, NO_WRITE, RETURNS, and the two
// of FLAGS_ONLY_ARGUMENTS.
uint32_t op_effect_flags(const Op *op, const Callee *callee);
