// The limits that can make an answer weaker, each with its reason. None can make one wrong.
//
// A LIMIT is tested through base/budget.h, which records that it was reached, so that a report can
// name it. The plain constants say why they are not recorded. docs/limits.md lists them for users.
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

// A thorough proof goes through cases, of which there may be exponentially many.
LIMIT(MAX_PROOF_STEPS, 200000, "steps for one proof");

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

// Each branch may double the paths on which a variable's step is proved.
LIMIT(MAX_BODY_PATHS, 64, "paths through a loop");

// The condition of reaching a block is found anew for each block that needs one.
LIMIT(MAX_PATH_BLOCKS, 1024, "blocks on the way to one block");

// A chain of branches copies each condition into the next.
LIMIT(MAX_CONDITION_SIZE, 320, "nodes in a condition");

// A larger value keeps its name, or each use of it would be simplified anew. Outside loops the
// limit is half of this, and it grows with each loop around the value.
LIMIT(MAX_VALUE_SIZE, 40, "nodes in a value");

// Each level takes a frame of the stack, or a sum over one more loop.
LIMIT(MAX_NESTING_DEPTH, 64, "values or loops within each other");

// ---- What the analysis spells out ----
//
// Beyond these a value stands in a formula by its name, which is exact, so they are not recorded.

enum {
  MAX_EXPANSION_SIZE = 14, // nodes of a variable after its loop, or of a choice where paths join
  MAX_NESTED_TERMS = 24,   // of a variable in the loops inside its own, which multiply them out
  MAX_PRODUCTS = 24,       // in one chain, whose coefficients grow with each
  MAX_MERGE_DEPTH = 4,     // of joins that are followed within joins; each repeats those inside it
};

// ---- How far the analysis looks ----
//
// Each of these searches starts anew from many places, so without an end they would be quadratic or
// worse. Most find nothing however far they go, so they are not recorded.

enum {
  MAX_LOOKBACK = 32,         // values or operations, in a walk back from one of them
  MAX_GUARD_DISTANCE = 32,   // dominators, in a walk up from a block
  MAX_ASSUMED_EXITS = 12,    // that are assumed not to be taken, in the proofs about one exit
  MAX_MEMORY_STEPS = 4096,   // blocks and writes, in a walk back from a load
  MAX_BOUNDING_STEPS = 2048, // operations to run where that can give only a bound
  MAX_SMALL_LOOP = 12,       // blocks within which even an unlikely try costs next to nothing
  MAX_PROMOTION_ROUNDS = 16, // each of which follows one more pointer from slot to slot
  MAX_POINTER_ROUNDS = 2,    // likewise through any other memory, in a whole program
  MAX_COPIED_FIELDS = 16,    // of a slot that a memcpy reads, each of which becomes a variable
  MAX_LANE_VALUES = 64,      // lanes of vectors that flow into one that is made a scalar
  MAX_LANE_MOVES = 256,      // insertions and shuffles, in a walk back from a lane
};

// ---- Sizes of expressions, whose nodes are counted as in a tree ----

// A walk that remembers nothing visits a DAG as a tree, which may be exponentially larger.
LIMIT(MAX_TREE_SIZE, 256, "nodes in an expression");

// Assuming a condition indexes it by each of its atoms, and splitting on a choice copies what holds
// it. A larger condition is only noted as true, and a larger choice is bounded by its range.
LIMIT(MAX_SPLIT_SIZE, 120, "nodes in a condition or a choice");

// Each pair of the operands of a minimum takes a proof, and each pair of digits in a sum a search.
LIMIT(MAX_PAIRED_OPERANDS, 10, "operands to compare in pairs");

// Finding the operands of a recurrence substitutes once for each, and multiplying two is cubic.
LIMIT(MAX_ADDREC_DEGREE, 32, "steps in a recurrence");

// No one reads a longer total, and the next loop out would sum it again.
LIMIT(MAX_SUMMAND_SIZE, 1500, "nodes in a sum over a loop");

// Each term of a formula's `sum` that is added by itself may stay in the result.
LIMIT(MAX_ADDED_TERMS, 10000, "terms to add one by one");

// A sum over a remainder has one piece for each residue.
LIMIT(MAX_SUMMED_RESIDUES, 16, "residues in a sum over a loop");

// A divisor with more bits comes from a wrap, and its total would be one that no one reads.
enum { MAX_DIVISOR_BITS = 24 };

