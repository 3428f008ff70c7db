// What the callers of a function need to know of its cost: formulas over its entry state, which are
// free of its analysis. And a function while that is worked out.
#pragma once

#include "cost/function.h"
#include "program/instance.h"

// An input of the function, or a measure of what one points to.
typedef struct {
  DatumKind kind; // DATUM_READ for the input itself
  uint32_t input; // of its FunctionSummary; NO_INDEX if no caller can tell its value
  int64_t link;
  uint32_t width;
  bool is_stable;  // the formulas take it not to change
  bool is_changed; // it is a measure that the function plainly changes
  LeafName member; // see `Datum`; for the client to set
} CostSymbol;

// Symbol n of its formulas is `symbols.at[n - 1]`.
typedef struct {
  Vec(CostSymbol) symbols;
  Expr steps;          // NULL if there is no bound, or none yet
  Expr condition;      // with `steps`
  bool is_conditional; // it takes some memory not to change
  bool has_borrowed;   // some of which is none of its symbols
  // Bounds of the result and of its negation, under the same provisos; each may be NULL.
  Expr most_result[2];
  Signedness result_reading;
} CostSummary;

typedef struct {
  WholeProgram *program;
  CostSummary *summaries; // by node
  bool wants_parts;       // with their executions, and all of them also where one has no bound
} ProgramCosts;

// No function has a summary yet. Frames are made in `scratch`.
ProgramCosts *program_costs_empty(WholeProgram *program, Arena *scratch);

// A symbol of a callee.
typedef struct {
  const CallNode *callee;
  uint32_t symbol; // counted from 0
} CalleeSymbol;

// What has been found of one call.
typedef struct {
  const CallSite *site;
  const InstanceCall *targets; // one for each of the site's; or NULL
  const CallNode *worst;       // the target without a bound, or else that with the greatest
  uint32_t lacking;            // a symbol of that which has no bound at the call; or NO_INDEX
  bool fails_condition;        // or its condition cannot be stated on entry to the caller
  bool is_recursive;
} CallNote;

typedef struct {
  ProgramCosts *costs;
  const CallNode *node;
  const NodeVec *group; // the functions that it forms a recursion with; or NULL
  Instance *instance;
  Basis *basis;
  Cost cost;
  bool has_hidden_work; // a call or a loop of MLIR that the analysis does not see
  ExprVec leaves;       // of the analysis, for the symbols of its summary

  Map notes;        // of CallNote, by the id of a call
  NodeVec counted;  // the callees whose summaries were used, with what those rest on and leave out
  NodeVec left_out; // functions that the C library calls back, and whose steps are not counted
  Vec(CalleeSymbol) borrowed; // stable symbols of those for which it has no name of its own
  bool *fails;           // by the order of a block, once it is needed: see `is_on_failure_path`
  bool has_assumed_more; // than the cost does, so that what the totals remember cannot be used
} Frame;

// It is read and analyzed in the scratch arena of the program.
Frame *frame_new(ProgramCosts *costs, const CallNode *node, const NodeVec *group);
CallNote *frame_note(Frame *frame, const Op *call);

static inline CostSummary *cost_summary_of(const ProgramCosts *costs, const CallNode *node) {
  return &costs->summaries[node->index];
}

static inline ExprPool *frame_pool(const Frame *frame) {
  return analysis_pool(frame->basis->analysis);
}

// The index in the function's summary of a leaf that is fixed on entry. It is added if it is new.
uint32_t frame_symbol(Frame *frame, Expr leaf);
// `e`, which is fixed on entry, as a formula of the summary.
Expr frame_export(Frame *frame, Expr e);
// The value that a call gives to an input of one of its targets; or NULL.
const Value *frame_argument(Frame *frame, const Op *call, const CallNode *callee, uint32_t input);
