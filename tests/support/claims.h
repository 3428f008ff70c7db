// Holds every claim of the loop analysis against runs of the function in the interpreter.
#pragma once

#include "scev/analysis.h"
#include "support/support.h"

typedef struct {
  const char *text;
  const char *title; // what a failure prints; the text, unless it is set to something shorter
  Function *function;
  Cfg *cfg;
  Analysis *analysis;
  bool is_about_memory; // if set, runs are short, memory holds small numbers, and each is compared
} Analyzed;

// Reads, prepares and analyzes the last function that the LLVM `text` defines.
Analyzed analyze_llvm(Arena *arena, const char *text);
// Over the names of values without their `%`. The iteration of a loop at depth d is kd.
const char *analyzed_formula(const Analyzed *analyzed, Expr e);

typedef struct {
  uint64_t ended, endless; // these were checked
  uint64_t undefined, out_of_fuel;
  uint64_t counted, uncounted; // ended runs of the last loop that a count applied to, or none
  const char *fault;           // the first wrong claim with its arguments, or NULL
} Tally;

// Runs the function on every tuple of arguments, or on a sample if there are more than `most_runs`.
// An integer of more than 16 bits takes the values from -4 to 11, and such a pointer one of two
// neighbouring addresses, or one of its own if it is noalias.
//
// Memory holds noise. A function without a body returns noise, which in every other run changes
// from call to call unless the function only reads; @exit_if ends the run unless its argument is 0.
// @put(p, x) stores a byte, and @poke(x) stores one where @keep(p) last pointed. A run is endless
// once the variables of a loop, all that it has read, and memory repeat.
//
// Some runs are repeated on the function as written. If that returns, the prepared one must have
// gone the same way, and have given the same numbers to @see.
Tally try_claims(const Analyzed *analyzed, uint64_t most_runs);
// The same, and a fault fails the test.
Tally check_claims(const Analyzed *analyzed, uint64_t most_runs);
