// The values that a bound may be stated in: those on entry to a scope, which is a loop or a whole
// function. Besides the values of the IR, they are what memory holds then, and measures of it.
#pragma once

#include "expr/text/print.h"
#include "scev/analysis.h"

// What a bound may rest on. Each allows more than the one before.
typedef enum {
  LICENCE_VALUES,      // values, and reads that are proved not to change
  LICENCE_MEASURES,    // also that strings and lists end
  LICENCE_ASSUMPTIONS, // also conditions on entry, and reads that nothing plainly changes
} Licence;

typedef enum {
  DATUM_READ,   // what `value`, a load, would give on entry
  DATUM_STRLEN, // the bytes from `value` to the first zero, on entry
  DATUM_LENGTH, // the nodes from `value` to a null link, by the links on entry
} DatumKind;

// A symbol that stands for no value of the IR.
typedef struct {
  DatumKind kind;
  const Value *value;
  // Modulo the size of the address space:
  Expr
      address; // what is read or measured, over inputs; for a length that is no input, over `value`
  int64_t link; // of a length: the offset of the link in a node
  Expr symbol;
  bool is_changed; // of a string: the scope plainly leaves it with another length
  LeafName member; // of a read: what a callee calls it, as the `n` of `s->n`; or empty
} Datum;

typedef struct {
  Analysis *analysis;
  const Function *function;
  const Cfg *cfg;
  const Loop *scope; // NULL for the function
  Licence licence;   // may be changed at any time

  Vec(Datum *) data;
  ExprVec stable;   // the symbols of the data that were taken not to change
  Expr condition;   // on entry, and taken to hold
  bool was_refused; // something was asked for that only a wider licence allows

  // An upper bound of `term`, a lift of the result of the call or its negation, over the values at
  // the call; or NULL. The function may be NULL too.
  Expr (*most_result)(void *results, const Op *call, Term term);
  void *results;

  // Made when first needed.
  struct Changes *changes;
  Vec(int64_t) links;
  bool has_links, assumes_links, changes_links;
  uint32_t depth;
} Basis;

Basis *basis_new(Analysis *analysis, const Function *function, const Cfg *cfg, const Loop *scope);

// Whether the licence is at least this one. A refusal is noted.
bool basis_allows(Basis *basis, Licence needed);

// NULL for a leaf of the analysis.
const Datum *basis_datum(const Basis *basis, Expr leaf);
// The lifted pointer that the address of a datum is `*offset` bytes from; or NULL.
Expr datum_base(const Basis *basis, const Datum *datum, int64_t *offset);
// The value that a symbol stands for or measures; NULL for an iteration.
const Value *basis_value(const Basis *basis, Expr leaf);
// The block that gives a leaf its value; NULL if it has one before any.
const Block *basis_home(const Basis *basis, Expr leaf);
// Whether the leaf, or every leaf of `e`, has one value throughout a run of `loop`. That is a loop
// of the scope, or NULL for the function.
bool leaf_is_fixed(const Basis *basis, Expr leaf, const Loop *loop);
bool is_fixed_in(const Basis *basis, Expr e, const Loop *loop);

// `e` with a datum for each load or call that gives one.
Expr basis_resolve(Basis *basis, Expr e);
// A value of the IR, as it is written and resolved.
Expr basis_plain(Basis *basis, const Value *value, Signedness signedness);

// `e` with the result of one call in it replaced by a bound, so that it is no less; or NULL.
Expr basis_without_result(Basis *basis, Expr e);

// What the edge gives `atom`: a parameter of its target, the length of one, or its iteration.
Expr basis_incoming(Basis *basis, const Edge *edge, Expr atom);

// For measures.c. The lifted symbol of a datum, which is made if it is new.
Expr basis_add(Basis *basis, Datum datum);
// Whether the licence lets `reader` be taken to see memory as it was on entry.
bool basis_sees_entry(Basis *basis, const Op *reader, const Value *address, bool *is_assumed);
void basis_assume_stable(Basis *basis, Expr lifted);

// Facts that know nothing of the program, so that what they simplify holds for any input.
static inline Facts *bare_facts(ExprPool *pool) {
  return facts_new(pool, (LeafOracle){0});
}
