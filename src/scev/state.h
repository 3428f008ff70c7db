// The inside of an `Analysis`, and its leaves.
//
// Leaves are numbered in the order of their definition, and a loop's iteration just before all
// that the loop defines. So at a point inside a loop, one comparison tells whether an expression
// is invariant, and another whether it is a function of the iteration alone.
#pragma once

#include "base/invariant.h"
#include "base/limits.h"
#include "memory/memory.h"
#include "scev/analysis.h"
#include "scev/kind.h"

// What is known of a value that expressions refer to by name. Arrays of two are indexed by
// Signedness, here and below.
typedef struct {
  const Value *value;
  Expr leaf, lifted[2];
  Expr form[2]; // an equal expression: a recurrence, or a selection among incoming values
  bool is_settled;
  bool is_piecewise; // its form treats some iterations apart, and stands for it only in exit tests
  bool is_named_after_loop; // its form is too costly to stand for it once the loop is left,
  bool is_named_elsewhere;  // or even in the loops inside
  Interval range[2];
  Int divisor;

  // Of a parameter of a loop's header.
  const RecurrenceKind *kind;
  Expr start[2], next[2];
  Expr refused[2]; // the next values of which no kind could make anything
} SymbolState;

// A value in terms of its operands. Parameters of blocks, loads and calls are symbols here.
typedef struct {
  Expr bits;         // congruent to the value modulo 2^width
  Expr view[2];      // made from `bits` when first needed, unless flags give it
  bool may_leave[2]; // only the absence of poison keeps this view within its type
  bool is_symbol;
  bool is_abbreviated; // it is a symbol only because it is too large
  bool is_bound;       // to a constant, by the client
  uint8_t products;    // multiplications and divisions on its longest chain
  Expr truth;     // of a comparison or the like, whose `bits` are made from it when first needed
  Expr condition; // of an i1, with merges seen through
  SymbolState *symbol; // made when first needed
} ValueState;

// A load or a store into a global or a slot of known size.
typedef struct {
  const Op *op, *object;
  uint64_t object_bytes;
} SizedAccess;

// A number of backedges or trips. Its reads in the loop are replaced by their values on entry.
typedef struct {
  Expr count, condition; // the first is NULL if nothing is known
  ValueVec stable;       // the reads of which that is only assumed
  uint32_t assumes;
} Count;

// One reason to leave a loop. A branch on `a || b` has two.
typedef struct {
  const Block *block;
  Expr leaves;     // when it is taken; NULL if no value decides that
  Expr modelled;   // the same with all reads hoisted that may be stable
  ValueVec stable; // those that `modelled` rests on
  bool is_skipped; // it is not made in every iteration, and when it is made is unknown
  bool is_solved;
  Solution solution;
  Expr bound; // the first iteration in which it holds, if that needs no assumption
} ExitTest;

// These rest on nothing, so the loops inside may use them.
typedef struct {
  Expr backedges, trips; // at most; NULL if only a constant is known
  Int formula_max;       // of `backedges`, once one is taken
  Int max, constant_trips;
  Expr least; // backedges at least, or NULL
} Bounds;

struct LoopState {
  const Loop *loop;
  Expr iteration;
  Int max_iteration;               // that any run gets to before something undefined happens
  Vec(SizedAccess) sized_accesses; // that every iteration makes
  ValueVec admitted;               // calls with effects that may be taken for stable
  Vec(ExitTest) tests;
  ExprVec defined; // holds in an iteration that takes a backedge, since branches see no poison
  uint32_t always_defined; // this many of those hold in every iteration
  Bounds bounds;
  Count backedges;
  bool is_certain;         // the condition of `backedges` holds unless a call leaves the loop
  uint32_t ends_by;        // the assumptions by which that is so for a compiler; or 0
  Expr last_iteration;     // what `iteration` is once the loop has been left, or NULL
  bool has_named_variable; // one that `is_named_after_loop`
  bool hides_a_variable;   // one that `is_named_elsewhere`
  bool lacks_count;        // some exit is already known not to be solvable
  bool is_counted, waits_for_inner_loop;
  uint32_t first_trip_exit; // the order of the first block whose exit ends a trip; 0 until known
  Map trip_exits;           // all such blocks, by id
  LoopAnswer answer;
  ExitVec exits; // made when first asked for
};

