// A pattern is a named rewrite of one operation that runs one way, towards simpler code.
#pragma once

#include "ir/build.h"

typedef struct {
  const char *name;
  // Either changes nothing, builds nothing and returns false, or rewrites and returns true. The
  // insertion point is ahead of `op`. Constants may be built anywhere: the driver merges and hoists
  // them. It also removes what is left unused, and looks again at all that `b` has touched.
  bool (*rewrite)(Builder *b, Op *op);
  const OpCode *codes; // those that it is tried on, ended by OP_OTHER; or NULL, and then
  OpCode first, last;  // these two and all between them in ops.def
} Pattern;

// Entries of a table, which ends in `{0}`. Earlier patterns are tried first.
#define PATTERN(function, ...)                                                                     \
  {                                                                                                \
    .name = #function, .rewrite = function, .codes = (const OpCode[]) {                            \
      __VA_ARGS__, OP_OTHER                                                                        \
    }                                                                                              \
  }
#define PATTERN_RANGE(function, from, to)                                                          \
  { .name = #function, .rewrite = function, .first = from, .last = to }

// Every table, and then NULL.
extern const Pattern *const pattern_tables[];
