// Holds the answers of the public queries and rewriters against runs in the interpreter. Each
// answer is expanded at the end of a block, and its code is run whenever control leaves that block.
#pragma once

#include "support/support.h"

typedef enum {
  PROBE_VALUE,
  PROBE_RANGE,
  PROBE_NO_WRAP,
  PROBE_INVARIANT,
  PROBE_RECURRENCE,
  PROBE_ON_ENTRY,
  PROBE_POST_INCREMENT,
  PROBE_SHIFTED,
  PROBE_AT_SCOPE,
  PROBE_ON_BACKEDGE,
  PROBE_UNDER_GUARDS,
  PROBE_AS_RECURRENCE,
  PROBE_COUNT,
  PROBE_UNCHANGED,
  PROBE_EXIT,
  PROBE_STRIDE,
  PROBE_LOAD, // not an answer of its own, but a load in the code of one
  PROBE_KINDS,
} ProbeKind;

// Probes the function @f of the LLVM `text`, and adds how often each kind was checked to `checked`.
// With `as_built` it is prepared as one from the builder is.
void probe_function(Arena *arena, const char *text, bool as_built, uint64_t checked[PROBE_KINDS]);
