// The gate: requires a bound of every cycle that the covered code can run, and keeps what it finds.
#pragma once

#include "report/annotations.h"
#include "report/coverage.h"
#include "report/depths.h"
#include "report/views.h"
#include "report/violation.h"

// What has been found in one function, or in all so far.
typedef struct {
  ViolationVec violations;
  uint64_t proved, trusted, waived;
  StrVec unknown_calls, assembly; // their places
  bool wants_entry;               // a bound that is missing depends on parameters or globals
} GateFindings;

typedef struct {
  bool is_required;
  Int limit; // infinite if any bound will do
  StrVec waivers;
  GateFindings findings;
  StrVec unseen;
} Gate;

// A function to check. It is prepared, and analyzed if it has selected loops or the gate needs
// that.
typedef struct {
  const Coverage *coverage;
  const CallNode *node;
  Subject *subject;
  const LoopVec *selected_loops;
  const Annotation **annotations;
  const Views *views;
  const Depth *depths; // by the index of a component; or NULL
} GateTask;

bool gate_covers(const Coverage *coverage, const CallNode *node);
bool gate_needs_analysis(const Coverage *coverage, const CallNode *node, const Subject *subject);
// On any thread. The findings are in `arena`.
GateFindings gate_check_function(const Gate *gate, const GateTask *task, Arena *arena);

// These add to the gate's findings, with copies in `arena`.
void gate_add_findings(Gate *gate, Arena *arena, const GateFindings *more);
void gate_add_coverage(Gate *gate, Arena *arena, const Coverage *coverage);
// An input fails if it defines nothing, or with `needs_function` no function.
void gate_check_not_empty(Gate *gate, Arena *arena, const LinkedUnit *unit, bool needs_function);

// A function as messages name it: short, and fit for a terminal.
Str gate_function_name(Arena *arena, Str linked_name);
// Any advice, and then the closing line.
Str gate_summary(const Gate *gate, Arena *arena);
