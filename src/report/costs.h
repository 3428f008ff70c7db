// The cost of each function of a program, in words. Nothing here belongs to a pool or a subject.
//
// Each text has a NUL after it and is fit for a terminal, unless it is said to be as linked. One
// that is unknown or absent has `at` NULL. Formulas are in the function's own names.
#pragma once

#include "program/whole.h"
#include "report/selection.h"
#include "sums/order.h"

typedef struct CostRecord CostRecord;

typedef struct {
  Str text;       // a formula that bounds it
  Str order;      // of that, without the `O(` and `)`
  Order growth;   // the same, to compare
  bool has_value; // the bindings, or the formula alone, give it a number
  Int value;
} Amount;

// All the trips of a loop, or all the executions of a call, in one call of the function.
typedef struct {
  enum { PART_LOOP, PART_CALL, PART_RECURSION } kind;
  Place place;
  Str label;                // `for`, `while`, `loop`; or the short name of what is called
  const CostRecord *callee; // NULL for the C library. Of several targets it is the worst.
  // Those of a call include the calls themselves, and all that the callee takes. Those of a
  // recursive call are only the calls that are made there, at any depth, and the other parts of
  // that function are then summed over all depths too.
  Amount steps;
  Amount executions; // of a call, or the entries to a loop
  bool is_leading;   // it grows as fast as any part that has a bound
} PartRecord;

// The steps that are taken with one call stack on top of a function's, and not deeper. A call is a
// step of its callee. Unlike the rest, this holds a formula of the function's summary.
typedef struct CostStack {
  Str name; // of the last callee; no text for the function itself
  Expr steps;
  Int value; // where the function's cost has one
  Vec(struct CostStack *) children;
} CostStack;

struct CostRecord {
  const CallNode *node;
  Str linked_name, name;
  Place place;
  StrVec parameters; // their names, by which a baseline tells that one was renamed
  bool is_reached;   // from an entry. If not, it has no cost.

  Amount steps;
  Str condition; // `if`
  StrVec stable, unseen;
  Str why;                 // where `steps` is unknown
  Amount known;            // likewise: the sum of the parts that have a bound
  Vec(PartRecord) parts;   // loops, then calls, without those that take no step
  const CostStack *stacks; // if they are wanted and there is a bound

  // For the records of its callers:
  StrVec symbols;  // the names in its summary
  StrVec borrowed; // those of `stable` that are a callee's, as in `s->n in clear`
  Str cause;       // the loop or the call that `why` comes down to
};

typedef struct {
  const CallGraph *graph;
  Vec(const CostRecord *) worst_first; // one for each function that the linker keeps
  CostRecord **by_node;
} CostRecords;

// They live in the arena of the link, and `scratch` is reset. The names that the selected functions
// offer to bindings, and those that match, go to `findings`, with copies in `lasting`.
typedef struct {
  const Given *given;
  const Selection *selection;
  Findings *findings;
  Arena *lasting;
  bool wants_parts; // otherwise the records lack them, and `known`
  bool wants_stacks;
} CostRequest;

CostRecords *cost_records_new(const CallGraph *graph, WholeProgram *program, Arena *scratch,
                              const CostRequest *request);

// A definition that the linker drops has the record of the one that it keeps.
const CostRecord *cost_record_of(const CostRecords *records, const CallNode *node);

// Negative if `a` comes first: known costs, the worst first, and then unknown ones. This is a total
// order.
int compare_amounts(const Amount *a, const Amount *b);
int cost_records_compare(const CostRecord *a, const CostRecord *b);
