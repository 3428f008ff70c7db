// Formulas in the names that people know.
#pragma once

#include "cost/basis.h"
#include "report/names.h"

// The names in one sentence about a loop, where no two things have the same one.
// `(Wording){.subject = s, .analysis = a}` is ready.
typedef struct {
  Subject *subject;
  Analysis *analysis;
  const Loop *scope;  // the loop on whose entry the formulas are meant; or NULL
  const Basis *basis; // of formulas that come from cost/, whose data it names; or NULL
  Map names;          // of LeafName, by the number of a leaf
  StrMap taken;
  ExprVec iterations; // those that were given a made-up name
} Wording;

// A LeafNamer whose context is a Wording. Its names are fit for a terminal.
LeafName wording_name(void *context, Expr leaf);
// An iteration is shown by a counter of its loop where that is possible.
void wording_formula(Wording *wording, Text *out, Expr e);
// A formula and its unit, as in `n - 1 trips (0 if n < 1)`; and a formula that words will follow.
void wording_amount(Wording *wording, Text *out, Expr count, const char *unit);
void wording_operand(Wording *wording, Text *out, Expr e);
// What the basis has assumed, as in ` if n >= 0 and strlen(s) does not change`.
void wording_assumptions(Wording *wording, Text *out);
// As in `O(n^2)`.
void wording_growth(Wording *wording, Text *out, Expr e);
// As in `{0,+,4}<%loop>`, with no such change.
void wording_recurrence(Wording *wording, Text *out, Expr e);
// `a`, `a and b`, `a, b and c`.
void wording_list(Wording *wording, Text *out, const ValueVec *values);
// Explains the made-up names so far, as in `k = 0, 1, ... in the loop at line 3`.
void wording_legend(Wording *wording, Text *out);
