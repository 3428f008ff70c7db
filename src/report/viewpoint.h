// What still holds on entry to a loop: the questions about memory that names depend on.
#pragma once

#include "ir/llvm/spelling.h"
#include "program/subject.h"

// On entry to `loop`, or to the function if that is NULL. It has no `mark`.
Viewpoint viewpoint_of(Subject *subject, const Loop *loop);
Subject *viewpoint_subject(const Viewpoint *view);

// Whether the loop defines the value. Everything but a parameter is inside the function.
bool viewpoint_contains(const Viewpoint *view, const Value *value);
// Whether writing out a call that was made before the loop still says which result is meant: one
// that only reads would give the same again, and any other is the last call of its function.
bool call_is_current(const Viewpoint *view, const Op *call);
// Whether an argument is an object that was passed by value and may have changed before the loop.
// Written out, the call would be read as one on the object as it was passed.
bool call_takes_changed_parameter(const Viewpoint *view, const Op *call);
// Whether the place of a load before the loop still has what it gave. An argument counts as it was
// passed.
bool load_is_current(const Viewpoint *view, const Op *load, bool is_argument);
// For a FirViewpoint, whose context is a Viewpoint: `load` is of the function before flattening.
bool original_load_is_current(const void *view, const Op *load, bool is_argument);
// The call of a small function that last wrote what `read` loads, as `init()` may; or NULL.
const Op *helper_that_writes(Subject *subject, const Value *read);
// Whether a parameter that preparation made is what its slot or its global holds there.
bool merge_is_current(const Viewpoint *view, const Value *merge);
