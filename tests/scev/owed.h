// Tables of loops, each with the answer that it is owed. Every claim is also checked by running.
#pragma once

#include "support/claims.h"

#define FLAGS "[_ nsw nuw]"
#define COMPARISONS "[== != <s <=s >s >=s <u <=u >u >=u]"

typedef enum {
  EXACT,
  COMPLETE,    // exact, or under a condition that every run which ends meets
  CONDITIONAL, // a count that applies to some of the runs that end, at least
  STABLE,      // no exact count, but one if some reads do not change
  BOUNDED,     // at least an upper bound
  UNCOUNTED,   // there is no right count, so none may be given
  ENDLESS,
  NOT_REACHED,
} Strength;

typedef struct {
  // In the notation of support/loop_notation.h. It stands for one function for each way to choose
  // from its lists, such as `[<s <u]`, `[_ nsw]`, in which `_` is nothing, or `[-3..3]`.
  const char *source;
  // The rest is of the last loop.
  Strength is;
  const char *trips;      // as "n + 1 if n != 15, else endless", or "from 1 to n"
  const char *total;      // its trips in the whole nest; "" if any formula will do
  const char *kind;       // of recurrence, which one of its variables follows
  int64_t most_trips;     // unless it is 0, the constant bound must be this or better
  int64_t most_backedges; // likewise, but the bound may rest on an overflow or on progress
  int64_t trip_multiple;  // unless it is 0
} Owed;

// Runs each function on at most `most_runs` tuples of arguments, times SCEV_TEST_EFFORT.
void expect_each_owed(const Owed *rows, size_t count, uint32_t width, uint64_t most_runs);
#define expect_owed(width, most_runs, ...)                                                         \
  do {                                                                                             \
    const Owed rows[] = {__VA_ARGS__};                                                             \
    expect_each_owed(rows, countof(rows), width, most_runs);                                       \
  } while (0)

Analyzed analyze_notation(Arena *arena, const char *source, uint32_t width);
