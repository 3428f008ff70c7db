// A report: takes each function of a unit through analysis to a format.
#pragma once

#include "base/jobs.h"
#include "report/baseline.h"
#include "report/format.h"
#include "report/gate.h"

typedef struct Report {
  Arena *arena; // for what outlives a unit
  const Given *given;
  const Format *format;
  unsigned flags, jobs;
  Selection selection;
  Findings findings;
  StrVec entries;
  Gate gate;
  const Baseline *baseline;             // or NULL
  ViolationVec errors, warnings;        // of the units written so far,
  double read_seconds, analyze_seconds; // and their times
  const char *violations;               // of the unit that was written last
  double link_seconds, program_seconds; // that no document has shown yet
} Report;

// The text lives as long as the unit. The caller frees `pool`, also after a failure. `linked`
// holds the unit, and may be NULL if there is neither a gate nor a program.
struct Linked;
const char *report_write(Report *report, const struct Linked *linked, Unit *unit, ThreadPool *pool);
