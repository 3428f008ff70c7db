// The first half of building a call graph: reads each live function and initializer once, for its
// calls, the symbols that it names, and the constraints on its pointers.
#pragma once

#include "program/call_graph.h"
#include "program/points_to.h"

// A slot of a C++ vtable is known by its distance from the address point, counted so that 0 is
// none.
typedef uint64_t Slot;
#define ANY_SLOT UINT64_MAX

static inline Slot slot_at(uint64_t offset) {
  return offset + 1;
}

// A call whose targets or callbacks are known only once all has been read.
typedef struct {
  CallSite *site;
  Pointee callee;         // of an indirect call
  Vec(Pointee) arguments; // those that are pointers
  uint32_t argument_count;
  uint64_t signature;
  Slot slot; // that it would call, if it were a virtual call
} PendingCall;

typedef struct {
  Pointee address;       // null until it is needed
  Vec(Pointee) pointers; // of a function: `address`, and each from `scan_take_address`
  Callees *alone;        // likewise: the targets of a direct call
  const LinkedSymbol *last_user;
  uint32_t parameter_count; // of a function that has been read, up to the last that it uses
  uint64_t signature;       // a hash of its type
  Slot slot; // that vtables hold it in. They leave `is_address_taken` to be set later.
} SymbolState;

typedef struct {
  CallGraph *graph;
  Arena *arena, *scratch;
  PointsTo points;
  SymbolState *states; // by the index of a symbol
  SymbolVec unread;
  Vec(PendingCall) calls;
  // A device may be told where to write, by an address that was made a number or by a volatile
  // store of a pointer. These are those addresses, and the ones that volatile stores go to.
  Vec(Pointee) tellable, volatile_targets;
  Callees *nobody;
  bool runs_unseen_code;
} Scan;

// Makes a symbol live.
void scan_add(Scan *scan, LinkedSymbol *symbol);
// Likewise, and tells that unseen code uses it by name.
void scan_add_shared(Scan *scan, LinkedSymbol *symbol);
// Reads all that is live and unread.
void scan_run(Scan *scan);
// The symbols whose names are words of the text.
SymbolVec scan_assembly(Scan *scan, const LinkedUnit *unit, Str text);

Callees *callees_new(CallGraph *graph);
void callees_add(CallGraph *graph, Callees *callees, LinkedSymbol *function);

static inline uint64_t key_in_unit(const LinkedUnit *unit, uint32_t number) {
  return (uint64_t)unit->index << 32 | number;
}

// ---- For the readers of the two languages ----

void scan_llvm_function(Scan *scan, CallNode *node);

Pointee scan_address(Scan *scan, LinkedSymbol *symbol);
// The same as a value. Each use of a function gets a class of its own, so that one function in two
// tables does not merge them.
Pointee scan_take_address(Scan *scan, LinkedSymbol *symbol);
// `user` names `symbol` other than as a direct callee.
void scan_mention(Scan *scan, const LinkedSymbol *user, LinkedSymbol *symbol);
// It names these in a way that is not followed.
void scan_mention_opaquely(Scan *scan, const LinkedSymbol *user, const RelocationVec *relocations);
CallSite *scan_new_site(Scan *scan, CallNode *caller, const Op *op, CallKind kind);
CallSite *scan_new_direct_site(Scan *scan, CallNode *caller, const Op *op, LinkedSymbol *callee);
// Where a function's result (0) and its arguments (from 1) are passed.
Pointee scan_frame_slot(Scan *scan, Pointee function, uint32_t index);
