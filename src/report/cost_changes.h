// How the costs of a program differ from those of its baseline.
#pragma once

#include "report/baseline.h"
#include "report/costs.h"
#include "report/violation.h"

#include <scev/scev.h>

typedef struct {
  scev_cost_change_kind kind;
  Str linked_name, name;
  Str before;               // the order, fit for a terminal; `at` is NULL if there was none
  const CostRecord *record; // NULL if the function was removed
} CostChange;

typedef struct {
  Vec(CostChange) list; // by kind, and then the worst first
  uint32_t compared;    // the functions that both have
} CostChanges;

// Of the functions that the report is about.
struct Report;
CostChanges *cost_changes_new(const struct Report *report, const CostRecords *records,
                              Arena *arena);

static inline bool cost_change_fails(const CostChange *change) {
  return change->kind == SCEV_COST_GREW || change->kind == SCEV_COST_LOST;
}

// Of a change that fails. Its place is that of the loop or call that is most to blame.
Violation cost_change_violation(Arena *arena, const CostChange *change);
