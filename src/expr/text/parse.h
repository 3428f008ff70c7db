// Reads what expr/text/print.h writes, C-like conditions, and LLVM's notation for recurrences.
#pragma once

#include "expr/text/print.h"

enum { MAX_PARSE_NESTING = 200 };
// The iterations of sums are numbered from here. None is left in a result.
enum { FIRST_BOUND_LEAF = 1 << 30 };

// What names mean. A name is spelled like `n`, `s->len`, `a.b[2]`, `%5`, `%"x y"` or `@table`.
// Either function returns NULL for an unknown name, or fails itself with a better message.
typedef struct {
  void *context;
  // Any expression. A machine integer is lifted as `*reading` says, or else as signed, except
  // inside `unsigned(...)` and `signed(...)`; one of a single bit is a condition.
  Expr (*value)(void *context, Str name, size_t position, Reading *reading);
  // The iteration of the loop in `{a,+,b}<name>`; `name` is empty if there is none. May be NULL.
  Expr (*loop)(void *context, Str name, size_t position);
  // The sum of `f` as `iteration` runs from 0 to `count` - 1, which is not negative; NULL if it has
  // no closed form. May be NULL.
  Expr (*sum)(void *context, Expr f, Expr iteration, Expr count);
} ParseScope;

// An unbounded integer or a condition. Fails with FAILURE_INPUT and a position in `text`.
Expr expr_parse(ExprPool *pool, Str text, const ParseScope *scope);
