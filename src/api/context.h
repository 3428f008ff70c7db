// What stands behind the public context, and the boundary where failures become returned errors.
#pragma once

#include "report/given.h"

#include <scev/scev.h>

typedef struct {
  Str name;
  Expr value;
} Abbreviation;

struct scev_context {
  Failure failure;
  Arena arena;
  Arena scratch; // emptied by each public call
  Source source; // of the public call under way
  scev_error error;
  char *error_text; // from malloc: what `error` points into
  scev_module *modules;
  uint64_t broken_links; // how often a module that a report had linked was freed or rewritten

  ExprPool *pool;
  Given given;     // its leaves are those of the pool
  StrMap leaves;   // those that are known by their name
  Map owned_loops; // the numbers of those iterations among them that a function has taken
  // Sets of the numbers of functions' symbols: those whose name means the unsigned reading, and
  // those that no name stands for, since their value has none or an earlier one has the same.
  Map unsigned_symbols, anonymous_symbols;
  ExprVec anonymous_assumptions;   // those with such a symbol, which say nothing of any name
  Vec(Abbreviation) abbreviations; // by `scev_define`
  uint32_t given_version;          // counts the changes of what is assumed and bound
  StrMap answers;
};

// Opens every public function that may fail: a failure returns `failed` from it. Such functions do
// not call each other after it. Then set `context->source` if failures have positions.
#define API_GUARD(context, failed)                                                                 \
  if (setjmp(context_enter(context)->resume))                                                      \
  return context_catch(context), (failed)

Failure *context_enter(scev_context *context);
void context_catch(scev_context *context);

// Fails because of how a public function was called.
#define context_refuse(context, ...)                                                               \
  fail(&(context)->failure, FAILURE_INPUT, NO_POSITION, __VA_ARGS__)
// Sets an error whose message may be of any length, and returns false.
bool context_set_error(scev_context *context, Str message);

// The pool's one symbol with this name and width (0 is unbounded), and its one iteration with this
// name. The name is copied.
Expr context_symbol(scev_context *context, Str name, uint32_t width);
Expr context_iteration(scev_context *context, Str name);
// A leaf that is no other, whatever its name.
Expr context_new_leaf(scev_context *context, ExprKind kind, Str name, uint32_t width);
// Whether `e` is a symbol that no name stands for. It is a test for `expr_find`.
bool context_is_anonymous(void *context, Expr e);
// Sets an error unless some leaf has this name.
bool context_check_name(scev_context *context, Str wanted);

// A pool that lasts for the public call under way. Its leaves are numbered as the context's are.
ExprPool *context_scratch_pool(scev_context *context);
// Formulas in the context's names. With `uses_given`, a `sum` is closed under what is assumed and
// bound. Printed text is in the arena of `pool`.
Expr context_parse(scev_context *context, ExprPool *pool, Str text, bool uses_given);
Str context_print(scev_context *context, ExprPool *pool, Expr e);

// As `sum_anyhow`, under what is assumed and bound.
Expr context_sum(scev_context *context, ExprPool *pool, Expr f, Expr iteration, Expr count);

// All that a context hands out lives as long as it does. So that a client may ask again and again,
// each answer is made once.
typedef struct {
  enum {
    ASK_PARSE,
    ASK_TEXT,
    ASK_DOT,
    ASK_SMT,
    ASK_SUBSTITUTE,
    ASK_SIMPLIFY, // this and the next depend on what is assumed and bound
    ASK_CALCULATE,
  } kind;
  Expr operands[2];
  Str text;
} Question;

// Where the answer is kept, which is NULL at first. Valid until the next question.
const void **context_answer(scev_context *context, Question question);

static inline Str context_leaf_name(const scev_context *context, Expr leaf) {
  return given_leaf_name(&context->given, leaf);
}

static inline const scev_expr *expr_to_public(Expr e) {
  return (const scev_expr *)e;
}

static inline Expr expr_from_public(const scev_expr *expr) {
  return (Expr)expr;
}