// ---- The normal form ----
//
// It must depend on the operands alone, so these give way to no budget. What lies beyond them is
// still exact, only not multiplied out, so they are not recorded.

enum {
  MAX_EXPANDED_TERMS = 256,   // of a product of sums, or a binomial of a sum
  MAX_EXPANDED_DEGREE = 8,    // of a symbol to a constant power
  MAX_WRITTEN_EXPONENT = 512, // of a power that is made only to restate something: log2(x) >= 512
  MAX_NUMBER_BITS = 1 << 18,  // of a constant power: four times the widest integer type
  MAX_CHEAP_BITS = 1024,      // of the end of a range, and of an exponent and modulus that meet
};

// ---- The breadth of searches ----
//
// These define which incomplete search is made. Most searches are for what is not true, and end at
// one of them, so recording that would say nothing.

enum {
  STEPS_PER_PROOF = 16,       // eliminations in a proof that a client asks for,
  STEPS_PER_RULE = 6,         // in one of the many that simplification tries,
  STEPS_PER_DEEP_PROOF = 256, // and in each round of a thorough proof
  MAX_PROOF_LENGTH = 10,      // relations in one chain, each of which takes a frame of the stack
  MAX_LINEAR_TERMS = 10,      // in what is left to prove, which lives in that frame
  MAX_RELATIONS = 8,          // tried for one atom, the newest first; twice as many if thorough
  MAX_RELATED_TERMS = 3,      // guards compare two or three values; longer sums get ranges alone
  MAX_AFFINE_RESTARTS = 12,   // nested rewritings of a rule's result, which may lead in a circle
};

// ---- Orders of growth ----
//
// Beyond these an order is coarser, and still an upper bound. They keep it short enough to read.

enum {
  MAX_ORDER_MONOMIALS = 16,       // more are replaced by one that bounds them all
  MAX_ORDER_MINIMUM_LENGTH = 120, // a longer minimum gives way to its better operand
  MAX_ORDER_SPLITS = 32,          // of minima in one comparison, each of which doubles its work
  MAX_ORDER_THRESHOLDS = 3,       // names that are taken once large and once small, likewise
};

// ---- Whole programs ----
//
// These keep the work linear in the program. Beyond one, a value is known by a wider range or not
// at all, and a loop that depends on it says where it comes from. So they are not recorded.

enum {
  MAX_CONTEXTS = 24,            // of a function, each an analysis of it; more are joined
  BYTES_FOR_CONTEXTS = 1 << 20, // of text that those may read in all, so a long one has fewer
  GROWTHS_BEFORE_WIDENING = 2,  // of the joined context in a recursion, which must come to an end
  MAX_PROGRAM_ROUNDS = 3,       // each knows the values that the one before saw stored
  MAX_SUMMARY_INPUTS = 128,     // in memory, each of which is loaded at every call
  MAX_INPUT_DEPTH = 4,          // loads that lead to one, or a recursion over a list would not end
  MAX_RELATED_INPUTS = 6,       // whose differences are bounded too, which takes a proof a pair
  MAX_SUMMARY_SIZE = 48,        // nodes in a result, which could double with each level of calls
  MAX_LISTED_WRITES = 128,      // of a function, each of which costs every caller some operations
  MAX_ITERATED_MEMBERS = 8,     // of a recursion whose writes are found by preparing each of them
  MAX_EFFECT_PASSES = 5,        // this often; else it may write anything that a pointer leads to
  MAX_INFORMED_TARGETS = 16,    // of a call through a pointer; each has its inputs loaded there
  MAX_PRIVATE_PAIRS = 1 << 16,  // of a private global and a call in one function, told apart
  MAX_STORED_CELLS = 64,        // places in a variable, which are compared with each one read
  MAX_INITIAL_CELLS = 1024,     // elements of a table that are read for their range
  FEW_FIELDS = 4, // a caller's object with no more elements may well be a structure, not an array
};

// ---- Ranking arguments and costs ----

// A nest of a few paths takes some tens of thousands.
LIMIT(MAX_RANKING_STEPS, 2000000, "steps for one bound");

// The same where no cost or gate was asked for, and every loop that is not counted gets a try.
LIMIT(MAX_QUICK_RANKING_STEPS, 200000, "steps for one bound in a plain report");

// And without debug information, where the input is mostly optimized and few arguments succeed.
LIMIT(MAX_NO_DEBUG_RANKING_STEPS, 24000, "steps for one bound in a plain report");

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

