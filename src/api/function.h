// What stands behind a public function, and behind its blocks, values and loops.
#pragma once

#include "api/module.h"
#include "report/wording.h"

typedef enum { FUNCTION_OPEN, FUNCTION_ANALYZED, FUNCTION_FAILED } FunctionState;

struct scev_function {
  scev_context *context;
  Source source; // empty if it was built in memory
  Subject *subject;
  FunctionState state;
  Map blocks, values; // their one handle each, by id
  StrMap block_names; // of those that were built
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
};

// Like API_GUARD, with positions that refer to the text that the function came from.
#define FUNCTION_GUARD(function, failed)                                                           \
  API_GUARD((function)->context, failed);                                                          \
  (function)->context->source = (function)->source

scev_function *function_handle(scev_context *context, Subject *subject);
scev_block *block_handle(scev_function *function, Block *block);
scev_value *value_handle(scev_function *function, Value *value);

// Fails unless the value is an integer of this function.
Value *value_in(const scev_function *function, const scev_value *value);
// Likewise, and unless they have one width.
void values_in_pair(const scev_function *function, const scev_value *left, const scev_value *right,
                    Value *pair[2]);
Predicate predicate_from_public(const scev_function *function, scev_predicate predicate);
