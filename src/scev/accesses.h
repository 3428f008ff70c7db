// Memory for a compiler: how addresses move, and how to come by the values that preparation made.
#pragma once

#include "expr/addrec.h"
#include "scev/evolution.h"

// It went to a stack slot that became values.
bool access_is_promoted(const Access *access);

// Addresses are meant modulo the size of a pointer.
typedef struct {
  Expr address;
  const Value *base; // or NULL
  Line line; // in the loop's iteration; NULL unless all else that varies is inner iterations
} Stream;

Stream access_stream(const Evolution *evolution, const Access *access, const Loop *loop);

// A read that is taken to give `value` throughout a loop.
typedef struct {
  Value *read;
  Expr value, address; // on entry; the address is NULL unless it is known
} Unchanged;

typedef Vec(Unchanged) UnchangedVec;

// The `stable` reads of a claim, and those that their addresses rest on. False if one has no value
// on entry to the loop.
bool unchanged_reads(const Evolution *evolution, const Loop *loop, ValueVec stable,
                     UnchangedVec *reads);

// What a load would give at some place, where the input has none.
typedef struct {
  Expr address; // NULL if the value is nothing of the kind
  uint32_t address_width;
  const Op *after; // the input's last operation before the place, in the value's block; or NULL
} Contents;

Contents contents_of(const Evolution *evolution, const Value *made);

// How to have such a value at the end of a block that it dominates.
typedef struct {
  const Value *reading; // a load of the input that has given it by then; or else
  bool is_in_memory;    // whether its address still holds it,
  bool is_valid;        // and whether the input is sure to load from there
} Reload;

Reload reload_at(const Evolution *evolution, const Value *made, const Block *block);
