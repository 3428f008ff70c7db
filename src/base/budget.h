// The account of the work that an analysis does, and of the limits that weakened its answers.
//
// Work is counted in steps and not in time, so that no answer depends on the machine. A step is
// about the handling of one operand of an expression. Each pool of expressions has one budget, to
// which its constructors and the facts over it charge their work.
//
//   Allowance outer = budget_open(budget, MAX_LOOP_STEPS);
//   while (!budget_is_spent(budget) && !budget_exceeds(budget, depth, MAX_SOMETHING))
//     ...
//   BudgetLimit reached = budget_close(budget, outer);
//
// The macros take the name of a LIMIT of base/limits.h.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// As in "more than 24 exits". `unit` is NULL for no limit.
typedef struct {
  uint64_t most;
  const char *unit;
} BudgetLimit;

#define LIMIT_NAMED(name) ((BudgetLimit){name, name##_UNIT})

// What one task may spend. Tasks nest, and an inner one never outlasts an outer one.
typedef struct {
  uint64_t deadline;
  BudgetLimit limit;   // that which set the deadline
  BudgetLimit reached; // the first that weakened an answer of the task
} Allowance;

typedef struct {
  uint64_t spent;
  Allowance task;
} Budget;

#define UNLIMITED ((Allowance){.deadline = UINT64_MAX})

static inline void budget_spend(Budget *budget, uint64_t steps) {
  budget->spent += steps;
}

// Records that `limit` has weakened an answer, and returns true.
static inline bool budget_record(Budget *budget, BudgetLimit limit) {
  if (!budget->task.reached.unit)
    budget->task.reached = limit;
  return true;
}

// Whether `amount` is above the limit. The caller then gives a weaker answer, so that is recorded.
#define budget_exceeds(budget, amount, name)                                                       \
  ((amount) > (name) && budget_record(budget, LIMIT_NAMED(name)))

// Whether the task has no steps left, which is recorded likewise.
static inline bool budget_is_spent(Budget *budget) {
  return budget->spent > budget->task.deadline && budget_record(budget, budget->task.limit);
}

// Starts a task that may take `limit.most` steps. Returns what to close it with.
static inline Allowance budget_open_with(Budget *budget, BudgetLimit limit) {
  Allowance outer = budget->task;
  if (budget->spent + limit.most < outer.deadline)
    budget->task = (Allowance){budget->spent + limit.most, .limit = limit};
  budget->task.reached = (BudgetLimit){0};
  return outer;
}

#define budget_open(budget, name) budget_open_with(budget, LIMIT_NAMED(name))

// Ends a task, and returns the first limit that it reached. That counts for the outer task too.
static inline BudgetLimit budget_close(Budget *budget, Allowance outer) {
  BudgetLimit reached = budget->task.reached;
  budget->task = outer;
  budget_record(budget, reached);
  return reached;
}
