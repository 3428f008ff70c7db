// What stands behind a public function, and behind its blocks, values and loops.
#pragma once

#include "api/module.h"
#include "report/wording.h"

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
  Wording wording; // gives its values the names that they have in the context's expressions
};

struct scev_block {
  scev_function *function;
  Block *block;
  bool is_target; // an edge leads here, so its parameters are settled
};

struct scev_value {
  scev_function *function;
  Value *value;
};

struct scev_loop {
  scev_function *function;
  const Loop *loop;
  const char *summary; // this and the counts are made when first asked for
  struct {
    const scev_expr *count, *condition;
    bool is_made;
  } counts[SCEV_BACKEDGES + 1];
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

// Fails unless the value is an integer of this function.
Value *value_in(const scev_function *function, const scev_value *value);
// Likewise, and unless they have one width.
void values_in_pair(const scev_function *function, const scev_value *left, const scev_value *right,
                    Value *pair[2]);
Predicate predicate_from_public(const scev_function *function, scev_predicate predicate);
