// Which flags of a build's command our compiler gets: all, but for those known to choose only
// outputs, warnings or optimization.
#pragma once

#include "tools/scevq/entry.h"

typedef struct {
  Words common;    // the target and the dialect, which many files share
  Words own;       // macros and places of headers
  Words for_build; // those that only the build's compiler reads, such as -specs
} Flags;

// May refuse the entry.
Flags flags_of(Entry *entry, const Language *language);
void flags_free(Flags *flags);
