// Whether memory is still as it was on entry to a scope.
#pragma once

#include "memory/memory.h"

typedef struct Changes Changes;

// `scope` is a loop, or NULL for the whole function.
Changes *changes_new(Memory *memory, const Loop *scope);

// Whether what runs in the scope before `reader` can change what that reads. If `object` is given,
// the question is about all that `reader` may read in any run, from that pointer at any offset.
ReadStability changes_before(Changes *changes, const Op *reader, const Value *object);
// The same for the links of a list, whose later nodes may be anywhere.
ReadStability changes_of_links(Changes *changes, const Op *reader, const Value *list, int64_t link);
// Whether the scope plainly changes the length of the string or list that `reader` goes through,
// before it or after it.
bool changes_measure_ever(Changes *changes, const Op *reader, const Value *object);
