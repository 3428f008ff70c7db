// The inside of `Facts`, shared by the files that record facts, bound, prove and simplify.
#pragma once

#include "apint/bits.h"
#include "apint/range.h"
#include "base/invariant.h"
#include "base/limits.h"
#include "facts/facts.h"

// A summary of the records up to some height of the stack.
typedef struct {
  uint32_t number;     // of the newest record: see FactsVersion
  uint32_t link_count; // of relations
  uint64_t related;    // the leaves of those
  uint64_t excluding;  // the leaves of all `x != 0`
  uint64_t wrapped;    // and of all remainders whose residues are restricted
} Totals;

// All that is assumed of one node. A newer record of the node repeats and hides the older one.
typedef struct {
  Expr subject;
  uint32_t hidden;         // the record that this one hides; records count from 1
  uint32_t older_relation; // the record that has the one before
  Expr relation;           // the newest sum known to be >= 0 that has the subject as a term
  Interval range;          // [1, 1] for a condition that holds
  Int divisor;
  bool has_residues; // for the key of a wrap: where its value lies modulo the modulus
  WrappedRange residues;

  // To restore when it is released.
  Totals below;
  uint32_t newest; // of the version of its leaf
} Known;

// Most facts have nothing to do with a given node. So a result is cached with the version of the
// leaves that it rests on, and is valid whenever they have that version again.
//
// Records are numbered as they are made, and one is never changed while it is on the stack, nor are
// those below it. So the number of the newest record about some leaves identifies all the others.
typedef struct {
  uint32_t newest;    // the number of a record
  uint32_t refreshes; // of the oracle
} FactsVersion;

// What one set of facts remembers of a node.
typedef struct NodeNotes {
  const Facts *owner;
  struct NodeNotes *others; // those of other facts; the last to be used come first
  uint32_t known;
  uint64_t range_checked; // when the version was last compared
  uint64_t range_version;
  Interval range;
  uint64_t simple_version, consulted;
  Expr simple;
  Expr partner; // made once: a quotient's remainder, a wrap's key
} NodeNotes;

struct Facts {
  ExprPool *pool;
  Arena *arena;
  LeafOracle oracle;
  Vec(Known) stack;
  Totals top;
  Vec(uint64_t) links;         // the leaves of each relation
  FactsVersion versions[64];   // a record is filed under the last leaf of its subject
  uint64_t time;               // counts the changes that may alter a range
  uint32_t records, refreshes; // made so far
  Expr assuming;               // the condition that is being recorded
  uint64_t consulted;          // the leaves that the simplification under way has looked at

  uint32_t contradiction; // the height of the stack once one was found, or 0
  uint32_t nesting;       // of simplifications under way
  uint32_t steps_left;    // in the proof under way
  uint32_t proofs;        // under way
  bool is_passing_on;     // a bound, through a relation

  // See thorough.c.
  bool is_thorough;     // the simplification under way
  uint32_t deep_length; // the longest chain of relations to try; 0 in an ordinary proof
  bool was_cut;         // a longer one might have helped
};

// What a record, a simplification or a step of a proof costs, in steps of the budget.
enum { INFERENCE_COST = 32 };

static inline Budget *budget_of(const Facts *facts) {
  return &facts->pool->budget;
}

static inline void charge_inference(Facts *facts) {
  budget_spend(budget_of(facts), INFERENCE_COST);
}

// A checked build takes any change for one that matters.
static inline uint64_t version_of(const Facts *facts, uint64_t leaves) {
  if (IS_CHECKED_BUILD)
    return (uint64_t)(facts->refreshes + 1) << 32 | facts->top.number;
  uint32_t newest = 0, refreshes = 1;
  for (; leaves; leaves &= leaves - 1) {
    FactsVersion one = facts->versions[__builtin_ctzll(leaves)];
    newest = one.newest > newest ? one.newest : newest;
    refreshes += one.refreshes;
  }
  return (uint64_t)refreshes << 32 | newest;
}

NodeNotes *facts_find_notes(Facts *facts, Expr e);

static inline NodeNotes *facts_notes(Facts *facts, Expr e) {
  return e->notes && e->notes->owner == facts ? e->notes : facts_find_notes(facts, e);
}

// NULL if nothing is assumed. Valid until the next assumption.
static inline const Known *facts_known(Facts *facts, Expr e) {
  uint32_t record = e->notes ? facts_notes(facts, e)->known : 0;
  return record ? &facts->stack.at[record - 1] : NULL;
}

void facts_update_range(Facts *facts, Expr e, NodeNotes *notes);

// Valid until the facts change.
static inline const Interval *range_of(Facts *facts, Expr e) {
  NodeNotes *notes = facts_notes(facts, e);
  if (IS_CHECKED_BUILD || notes->range_checked != facts->time)
    facts_update_range(facts, e, notes);
  return &notes->range;
}

// Wraps of x, x + 1 and so on by one modulus share their knowledge. This is the node that holds it,
// if there is one.
Expr wrap_key(Facts *facts, Expr e, const Wrap *wrap);

// What is wrapped, with each symbol under the lift that has the narrower range, if one has.
Expr wrap_inner_lifted(Facts *facts, const Wrap *wrap, Signedness preferred);

// The other lift of a lifted symbol.
static inline Expr facts_twin(Facts *facts, Expr lifted) {
  return lifted->mirror ? lifted->mirror : expr_lift(facts->pool, lifted->args[0], SIGNED);
}

// Whether just this condition was assumed.
bool facts_are_assumed(Facts *facts, Expr condition);
// A divisor of a sum without its constant term.
Int facts_divisor_of_terms(Facts *facts, Expr e);

// Whether the two lifts of the symbol are known to be equal.
bool facts_lifts_agree(Facts *facts, Expr lifted);
// A sum with such lifts as one term.
Expr facts_merge_lifts(Facts *facts, Expr e);
// The range of a node of a kind from FLOORDIV to BITXOR, given those of its operands.
Interval function_range(Facts *facts, Expr e, Interval x, Interval y);
KnownBits facts_bits(Facts *facts, Expr e);
// What decides one of the innermost minima, maxima or selections in `e`; NULL if it has none.
Expr facts_choice_test(Facts *facts, Expr e);
// Assumes what follows from the assumed e >= 0 by eliminating its last atom, in each way.
void facts_assume_resolvents(Facts *facts, Expr e);
