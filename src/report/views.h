// People are told of a loop by the function as it was compiled, or by the same function with its
// calls inlined (prepare/expand.h), whichever says more. The second also has the loops that the
// function leaves to a library.
#pragma once

#include "prepare/expand.h"
#include "report/given.h"
#include "report/library_calls.h"
#include "report/place.h"

typedef struct {
  Subject *subject;
  const Loop *loop;
} LoopView;

typedef struct {
  LoopView view;
  Place place;        // of the call
  Str label;          // the short name of the callee
  Str callee;         // as linked: what the user's function calls
  const Loop *around; // the innermost loop of the function as compiled; or NULL
  const Loop *next;   // the first such loop that comes after it; or NULL
  uint32_t depth;     // among library loops, from 1
} LibraryLoop;

typedef struct {
  LoopView *own;            // by the index of a loop as compiled
  bool *is_runtime_loop;    // likewise: it only hands out the chunks of a loop of OpenMP
  Vec(LibraryLoop) library; // those of which something is known, a parent before its children
  Subject *owner;           // the function that the source has the loops in
  Subject *expanded;        // or NULL
} Views;

// What the functions of one thread share.
typedef struct {
  LibraryCalls library;
  Expander expander;
} ViewCache;

typedef struct {
  Subject *subject; // analyzed
  uint32_t definition;
  const LoopVec *loops; // that deserve the work of expanding
  bool wants_library_loops;
  const uint32_t *outlined_callers;
  const Given *given;
} ViewTask;

Views views_find(ViewCache *cache, const ViewTask *task);
