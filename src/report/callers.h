// What the callers of a function mean for its loops, in words.
#pragma once

#include "program/subject.h"

// Why the program does not bound a loop whose trips have a formula; nothing if it does.
void put_lost_bound(Subject *subject, const Loop *loop, Text *out);
// The calls that give a loop its worst case, from the way in; nothing if there are none.
void put_worst_calls(Subject *subject, const Loop *loop, Text *out);