// Each loop of a nest is summed over all those around it.
LIMIT(MAX_SUMMED_DEPTH, 16, "loops around one that is summed");

// Bounds are multiplied out, and nobody could read a larger one.
LIMIT(MAX_BOUND_SIZE, 400, "operations in one bound");

// A recursion has one transition system for each of its functions, and all are read at once.
LIMIT(MAX_GROUP, 8, "functions in one recursion");
LIMIT(MAX_RECURSIVE_CALLS, 32, "calls in one recursion");

// Each caller adds the conditions of its callees to its own, and nobody could check a longer one.
LIMIT(MAX_PROVISO_SIZE, 60, "operations in the condition of a cost");

// A function lists all that its callees leave out or take to be stable, which could be quadratic.
// The list then says that there are more.
enum { MAX_LISTED_NAMES = 64 };

// These define which arguments are tried. As with proofs, most tries fail however many are made, so
// they are not recorded.
enum {
  MAX_SMALL_NEST_LOOPS = 4,     // in a nest that is tried in a plain report, or as a last resort,
  MAX_SMALL_NEST_BLOCKS = 48,   // and its blocks
  MAX_ENTRY_GUARDS = 16,        // branches before a loop that its system starts from
  MAX_NORMS = 10,               // guards of one path that are tried as ranking functions,
  MAX_PAIRED_NORMS = 5,         // and those of them that are also tried in pairs
  MAX_PHASES = 4,               // of a nested ranking function
  MAX_CHAINED_PATHS = 3,        // of a cycle that is also tried two steps at a time
  MAX_GUESS_SIZE = 16,          // nodes of a guess at an invariant,
  MAX_NONLINEAR_GUESS_SIZE = 9, // and of one that is not linear
  MAX_THRESHOLDS = 6,           // constants that a guess is weakened to, before it is dropped
  MAX_SPREADING_ROUNDS = 2,     // each takes the guesses one path further
  MAX_EXACT_TERM_SIZE = 24,     // nodes of a term that is summed exactly, and not just bounded
  MAX_INPUT_LOADS = 6,          // in a chain such as p->a->b that a bound may name
  MAX_LITERAL_BYTES = 512,      // of a constant string whose length is found by reading it
  MAX_LIST_LINKS = 2,           // fields by which lists are measured
};

// ---- Small callees ----
//
// A call beyond these is taken to do all that its attributes allow. A loop that depends on it has
// that call for its reason, or a condition. So they are not recorded.

enum {
  MAX_CALL_DEPTH = 7,        // of the calls that are followed from one
  MAX_CALLEE_LINES = 80,     // of a callee that is read for its effects,
  MAX_SEARCHED_LINES = 4000, // and of one that is only searched for what may throw
  MAX_PLAIN_ACCESSES = 32,   // that are kept of one callee
  MAX_COPIED_OPS = 128,      // on all paths together of a callee that is inlined as one block
  MAX_CLEANUP_DEPTH = 5,     // blocks from one of its branches to a panic or the like
  MAX_INLINING_TRIALS = 3,   // each starts anew, without the slots that could not be promoted
};

// ---- Expanding calls ----
//
// A call that one of these keeps from being inlined stays a call, and a loop that depends on it has
// that call for its reason. So they are not recorded.

enum {
  MAX_INLINED_LINES = 250,     // of a callee's text; the longest step of a Rust iterator has 150
  MAX_INLINED_SIZE = 600,      // operations that its own callees may add to it
  MAX_INLINING_DEPTH = 16,     // of calls, each of which takes frames of the stack
  MAX_INLINED_OPS = 8000,      // operations that are added to one function
  MAX_INLINING_ROUNDS = 8,     // each finds the calls that the inlined ones depend on
  MAX_SIMPLIFYING_ROUNDS = 32, // each takes one layer of wrappers off an iterator
  MAX_THREADED_BLOCK = 48,     // operations in a block that is copied for an edge,
  MAX_THREADED_OPS = 8000,     // and in all such copies, since those may be copied in turn
  MAX_NULL_STEPS = 32,         // back from a pointer, to show that it is not null
  MAX_LIBRARY_FUNCTIONS = 48,  // that a call may come to, if its loops are shown as the caller's
};

// ---- The stacks of a flame graph ----
//
// Their number grows with the paths of the call graph. The steps of a stack beyond these go to the
// deepest frame that is kept, so none is lost, and they are not recorded.

enum { MAX_CALL_STACKS = 256, MAX_CALL_STACK_DEPTH = 32 }; // from one function