typedef struct {
  ExprVec invariants; // conditions that hold from the start of the block
  bool has_assumptions;
  uint32_t last_leaf; // the highest number that is given out by its end
  uint32_t visit;
} BlockState;

typedef struct {
  const Block *block;
  uint32_t mark; // of the facts, once the edge into it is learned
} PathStep;

struct Analysis {
  const Function *function;
  const Cfg *cfg;
  Arena *arena;
  ExprPool *pool;
  Memory *memory;

  uint32_t *numbers;    // by value id
  const void **origins; // by leaf number: a SymbolState, or a LoopState
  uint32_t leaf_count, blockless_count;
  ValueState **values; // by value id, made when first needed
  uint8_t *relevance;  // by value id: see relevance.h
  LoopState *loops;    // by loop index
  BlockState *blocks;  // by order
  Vec(const Value *) pending;
  uint32_t last_visit;
  bool tracks_everything, is_frozen; // for queries: see analysis.c

  ExprVec assumptions;
  Facts *plain_facts; // what holds everywhere
  Facts *facts;       // what holds at the current point
  Vec(PathStep) path; // from the entry to that point, down the dominator tree
  BlockVec descent;
  const Loop *scope;                     // the innermost loop around the point
  uint32_t merge_depth, condition_depth; // of calls under way
};

// The context of a walk over an expression of one loop.
typedef struct {
  Analysis *analysis;
  LoopState *state;
} LoopContext;

// Numbers the leaves, and starts both sets of facts.
void leaves_start(Analysis *a);
SymbolState *symbol_state_new(Analysis *a, const Value *value);
// The value that `e` is the lifted symbol of; NULL if it is none.
const Value *lifted_value(const Analysis *a, Expr e);
// To be called when the loop's iteration and variables come to expand differently.
void refresh_loop(Analysis *a, const Loop *loop);
// Whether a leaf, or every leaf of `e`, is defined whenever control enters `block`.
bool leaf_is_available(const Analysis *a, Expr leaf, const Block *block);
bool is_available(Analysis *a, Expr e, const Block *block);

static inline ValueState *value_state(Analysis *a, const Value *value) {
  if (!a->values[value->id])
    a->values[value->id] = arena_new(a->arena, ValueState);
  return a->values[value->id];
}

static inline SymbolState *symbol_state_if_made(const Analysis *a, const Value *value) {
  return a->values[value->id] ? a->values[value->id]->symbol : NULL;
}

static inline SymbolState *symbol_state(Analysis *a, const Value *value) {
  SymbolState *state = symbol_state_if_made(a, value);
  return state ? state : symbol_state_new(a, value);
}

static inline bool is_bound(const Analysis *a, const Value *value) {
  return a->values[value->id] && a->values[value->id]->is_bound;
}

static inline Expr lifted_symbol(Analysis *a, const Value *value, Signedness signedness) {
  SymbolState *state = symbol_state(a, value);
  if (!state->lifted[signedness])
    state->lifted[signedness] = expr_lift(a->pool, state->leaf, signedness);
  return state->lifted[signedness];
}

static inline LoopState *loop_state(const Analysis *a, const Loop *loop) {
  return &a->loops[loop->index];
}

static inline BlockState *block_state(const Analysis *a, const Block *block) {
  return &a->blocks[cfg_info(a->cfg, block)->order];
}

static inline Loop *loop_of(const Analysis *a, const Block *block) {
  return cfg_info(a->cfg, block)->loop;
}

static inline bool is_header(const Analysis *a, const Block *block) {
  return loop_of(a, block) && loop_of(a, block)->header == block;
}

static inline Budget *budget_of(const Analysis *a) {
  return &a->pool->budget;
}

static inline bool is_over_budget(const Analysis *a) {
  return budget_is_spent(budget_of(a));
}
