// A report: takes each function of a unit through analysis to a format.
#pragma once

#include "base/jobs.h"
#include "report/format.h"
#include "report/selection.h"

typedef struct {
  Arena *arena; // for what outlives a unit
  const Given *given;
  const Format *format;
  unsigned flags, jobs;
  Selection selection;
  Findings findings;
  bool requires_bound;
  Int limit;
  const char *violations;
} Report;

// The text lives as long as the unit. The caller frees `pool`, also after a failure.
const char *report_write(Report *report, Unit *unit, Pool *pool);
