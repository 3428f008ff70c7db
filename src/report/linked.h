// The units of a report, taken together: for the gate, or as one program.
#pragma once

#include "program/whole.h"
#include "report/cost_changes.h"
#include "report/depths.h"
#include "report/report.h"

typedef struct Linked {
  const CallGraph *graph;
  WholeProgram *program;      // NULL unless loops are counted over their calls
  const Coverage *coverage;   // NULL without the gate
  const Depth *depths;        // NULL if no recursion was tried
  const CostRecords *costs;   // NULL unless they were asked for
  const CostChanges *changes; // NULL without a baseline
  bool is_of_all_inputs;      // and not of one unit that was written without a link
} Linked;

// It lives in the arena of the first unit. `blamed` is as for `link_new`.
Linked *report_link(Report *report, Arena *scratch, Source *blamed, Unit *const *units,
                    uint32_t count);

static inline bool report_is_of_program(const Report *report) {
  return report->flags & (SCEV_REPORT_PROGRAM | SCEV_REPORT_COST) || report->entries.count;
}
