// What ranking arguments and measures add to the analysis's answer for a loop, under the bindings.
#pragma once

#include "report/wording.h"

typedef struct {
  Expr count; // NULL if there is none
  bool is_exact;
  const Basis *basis; // it names the data in `count`, and has what that assumes
} RankedBound;

// Of one run of a loop for which the analysis has no formula and no telling number.
RankedBound ranked_trips(Subject *subject, const Loop *loop);
// Over one run of the outermost loop around a loop that has one.
RankedBound ranked_total(Subject *subject, const Loop *loop);
// The least number that `ranked_trips` is known to stay within, if that rests on nothing; or
// infinity.
Int ranked_most_trips(Subject *subject, const Loop *loop);
// Like `subject_is_bounded`, but a ranking argument counts too, and is given more time.
bool loop_is_bounded(Subject *subject, const Loop *loop, Int limit, Int *most);

// The formula, then `unit`, then what it rests on.
void put_ranked(Subject *subject, Text *out, RankedBound bound, const char *unit);
// As in `O(n^2)`.
void put_ranked_order(Subject *subject, Text *out, RankedBound bound);
// As in `left may make no progress, if size == 0`. False if no such step is found.
bool put_stall(Subject *subject, Text *out, const Loop *loop);
