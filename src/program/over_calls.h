// What is known of a loop over all the calls of its function in a whole program.
#pragma once

#include "apint/int.h"
#include "base/map.h"

// A way from an entry to a function, from the inside out.
typedef struct CallChain {
  Str function;                   // as linked
  const struct CallChain *caller; // NULL for a way in
  uint32_t line;                  // of the call in the caller; 0 if unknown
} CallChain;

// Where a value that would bound a loop comes from, if nothing bounds that value.
typedef struct {
  enum {
    LOST_NOTHING,
    LOST_OUTSIDE,       // `function` may be called from outside
    LOST_ON_ENTRY,      // it is in memory when `function` is
    LOST_VOLATILE,      // it is read, and may change at any time
    LOST_IN_CALL,       // it is the result of `callee`
    LOST_BY_CALL,       // it is read after `callee` may have written it
    LOST_BY_STORE,      // or after a store may have
    LOST_BY_INTERRUPT,  // `callee` may write it at any time
    LOST_WHILE_WAITING, // a handler or a device may have written it before a volatile read
    LOST_AMONG_TARGETS, // it is passed by a call that has too many
    LOST_IN_LOAD,
    LOST_OTHERWISE,
  } how;
  Str function, callee; // as linked; the second may be empty
  uint32_t line;        // or 0
} LostBound;

typedef struct {
  bool is_reached;
  bool has_value; // all calls agree on `most`, which may be infinite
  Int most, most_within_arrays;
  uint32_t array_access; // the position of the access that the second rests on
  bool assumes_pointers_meet;
  const CallChain *worst;
  LostBound lost;
} LoopOverCalls;

typedef struct {
  bool is_reached;
  Map loops; // of LoopOverCalls, by the position of the header
} OverCalls;
