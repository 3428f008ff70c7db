// The inside of `Facts`, shared by the files that record facts, bound, prove and simplify.
#pragma once

#include "affine/facts.h"
#include "apint/bits.h"
#include "apint/range.h"

// All that is assumed of one node. A newer record of the node repeats and hides the older one.
typedef struct {
  Expr subject;
  uint32_t hidden;     // the record that this one hides; records count from 1
  uint32_t link_count; // of the facts before this record was made
  uint64_t hash;       // of what it adds
  Interval range;      // [1, 1] for a condition that holds
  Int divisor;
  uint64_t excluding; // the leaves of all `x != 0` that are assumed so far, of whatever subject
  bool narrows;       // it may change ranges
  bool is_related;    // some relation mentions it, as a term or within one
  bool has_residues;  // for the key of a wrap: where its value lies modulo the modulus
  WrappedRange residues;
  Expr relation;           // the newest sum known to be >= 0 that has the subject as a term
  uint32_t older_relation; // the record that has the one before
} Known;

// For each bit of a node's `leaves`, the sum of the hashes of the records that are filed under it.
//
// The same facts are assumed and released over and over, and most have nothing to do with a given
// node. So a result is kept with the fingerprint of the leaves that it rests on, and is valid
// whenever they have that one again. Different facts share a fingerprint once in 2^64 times.
typedef uint64_t Fingerprints[64];

static inline uint64_t fingerprint(const Fingerprints prints, uint64_t leaves) {
  uint64_t sum = 1;
  for (; leaves; leaves &= leaves - 1)
    sum += prints[__builtin_ctzll(leaves)];
  return sum;
}

typedef struct {
  uint32_t known;
  uint64_t range_print;
  Interval range;
  uint64_t simple_print, consulted;
  Expr simple;
  Expr partner; // made once: a quotient's remainder, a wrap's key
} NodeNotes;

struct Facts {
  ExprPool *pool;
  Arena *arena;
  LeafOracle oracle;
  Vec(Known) stack;
  Vec(NodeNotes *) pages; // by node id; each is made when first needed
  Vec(uint64_t) links;    // the leaves of each relation
  // A record is filed under the last leaf of its subject. Relations have no say in ranges.
  Fingerprints of_ranges, of_all;
  uint64_t consulted; // the leaves that the simplification under way has looked at
  uint64_t refreshes;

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

Interval facts_find_range(Facts *facts, Expr e);

// The range of a node that is no constant. Valid until the facts change.
static inline const Interval *range_of(Facts *facts, Expr e) {
  NodeNotes *notes = facts_notes(facts, e);
  uint64_t print = fingerprint(facts->of_ranges, e->leaves);
  if (notes->range_print != print) {
    notes->range = facts_find_range(facts, e);
    notes->range_print = print;
  }
  return &notes->range;
}

// Wraps of x, x + 1 and so on by one modulus share their knowledge. This is the node that holds it,
// if there is one.
Expr wrap_key(Facts *facts, Expr e, const Wrap *wrap);

// What is wrapped, with each symbol under the lift that has the narrower range, if one has.
Expr wrap_inner_lifted(Facts *facts, const Wrap *wrap, Signedness preferred);

// The other lift of a lifted symbol.
static inline Expr facts_twin(Facts *facts, Expr lifted) {
  return expr_lift(facts->pool, lifted->args[0], lifted->kind == EXPR_ZEXT ? SIGNED : UNSIGNED);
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
