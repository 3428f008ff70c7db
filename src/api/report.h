// What stands behind a public report.
#pragma once

#include "api/module.h"
#include "report/linked.h"

struct scev_report {
  scev_context *context;
  Report report;
  const Linked *linked;  // or NULL
  uint64_t broken_links; // of the context, when that was made
  const char *notes;     // of the last finish; or NULL
  // Copies for the caller, made when they are first asked for.
  Vec(const scev_violation *) violations;
  Vec(const scev_cost *) costs;
  Vec(const scev_cost_change *) changes;
};

// What a link covers is decided when it is made, so this fails after that.
void report_check_not_linked(scev_report *report);
// Fails unless the report is one of costs, and its modules are linked and still there.
const Linked *report_linked_costs(scev_report *report);
