// What the files that word a cost share.
#pragma once

#include "cost/summary.h"
#include "report/costs.h"
#include "report/wording.h"

// Words the cost of one function.
typedef struct {
  CostRecords *records;
  const CostRequest *request;
  Arena *arena; // of the records
  Frame *frame;
  Subject *subject;
  Wording wording;
  Facts *assumed; // what the user's assumptions say of the values on entry; or NULL
  Map bindings;   // of Int, by the number of a leaf
} Scribe;

static inline CostRecord *scribe_record(const Scribe *s, const CallNode *node) {
  return s->records->by_node[node->index];
}

// cost_given.c. Sets the last two members, for the leaves of these formulas.
void scribe_take_given(Scribe *s, const ExprVec *formulas);
// False unless the bindings give it a number.
bool scribe_evaluate(Scribe *s, Expr e, Int *value);

// cost_orders.c. It lives in the arena of the subject.
Order scribe_order(Scribe *s, Expr e);

// cost_faults.c. Sets `why` and `cause`.
void scribe_explain(Scribe *s, CostRecord *record);
// The callee as the source names it, or the pointer that is called.
Str scribe_callee(Scribe *s, const Op *call);
Place scribe_place(Scribe *s, const CostPart *part);

// costs.c. The formula, simplified by the user's assumptions.
Expr scribe_as_assumed(Scribe *s, Expr e);
// cost_stacks.c. Sets `stacks`, once the record has its bound and its parts.
void scribe_share_out(Scribe *s, CostRecord *record);
