// What the parts of the analysis of a whole program share: variables, summaries and contexts.
#pragma once

#include "program/whole.h"

#define NO_INDEX UINT32_MAX

// The bytes at `offset`, or with a stride, at any such distance from there.
typedef struct {
  int64_t offset;
  uint64_t stride;
  uint32_t bytes;
} Cells;

// Arrays of two are indexed by Signedness.
typedef struct {
  Cells cells;
  Interval range[2];
} CellValues;

typedef Vec(CellValues) CellValuesVec;

typedef struct {
  LinkedSymbol *symbol;
  uint32_t index;       // among the private ones that are written
  bool is_private;      // only loads and stores use its address, and all of them are seen
  bool is_constant;     // it is declared so, or is private and never written
  bool is_exposed;      // unseen code may get it written, by calling into the program
  bool is_asynchronous; // one way in may write it while another is under way
  CellValuesVec stored; // by the round under way,
  CellValuesVec held;   // and by the last, if `has_held`
  CellValuesVec initial;
  bool has_held, is_untracked, is_asked_for;
} Variable;

// Some bytes that a function may write, as its callers see them.
typedef struct {
  Variable *variable; // at which they lie, or else
  uint32_t parameter; // or NO_INDEX for anywhere in the region
  int64_t offset;
  uint32_t bytes; // 0 for any part of that object
  uint32_t region;
  TypeKind kind; // an integer or a pointer if they are stored as one
} Write;

typedef struct {
  Vec(Write) writes;
  uint64_t *variables; // private ones beyond those, as a set of indices; or NULL
  bool writes_escaped, writes_library;
  bool has_hidden_effects; // on memory that only calls can reach
  bool runs_unseen_code;   // which may write the exposed variables
} Effects;

// A value on entry to a function. The first are its parameters.
typedef struct {
  enum { INPUT_PARAMETER, INPUT_ADDRESS, INPUT_READ } kind;
  Variable *variable; // of an ADDRESS
  uint32_t base;      // of a READ: the input that it is `offset` bytes from
  int64_t offset;
  uint32_t width; // 0 unless it is an integer or a pointer
  bool is_pointer;
  uint32_t region, tag; // of a READ, as its own function has them
  bool is_in_cost;      // the function's cost depends on it
} Input;

static inline bool inputs_are_same(const Input *a, const Input *b) {
  return a->kind == b->kind && a->variable == b->variable && a->base == b->base &&
         a->offset == b->offset && a->width == b->width && a->is_pointer == b->is_pointer;
}

// What a function returns, or leaves in memory.
typedef struct {
  Expr formula; // its symbol n is the input `operands.at[n - 1]`; NULL if only the range is known
  Signedness signedness;
  Vec(uint32_t) operands;
  Interval range;
  uint32_t width; // 0 if nothing is known
  Write place;    // unless it is the result
  // A result without a formula may be known to be at most max(range.low, this parameter), as the
  // count of bytes that were read is.
  bool has_limit;
  uint32_t limit;
} Output;

// A quantity that contexts give a range to: an input, or the difference of two.
typedef struct {
  uint32_t input, subtrahend; // the second may be NO_INDEX
  Signedness signedness;
} Quantity;

// The object that a pointer leads into, `offset` bytes from its start.
typedef struct {
  Variable *variable; // or NULL
  uint64_t bytes;     // 0 if nothing is known
  uint64_t offset;
} Extent;

// What some calls of a function have in common.
typedef struct {
  Interval *ranges;  // by quantity
  LostBound *losses; // likewise
  Extent *extents;   // by parameter
  CallChain chain;
  uint32_t growths; // since it was first analyzed
  bool is_analyzed;
} Context;

typedef struct {
  const CallNode *node;
  Effects effects;
  uint32_t parameter_count;
  Vec(Input) inputs;
  Output result;
  Vec(Output) outputs;
  Vec(Quantity) quantities;
  bool inlines_all;      // for its next instances: see `Environment`
  bool wants_extents;    // some loop, here or below, has no formula
  bool needs_contexts;   // it or a callee has a loop, or writes a private variable
  bool runs_beside_main; // a way in that may be taken at any time leads to it
  Vec(Context *) contexts;
  uint32_t outer_contexts; // the first of those, which cover all calls from outside its component
  OverCalls over_calls;
} FunctionSummary;

// What all calls of one set of functions share.
typedef struct {
  Effects effects; // of those that are defined, if `epoch` is the program's
  uint32_t epoch;
  int round; // the last in which they all got a context that says nothing
} CalleesSummary;

struct WholeProgram {
  const CallGraph *graph;
  Arena *arena, *scratch;
  ProgramClient client;
  ExprPool *pool;
  Variable **variables; // by the index of a symbol; NULL for a function
  Vec(Variable *) written_privates;
  FunctionSummary *summaries; // by node
  CalleesSummary *callees;    // by the index of a set
  uint32_t epoch;             // goes up whenever effects change that a caller may have seen
  int round;                  // of contexts, from 1
  // What a volatile read counts as writing, since that is how code waits for a handler or a device.
  Effects interruptions;
  bool has_volatile_reads;
  Map *foreign_globals; // by unit: by the address of a variable
};

// Whether its upper end says more than the range of a wide type does.
static inline bool range_is_telling(Interval range) {
  enum { LARGEST_TELLING = 1 << 24 };
  return int_less(range.high, int_of(LARGEST_TELLING));
}

static inline FunctionSummary *summary_of(const WholeProgram *program, const CallNode *node) {
  return &program->summaries[node->index];
}

// summarize.c. Its callees have their summaries, but for those in its own component.
void summarize_component(WholeProgram *program, const Component *component);
// contexts.c. Fills in `over_calls` of each function.
void propagate_contexts(WholeProgram *program);
