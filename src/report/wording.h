// Formulas in the names that people know.
#pragma once

#include "cost/basis.h"
#include "report/names.h"

// The names in one sentence about a loop, where no two things have the same one. A value that has
// no name there gets a mark, as in `n'`, which the legend explains.
// `(Wording){.subject = s, .analysis = a}` is ready.
typedef struct {
  Subject *subject;
  Analysis *analysis;
  const Loop *scope;  // the loop on whose entry the formulas are meant; NULL for the function
  const Basis *basis; // of formulas that come from cost/, whose data it names; or NULL
  bool marks_as_ir;   // a mark is the value's name in the IR, for a listing that shows those
  Map names;          // by the id of a value, or the number of any other leaf
  StrMap taken;
  Vec(struct Name *) marks, legend; // all of them, and those shown with made-up iterations
} Wording;

// What follows the last `->`; or empty.
LeafName member_in(LeafName name);
// A LeafNamer whose context is a Wording. Its names are fit for a terminal.
LeafName wording_name(void *context, Expr leaf);
// `e`, which may be NULL, with `v.size()` for the distance of a container's two pointers. The
// functions below do this themselves.
Expr wording_in_sizes(Wording *wording, Expr e);
// An iteration is shown by a counter of its loop where that is possible.
void wording_formula(Wording *wording, Text *out, Expr e);
void wording_with_iterations(Wording *wording, Text *out, Expr e);
// A formula and its unit, as in `n - 1 trips (0 if n < 1)`; and a formula that words will follow.
void wording_amount(Wording *wording, Text *out, Expr count, const char *unit);
void wording_operand(Wording *wording, Text *out, Expr e);
// What the basis has assumed, as in ` if n >= 0 and strlen(s) does not change`.
void wording_assumptions(Wording *wording, Text *out);
// As in `O(n^2)`.
void wording_growth(Wording *wording, Text *out, Expr e);
// As in `{0,+,4}<%loop>`, with no such change.
void wording_recurrence(Wording *wording, Text *out, Expr e);
// `a`, `a and b`, `a, b and c`: reads in the loop, and values before it as --set takes them.
void wording_reads(Wording *wording, Text *out, const ValueVec *reads);
void wording_inputs(Wording *wording, Text *out, const ValueVec *inputs);
// What the marks and the made-up names so far stand for, as in `n' = s->n at line 12` and
// `k1 = 0, 1, ... in the loop at line 3`: one line for each, or all as `, where ...; ...`.
void wording_legend(Wording *wording, StrVec *lines);
void wording_where(Wording *wording, Text *out);
// Such a line for any value, marked or not.
void wording_definition(Wording *wording, Text *out, const Value *value);
