// The inside of `Facts`, shared by the files that record facts, bound, prove and simplify.
#pragma once

#include "affine/facts.h"
#include "apint/bits.h"
#include "apint/range.h"

// All that is assumed of one node. A newer record of the node repeats and hides the older one.
typedef struct {
  Expr subject;
  uint32_t hidden;            // the record that this one hides; records count from 1
  uint32_t epoch, link_count; // of the facts before this record was made
  Interval range;             // [1, 1] for a condition that holds
  Int divisor;
  uint64_t excluding; // the leaves of all `x != 0` that are assumed so far, of whatever subject
  bool narrows;       // this record may change ranges
  bool is_related;    // some relation mentions it, as a term or within one
  bool has_residues;  // for the key of a wrap: where its value lies modulo the modulus
  WrappedRange residues;
  Expr relation;           // the newest sum known to be >= 0 that has the subject as a term
  uint32_t older_relation; // the record that has the one before
} Known;

// Results are kept with the time, or the state of the stack, in which they were found.
typedef struct {
  uint32_t known;
  uint32_t range_time, simple_epoch;

  Expr simple;
  Expr partner; // made once: a lift's twin, a quotient's remainder, a wrap's key
  Interval range;
} NodeNotes;

struct Facts {
  ExprPool *pool;
  Arena *arena;
  LeafOracle oracle;
  Vec(Known) stack;
  Vec(NodeNotes *) pages; // by node id; each is made when first needed
  Vec(uint64_t) links;    // the leaves of each relation
  uint32_t epoch, last_epoch, oldest_valid_epoch;
  uint32_t time, changed[64]; // when the ranges of nodes with each leaf last changed

  uint32_t contradiction; // the height of the stack once one was found, or 0
  uint32_t nesting;       // of simplifications under way
  uint32_t steps_left;    // in the proof under way
  uint32_t proofs;        // under way
  uint64_t work;
};

enum { NOTES_PER_PAGE = 16 };

NodeNotes *facts_new_notes(Facts *facts, Expr e);

static inline NodeNotes *facts_notes(Facts *facts, Expr e) {
  uint32_t page = e->id / NOTES_PER_PAGE;
  return page < facts->pages.count && facts->pages.at[page]
             ? &facts->pages.at[page][e->id % NOTES_PER_PAGE]
             : facts_new_notes(facts, e);
}

// NULL if nothing is assumed. Valid until the next assumption.
static inline const Known *facts_known(Facts *facts, Expr e) {
  uint32_t record = facts_notes(facts, e)->known;
  return record ? &facts->stack.at[record - 1] : NULL;
}

// Wraps of x, x + 1 and so on by one modulus share their knowledge. This is the node that holds it,
// if there is one.
Expr wrap_key(Facts *facts, Expr e, const Wrap *wrap);

// What is wrapped, with each symbol under the lift that has the narrower range, if one has.
Expr wrap_inner_lifted(Facts *facts, const Wrap *wrap, Signedness preferred);

// The other lift of a lifted symbol.
static inline Expr facts_twin(Facts *facts, Expr lifted) {
  Expr twin = facts_notes(facts, lifted)->partner;
  if (!twin) {
    twin = expr_lift(facts->pool, lifted->args[0], lifted->kind == EXPR_ZEXT ? SIGNED : UNSIGNED);
    facts_notes(facts, lifted)->partner = twin;
  }
  return twin;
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
