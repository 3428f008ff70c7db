// One function under study: where it comes from, and its analysis under what the user has given.
#pragma once

#include "ir/llvm/debug.h"
#include "prepare/flatten.h"
#include "program/over_calls.h"
#include "program/unit.h"
#include "scev/analysis.h"

// Reads the functions of a unit for one thread. `(Loader){.unit = u, .arena = a}` is ready;
// the arena must outlive the functions.
typedef struct Loader {
  const Unit *unit;
  Arena *arena;
  LlvmReader *reader;
  size_t line_start;     // where `loader_locate` last stopped,
  uint32_t lines_before; // and how many lines come before that
} Loader;

// For a unit of LLVM IR.
LlvmReader *loader_reader(Loader *loader);
// In time that grows with the distance from the position asked for last.
LineColumn loader_locate(Loader *loader, size_t position);

// What every analysis of a subject is told before it runs. The function may be NULL.
typedef struct {
  void *context;
  void (*add)(void *context, Analysis *analysis);
} Constraints;

// Two pointers that the user has said are so many bytes apart.
typedef struct {
  const Value *begin, *end;
  Int bytes;
} BoundDistance;

typedef struct {
  Arena *arena;
  Function *function;
  Loader *loader;   // NULL for a function that was built in memory
  LlvmDebug *debug; // of LLVM IR
  Flat *flat;       // of MLIR

  Cfg *cfg;
  Map inlined; // as in an Expansion (prepare/expand.h), if the function was expanded
  Constraints constraints;
  const OverCalls *over_calls; // in a whole program; or NULL
  Analysis *analysis;          // under the assumptions
  Analysis *bound;             // and under the bindings too; the same if none concerns the function
  Map bound_values;            // of Int, by the id of a value
  Vec(BoundDistance) bound_distances;
  StrVec inputs;             // with assumptions or bindings: the names that they could have used,
  StrVec matched;            // and those that they did
  Map ranked;                // for report/ranked.c, by the index of a loop
  struct Contents *contents; // for report/viewpoint.c
} Subject;

// Reads one of `unit_definitions`, which has been called.
Subject *subject_load(Loader *loader, Arena *arena, uint32_t index);
// Sets `cfg`.
void subject_prepare(Subject *subject);
Analysis *subject_new_analysis(Subject *subject);
// Narrows the constant bounds of `bound`, which has been run, by what all calls come to.
void subject_apply_calls(Subject *subject);
// NULL outside a whole program, or if nothing is known.
const LoopOverCalls *subject_over_calls(const Subject *subject, const Loop *loop);

// The number of a loop's trips, or of their total, if it is constant or the bindings make it so.
// It is infinite if the loop never ends.
bool subject_trips(Subject *subject, const Loop *loop, Int *value);
bool subject_total_trips(Subject *subject, const Loop *loop, Int *value);
// Whether a bound on the trips is proved that rests on nothing. `*most` is the least number that is
// known to be one, or infinity.
bool subject_is_bounded(Subject *subject, const Loop *loop, Int *most);
// Whether the bindings alone make `claim`, of `subject->analysis`, hold and give it a value.
bool subject_evaluate(Subject *subject, const Claim *claim, Int *value);
