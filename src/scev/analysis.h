// Scalar evolution of one function: what its values are, and how often its loops run.
//
// `analysis_run` counts every loop, in one fixed order, so no answer depends on what is asked
// first. The analysis is dropped whole when the function changes.
//
// Expressions are unbounded. Their leaves are the iterations of loops, and symbols that stand for
// values of the function. What is said of a value holds unless that value is poison.
#pragma once

#include "facts/facts.h"
#include "memory/memory.h"

typedef struct Analysis Analysis;

// What a claim may take for granted, besides that nothing undefined has happened so far.
typedef enum {
  ASSUMES_PROGRESS = 1 << 0,      // the loop ends, because its language says that it must
  ASSUMES_NO_OVERFLOW = 1 << 1,   // it ends before a variable would overflow
  ASSUMES_ARRAY_SIZE = 1 << 2,    // or before it would run off an array
  ASSUMES_POINTERS_MEET = 1 << 3, // a pointer that steps by one element meets its limit
} Assumption;

// A number of backedges or trips, and what it rests on. Its symbols are defined before the loop.
typedef struct {
  Expr count;       // NULL if nothing is claimed
  Expr condition;   // on entry; NULL if there is none
  ValueVec stable;  // loads and calls in the loop that are assumed not to change: see HoistedRead
  uint32_t assumes; // a set of Assumption
} Claim;

static inline bool claim_is_unconditional(const Claim *claim) {
  return claim->count && !claim->condition && !claim->stable.count;
}

// Why a loop has no exact count.
typedef enum {
  REASON_NONE,
  REASON_CONDITIONAL,  // it has one under a condition, or if some reads are stable
  REASON_NEVER_EXITS,  // no edge out of it is ever taken
  REASON_LOAD,         // an exit depends on `culprit`, a load whose result varies,
  REASON_CALL,         // or a call, or on whether a call unwinds,
  REASON_RECURRENCE,   // or a variable that follows no known kind of recurrence,
  REASON_OPERATION,    // or some other value that is not modelled
  REASON_SKIPPED_EXIT, // an exit is not tested in every iteration
  REASON_UNSOLVED,     // the exit test is known in every iteration, but not when it first holds
  REASON_BUDGET,       // the work allowed for one loop ran out
} Reason;

typedef struct {
  const Block *block;
  Expr leaves; // when control leaves from the block, in terms of the iteration
  Claim taken; // backedges before it does so, if no other exit comes first
} ExitAnswer;

typedef Vec(ExitAnswer) ExitVec;

typedef struct {
  // Backedges in one run that is free of undefined behaviour, which is what a compiler needs. Where
  // a call leaves the loop, these are upper bounds.
  Claim exact, predicated, symbolic_max;
  Int max; // infinite if there is no bound
  uint32_t max_assumes;
  // The sum over one run of the outermost loop around this one, if there is such a loop.
  Claim total;

  // Trips, as a programmer counts them, in a run that ends by an edge. They hold up to the first
  // undefined behaviour, and assume at most that pointers meet.
  Claim trips, max_trips, min_trips; // the bounds are given where `trips` is not unconditional
  Int constant_max_trips;
  Int trips_within_array; // a smaller bound, unless `array_access` is out of bounds; or infinite
  const Op *array_access;
  Int trip_multiple; // a constant that divides the number of times that the header runs

  bool never_exits;
  bool otherwise_endless; // it never ends when the condition of `trips` fails
  bool is_unreachable;
  const Value *overflowing; // a variable that overflows where the loop is said not to end; or NULL,
  bool may_not_overflow;    // and whether its step may be 0

  Reason reason;
  const Value *culprit;   // or NULL
  BudgetLimit limit;      // that was reached, for REASON_BUDGET
  const Op *culprit_exit; // the terminator that the reason is about, or NULL
} LoopAnswer;

// What any of the claims about trips rests on.
static inline uint32_t answer_trips_assume(const LoopAnswer *answer) {
  return answer->trips.assumes | answer->max_trips.assumes |
         (int_is_finite(answer->trips_within_array) ? ASSUMES_ARRAY_SIZE : 0);
}

// `cfg` comes from `function_prepare`. Everything is allocated in the arena of the function.
Analysis *analysis_new(const Function *function, const Cfg *cfg);
ExprPool *analysis_pool(const Analysis *analysis);
Memory *analysis_memory(const Analysis *analysis);

// Before `analysis_run`: take an integer value to be this constant; take a
// parameter or a load to lie in a range; take a condition, over
// symbols from `analysis_symbol`, to hold wherever they are defined.
void analysis_bind(Analysis *analysis, const Value *value, Int bits);
void analysis_narrow(Analysis *analysis, const Value *value, Signedness signedness, Interval range);
void analysis_assume(Analysis *analysis, Expr condition);

void analysis_run(Analysis *analysis);
const LoopAnswer *analysis_answer(const Analysis *analysis, const Loop *loop);
// One for each reason to leave the loop, in the order of their blocks.
ExitVec analysis_exits(Analysis *analysis, const Loop *loop);
// The loop's trips, summed over one run of the outermost loop around it.
Claim analysis_total_trips(Analysis *analysis, const Loop *loop);

// The machine symbol that stands for an integer value, and the iteration of a loop.
Expr analysis_symbol(Analysis *analysis, const Value *value);
Expr analysis_iteration(Analysis *analysis, const Loop *loop);
// What a leaf stands for: a value if it is a symbol, a loop if it is an iteration.
const Value *analysis_value_of(const Analysis *analysis, Expr symbol);
const Loop *analysis_loop_of(const Analysis *analysis, Expr iteration);

// An integer value as seen at the start of `block`, which its definition dominates or lies in.
// Inside a loop that is a recurrence; after the loop, the value on leaving it.
Expr analysis_value_at(Analysis *analysis, const Value *value, Signedness signedness,
                       const Block *block);
// The same for an i1, as a condition.
Expr analysis_truth_at(Analysis *analysis, const Value *value, const Block *block);
// What is known at the start of `block`. Valid until the next query; release what you assume.
Facts *analysis_facts_at(Analysis *analysis, const Block *block);

// For naming things in an answer, and quicker than the queries above, as they use only what
// counting has found: the facts on entry to a loop, and the recurrence of a header's parameter, or
// NULL.
Facts *analysis_entry_facts(Analysis *analysis, const Loop *loop);
Expr analysis_counter(Analysis *analysis, const Value *parameter, Signedness signedness);

// For explanations: the kind of recurrence that a parameter of a loop's header follows, or NULL;
// and the conditions that hold on entry to a loop and concern the values in its exit tests.
const char *analysis_recurrence_kind(Analysis *analysis, const Value *parameter);
ExprVec analysis_guards(Analysis *analysis, const Loop *loop);
