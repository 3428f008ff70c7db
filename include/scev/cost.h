// The costs of functions as data, and how they differ from a baseline.
//
// Make a report with SCEV_REPORT_COST, in any format, and link its modules. What is handed out here
// is made only by the library, which may add members at the end, and lives as long as the context.
#ifndef SCEV_COST_H
#define SCEV_COST_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

// An upper bound, in the function's own names. Each member is NULL if it is not known.
typedef struct {
  const char *text;  // a formula
  const char *order; // how fast that grows, as in "n^2"
  const char *value; // in decimal, where the formula is constant or its names are bound
} scev_cost_bound;

// All the trips of a loop, or all the executions of a call, in one call of the function.
typedef struct {
  bool is_call;
  const char *label; // "for", "while" and so on, or the name of what is called
  const char *file;
  unsigned line, column; // 0 if they are not known
  const scev_cost_bound *steps;
  bool is_leading; // it grows as fast as any part that has a bound
} scev_cost_part;

typedef struct {
  const char *function, *name; // as it is linked, and as the source has it
  const char *file;
  unsigned line;
  const scev_cost_bound *steps;
  const char *condition; // on entry, under which the bound holds; or NULL
  const char *why;       // where there is no bound; else NULL
  // Each of these lists ends in NULL.
  const char *const *stable; // the reads that are taken not to change
  const char *const *unseen; // the callees whose cost is left out
  const scev_cost_part *const
      *parts;      // none if the report is JSON without a baseline, which is faster
  bool is_reached; // from an entry; if not, it has no bound
} scev_cost;

// Each function that the report is about in turn: the known costs, worst first, and then the
// unknown ones. NULL after the last.
SCEV_API const scev_cost *scev_report_cost(scev_report *report, size_t index);

// Has the costs compared with `text`, which is all that an earlier report of costs wrote as JSON.
// `name` is used in errors and reports. It comes before the modules are linked. An order that has
// grown or become unknown is then a violation, and SCEV_REPORT_TREE lists only the changes.
SCEV_API bool scev_report_set_baseline(scev_report *report, const char *name, const char *text,
                                       size_t length);

typedef enum {
  SCEV_COST_GREW = 1, // the order is not within the earlier one
  SCEV_COST_LOST,     // it has become unknown
  SCEV_COST_FELL,
  SCEV_COST_FOUND,       // it was unknown
  SCEV_COST_CONDITIONAL, // it is the same, but now rests on a condition
  SCEV_COST_ADDED,       // the function is new
  SCEV_COST_REMOVED,
} scev_cost_change_kind;

typedef struct {
  scev_cost_change_kind kind;
  const char *function;  // as it is linked
  const char *before;    // the order in the baseline; NULL if there is none
  const scev_cost *cost; // NULL if the function was removed
} scev_cost_change;

// Each change from the baseline in turn, by kind; NULL after the last.
SCEV_API const scev_cost_change *scev_report_cost_change(scev_report *report, size_t index);

#ifdef __cplusplus
}
#endif

#endif
