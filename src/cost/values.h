// Upper bounds of a term at one point of a function.
#pragma once

#include "cost/levels.h"

// A question about the values at a point, in one run of `scope`.
typedef struct {
  Totals *totals;
  ProgramPoint point;
  const Loop *scope;
  Expr iteration; // may stay in the answer; or NULL
  uint32_t joins; // that have been gone back through
} Question;

Facts *facts_at_point(Totals *t, ProgramPoint point);
// The term with the recurrences and the facts of the point applied, and its reads resolved.
Expr as_seen_at(Totals *t, Expr term, ProgramPoint point);
// Whether `e` may stand in the answer to the Question that is `context`.
bool question_is_closed(void *context, Expr e);
// An upper bound of the term that may; or NULL.
Expr question_answer(const Question *q, Expr term);
