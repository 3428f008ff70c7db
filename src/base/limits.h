// The limits that can make an answer weaker, each with its reason. None can make one wrong.
//
// Each is tested through base/budget.h, which records that it was reached, so that a report can
// name it. docs/limits.md lists them for users.
#pragma once

// Defines the constant `name`. `unit` completes "more than 24 ...".
#define LIMIT(name, value, unit)                                                                   \
  enum { name = (value) };                                                                         \
  static const char name##_UNIT[] = unit

// ---- Allowances of steps ----

// Ordinary loops take a few thousand. This keeps any loop to some hundredths of a second.
LIMIT(MAX_LOOP_STEPS, 1200000, "steps for one loop");

// Each minimum in a summand doubles the pieces of its range.
LIMIT(MAX_SUM_STEPS, 400000, "steps for one sum");

// The search for a cheaper affine expression has no end of its own. It gets steps in proportion to
// its input, up to this many.
LIMIT(MAX_AFFINE_STEPS, 1000000, "steps to simplify an expression");

// Multiplying out can make a short formula of any size. A public call on expressions that takes
// more than this, and some for each node or character that it is given, is refused.
LIMIT(MAX_CALL_STEPS, 3000000, "steps to build");
enum { STEPS_PER_INPUT = 200 };

// ---- Counting a loop ----

// The solver splits a test at each choice in it, which may double the cases.
LIMIT(MAX_SOLVER_CASES, 96, "cases of one exit test");

// Combining exits that may not fire copies each count into the next.
LIMIT(MAX_COUNT_SIZE, 600, "nodes in a count");

// A loop on constants is run, for about a hundredth of a second.
LIMIT(MAX_EVALUATED_STEPS, 1 << 17, "operations to run");

// ---- The normal form ----
//
// It must depend on the operands alone, so these give way to no budget, and are not recorded.

// A product of sums, or a binomial of a sum, that would have more terms is not multiplied out.
enum { MAX_EXPANDED_TERMS = 256 };

// ---- Orders of growth ----
//
// Beyond these an order is coarser, and still an upper bound. They keep it short enough to read.

enum {
  MAX_ORDER_MONOMIALS = 16,       // more are replaced by one that bounds them all
  MAX_ORDER_MINIMUM_LENGTH = 120, // a longer minimum gives way to its better operand
  MAX_ORDER_SPLITS = 32,          // of minima in one comparison, each of which doubles its work
  MAX_ORDER_THRESHOLDS = 3,       // names that are taken once large and once small, likewise
};

// ---- Ranking arguments and costs ----

// A nest of a few paths takes some tens of thousands.
LIMIT(MAX_RANKING_STEPS, 4000000, "steps for one bound");

// A set of transitions is two machine words, and linking them takes a proof for each pair.
LIMIT(MAX_TRANSITIONS, 128, "paths between loop headers");

// Each branch may double the paths. Beyond this many at one block they are joined into one.
LIMIT(MAX_PATHS, 12, "paths to one block");

// Each guess at an invariant takes a proof for each transition, and weighs on all other proofs.
LIMIT(MAX_GUESSES, 40, "guesses at the invariants of one loop");

// An update such as x = x + y, y = x - y gives a new term each time that it is followed back.
LIMIT(MAX_FOLLOWED_TERMS, 10, "terms that one value comes from");

// The size of a value may rest on that of another, and each step tries several ways.
LIMIT(MAX_SIZE_DEPTH, 10, "values whose sizes rest on each other");

// Bounds are multiplied out, and nobody could read a larger one.
LIMIT(MAX_BOUND_SIZE, 400, "operations in one bound");
