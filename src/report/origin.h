// Says which value a marked name stands for, as in `n' = s->n at line 12`.
#pragma once

#include "report/names.h"

// The word that the mark is put on: that of a variable, a member or a function, or else `v`.
Str origin_stem(Subject *subject, const Value *value);
// Variables in it are read as at the viewpoint.
void put_origin(const Viewpoint *view, Text *out, const Value *value);
// Likewise for the size of a container, by the load of the pointer to its end.
void put_origin_of_size(const Viewpoint *view, Text *out, const Value *end);
// `line 12`, or `%header` where there are no lines.
void put_loop_position(Subject *subject, Text *out, const Loop *loop);
