// The recurrences of the parameters of a loop's header.
#pragma once

#include "scev/state.h"

// Finds the recurrences of the header's relevant parameters. True if it found a new one.
bool find_recurrences(Analysis *a, LoopState *state);
// Tries the kinds on a parameter whose next values are these, and fills in `form`.
const RecurrenceKind *recognize_cycle(Analysis *a, const LoopState *state, const Value *parameter,
                                      const Expr next[2], Expr form[2]);
// The parameter of the loop's header that `e` is a lift of, if it has no formula; or NULL.
const Value *unsolved_parameter(const Analysis *a, const LoopState *state, Expr e);
// Lists the `sized_accesses` of a loop.
void find_sized_accesses(Analysis *a, LoopState *state);
