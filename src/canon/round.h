// What the parts of one round of canon/analyzed.h share.
//
// The analysis says what a value is unless it is poison. So v may be computed anew only from its
// sources: values s such that "s is poison" implies "v is poison, or the program is undefined".
// LLVM calls this relation impliesPoison.
#pragma once

#include "lower/expand.h"
#include "scev/structured.h"

typedef struct {
  Builder *b;
  Arena *scratch;
  Structured *s;
} Round;

// An integer or index that arith can compute with, unlike an si32 or a ui32.
bool value_is_signless(const Value *value);
bool op_is_scalar_arithmetic(const Op *op);

// Sources in the order in which they were found, up to a fixed number.
enum { MAX_SOURCES = 32 };

typedef struct {
  Value *values[MAX_SOURCES];
  bool is_divisor[MAX_SOURCES]; // no poison, and safe to divide by
  uint32_t count;
} Sources;

// Adds `value` and its own sources.
void sources_add(Sources *sources, Value *value, bool is_divisor);
bool sources_hold(const Sources *sources, const Value *value);
// Those that are in scope ahead of `at`, with their meanings there.
AvailableVec available_sources(Round *r, const Sources *sources, const Op *at);

// An integer as `at` sees it, or an i1 as a condition; NULL if nothing can be said.
Expr round_meaning(Round *r, const Value *value, const Op *at);

// A constant costs nothing, and a division a little more than any other operation.
enum { OP_COST = 4 };
uint32_t op_cost(const Op *op);
// Of the operations that have been built since the mark.
uint32_t expansion_cost(const Builder *b, const Op *mark);

// To remove a loop that may have more trips than this, the code may grow by so many operations.
enum { LONG_LOOP_TRIPS = 64, LONG_LOOP_ALLOWANCE = 12 };
// The cost of a loop that does nothing but give its results, and surely ends; 0 for any other.
uint32_t removable_cost(const Op *loop);

// Whether the loop is removable, and no iteration reads what an earlier one yielded.
bool needs_only_last_iteration(const Op *loop);
// Whether the first region of an scf.while only compares.
bool while_may_be_counted(const Op *loop);

// The scalar condition that `op` branches or selects on, or NULL.
const Value *op_condition(const Op *op);

// Each of these returns whether it changed anything.

// Adds to `open`, in the order of the text, the operations that are worth the analysis.
bool fold_by_ranges(Round *r, Op *func, OpVec *open);
// The outermost dimension of an scf.for, scf.parallel or fir.do_loop has one trip or none. Gives it
// constant bounds, from which the patterns see that.
bool make_bounds_constant(Builder *b, Op *loop, bool runs);
bool simplify_short_loop(Round *r, Op *loop);
bool replace_by_exit_values(Round *r, Op *loop);
bool keep_last_iteration(Round *r, Op *loop);
bool uplift_while(Round *r, Op *loop);
