// A pattern is a named rewrite of one operation that runs one way, towards simpler code.
#pragma once

#include "ir/build.h"

typedef struct {
  const char *name;
  // Either changes nothing, builds nothing and returns false, or rewrites and returns true. The
  // insertion point is ahead of `op`. Constants may be built anywhere: the driver merges and hoists
  // them. It also removes what is left unused, and looks again at all that `b` has touched.
  bool (*rewrite)(Builder *b, Op *op);
  const OpCode *codes; // it is tried on these, one or more and then OP_OTHER; or if that is NULL,
  uint32_t traits;     // on every operation that has all of these
} Pattern;

// Entries of a table, which ends in `{0}`. Earlier patterns are tried first.
#define PATTERN(function, ...)                                                                     \
  {                                                                                                \
    .name = #function, .rewrite = function, .codes = (const OpCode[]) {                            \
      __VA_ARGS__, OP_OTHER                                                                        \
    }                                                                                              \
  }
#define PATTERN_FOR(function, wanted)                                                              \
  { .name = #function, .rewrite = function, .traits = (wanted) }

// Every table, and then NULL.
extern const Pattern *const pattern_tables[];
