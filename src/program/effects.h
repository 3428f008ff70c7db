// What the functions of a whole program may write, in terms that their callers can use.
#pragma once

#include "memory/pointers.h"
#include "program/summary.h"

// Of any function that a call may come to, over the call's own operands.
const Effects *effects_of_call(WholeProgram *program, const CallSite *site, const Op *call,
                               Arena *arena);
// Of a prepared function, in `arena`. They are narrower if it has been analyzed.
Effects effects_of_body(WholeProgram *program, const CallNode *node, const Subject *subject,
                        Arena *arena);
// What devices write, and by their summaries the ways in that may be taken at any time.
Effects effects_of_interruptions(WholeProgram *program);
// Adds `more`, and gives whether that was news.
bool effects_widen(WholeProgram *program, Effects *effects, const Effects *more);
// Of any member of a component, by the call graph alone.
Effects effects_by_graph(WholeProgram *program, const Component *component);

// Whether a load or a store is volatile, and at a plain number.
bool is_device_access(const Op *op);

// Whether the variable is in the set of those that are not listed.
static inline bool effects_include(const Effects *effects, const Variable *variable) {
  return effects->variables && variable->index != NO_INDEX &&
         effects->variables[variable->index / 64] >> variable->index % 64 & 1;
}

static inline bool effects_are_none(const Effects *effects) {
  return !effects->writes.count && !effects->variables && !effects->writes_escaped &&
         !effects->writes_library && !effects->has_hidden_effects && !effects->runs_unseen_code;
}
