// What stands behind a public function, and behind its blocks, values and loops.
#pragma once

#include "api/module.h"
#include "report/wording.h"
#include "scev/evolution.h"

typedef enum { FUNCTION_OPEN, FUNCTION_ANALYZED, FUNCTION_FAILED } FunctionState;

// Each request for a function of a module gets a handle of its own, since what is assumed and bound
// may change before that handle is analyzed. Those that are analyzed under the same share the work.
typedef struct {
  scev_module *module;
  uint32_t index; // among the module's definitions
  Str name;
  scev_function *latest;  // the handle that was loaded last
  uint32_t given_version; // under which that was analyzed
} Origin;

// The leaves of an analysis that the context's expressions have, each as a leaf of its own there.
typedef struct {
  Wording wording;     // gives them their names
  ExprVec published;   // the context's, in the order of their making
  Map outward, inward; // by number: from those of the analysis to those of the context, and back
  Map spellings;       // for `scev_function_text`, by the context's number; no two are equal
  StrMap spelled[2];   // the context's symbols, and its iterations
  StrMap first_named;  // the first value of each name, in a function that was built
  Map texts;           // by the id of the context's node
} Symbols;

struct scev_function {
  scev_context *context;
  Source source; // empty if it was built in memory
  Subject *subject;
  FunctionState state;
  Origin *origin;      // NULL if it was built in memory
  scev_function *same; // the handle that answers for it, once it is analyzed
  Map blocks, values;  // their one handle each, by id
  StrMap block_names;  // of those that were built
  scev_loop *loops;
  Map pointer_types; // by width
  Evolution evolution;
  Symbols symbols;
};

struct scev_block {
  scev_function *function;
  Block *block;
  bool is_target; // an edge leads here, so its parameters are settled
  scev_position position;
  const char *name;
  void *data;
};

struct scev_value {
  scev_function *function;
  Value *value; // NULL for an operation without a result,
  const Op *op; // which is this one
  const char *name;
  const scev_origin *origin;
  void *data;
};

struct scev_loop {
  scev_function *function;
  const Loop *loop;
  // The rest is made when first asked for.
  const char *summary;
  struct {
    const scev_claim *claim;
    bool is_made;
  } claims[SCEV_BACKEDGES + 1];
  const scev_position *position;
  BlockVec blocks;
  Vec(scev_exit) exits;
  Vec(scev_access) accesses;
};

// Like API_GUARD, with positions that refer to the text that the function came from.
#define FUNCTION_GUARD(function, failed)                                                           \
  API_GUARD((function)->context, failed);                                                          \
  (function)->context->source = (function)->source

scev_function *function_handle(scev_context *context, Subject *subject);
// The handle that holds the analysis of a function of a module under what is assumed and bound now.
// It may still have to be analyzed.
scev_function *function_shared(scev_function *function);
scev_block *block_handle(scev_function *function, Block *block);
scev_value *value_handle(scev_function *function, Value *value);
// That of its result, if it has one.
scev_value *operation_handle(scev_function *function, const Op *op);

// Fails unless the value is an integer or a pointer of this function.
Value *value_in(const scev_function *function, const scev_value *value);
// Likewise, and unless they have one width.
void values_in_pair(const scev_function *function, const scev_value *left, const scev_value *right,
                    Value *pair[2]);
Predicate predicate_from_public(const scev_function *function, scev_predicate predicate);
// Fails unless a path leads to the block.
const Block *reachable_block(const scev_block *block);

// An expression of the analysis as one of the context, where NULL stays NULL; and the other way,
// which fails if it has a leaf that is not the function's.
const scev_expr *function_publish(scev_function *function, Expr e);
Expr function_import(scev_function *function, const scev_expr *expr);
// The same, and fails if it is a condition.
Expr function_import_integer(scev_function *function, const scev_expr *expr);

static inline scev_loop *loop_handle(const scev_function *function, const Loop *loop) {
  return loop ? &function->loops[loop->index] : NULL;
}
