// What is known of a loop, in words. All of the text is fit for a terminal.
#pragma once

#include "report/wording.h"

// A larger constant bound mostly restates the type of a counter.
enum { LARGEST_TELLING_BOUND = 1 << 24 };

typedef enum { VERDICT_EXACT, VERDICT_PARTIAL, VERDICT_UNKNOWN, VERDICT_WARNING } Verdict;

typedef struct {
  Verdict verdict;
  StrVec lines; // the trips, and then whatever else there is to say
} Summary;

Summary summarize(Subject *subject, const Loop *loop);
// Why the trips have no formula.
Str summarize_reason(Subject *subject, const Loop *loop);
// A few characters, for a margin.
Str summarize_briefly(Subject *subject, const Loop *loop);

// What a claim rests on, as in ` if n != 0 and s->n does not change`; nothing if it always holds.
void put_provisos(Wording *wording, Text *out, const Claim *claim);
