// One function of a whole program, read and prepared with what is known of its callees.
//
// A summary becomes ordinary operations around the call: loads of the callee's inputs before it,
// and formulas for its result and stores of its outputs after it. Preparation and the analysis then
// need to know nothing of calls but what they write.
#pragma once

#include "ir/slice.h"
#include "memory/environment.h"
#include "program/summary.h"

// Values that preparation is to keep up to date, as the operands of an operation that does nothing.
typedef struct {
  Op *keeper;
  uint32_t *operands; // by input or output; NO_INDEX for one that has no value
  uint32_t count;
} Kept;

static inline Value *kept_value(const Kept *kept, uint32_t index) {
  return kept->keeper && index < kept->count && kept->operands[index] != NO_INDEX
             ? kept->keeper->operands[kept->operands[index]]
             : NULL;
}

// A call, and one function that it may come to.
typedef struct {
  const Op *call;
  const CallNode *callee;
  Kept inputs; // those that the callee's quantities and its cost are made of
} InstanceCall;

typedef struct {
  const Op *exit; // a return
  Kept values;    // by output: what is there on leaving
} InstanceReturn;

typedef struct {
  WholeProgram *program;
  const CallNode *node;
  Subject *subject;
  Environment environment;
  const Context *context; // or NULL
  bool wants_outputs;
  bool is_expanded; // false for MLIR, and for a function that calls setjmp: the rest is then empty

  Vec(InstanceCall) calls;
  OpVec uninformed; // calls that have too many targets to be among those
  OpVec inlined;    // calls of the input that are gone, with their positions
  Kept inputs;      // its own, under a context
  Vec(Write) outputs;
  Vec(InstanceReturn) returns;
  Map unsettled; // by the id of a load that is volatile only because another way in may write there
} Instance;

// With a context, it has its inputs.
Instance *instance_new(WholeProgram *program, const CallNode *node, Arena *arena,
                       const Context *context, bool wants_outputs);

// The values that its loops and the contexts of its callees depend on. It is taken to its end.
Slice instance_demands(const Instance *instance);
