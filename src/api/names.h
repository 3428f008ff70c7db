// What people call a function's values, and formulas in those names.
#pragma once

#include "api/subject.h"
#include "expr/print.h"

// A function of C++, Rust or Fortran as its source calls it; any other name as it is.
Str demangled(Arena *arena, Str linked_name, bool with_parameters);
Str function_display_name(Subject *subject);

// The source's name for a value if there is one, else the input's. Never empty.
LeafName value_display_name(Subject *subject, const Value *value);
// The input's name for a value, or one that it does not have; and the best such name for the value
// as it is on entry to `loop`.
Str value_spelling(Subject *subject, const Value *value);
Str value_input_name(Subject *subject, const Value *value, const Loop *loop);

// Adds the values in `e`, which may be NULL, that are defined before `loop` and are no variable of
// any loop: those that a user can give a value to.
void collect_inputs(Subject *subject, Analysis *analysis, const Loop *loop, Expr e,
                    ValueVec *values);
// Those of a loop's exit tests, and of the first values of the variables in them.
ValueVec exit_inputs(Subject *subject, Analysis *analysis, const Loop *loop);

// The names in one sentence about a loop, where no two things have the same one.
// `(Wording){.subject = s, .analysis = a}` is ready.
typedef struct {
  Subject *subject;
  Analysis *analysis;
  Map names; // of LeafName, by the number of a leaf
  StrMap taken;
  ExprVec iterations; // those that were given a made-up name
} Wording;

// A LeafNamer whose context is a Wording. Its names are fit for a terminal.
LeafName wording_name(void *wording, Expr leaf);
// An iteration is shown by a counter of its loop where that is possible.
void wording_formula(Wording *wording, Text *out, Expr e);
// As in `{0,+,4}<%loop>`, with no such change.
void wording_recurrence(Wording *wording, Text *out, Expr e);
// `a`, `a and b`, `a, b and c`.
void wording_list(Wording *wording, Text *out, const ValueVec *values);
// `line 12`, or `%header` where there are no lines.
void wording_loop(Wording *wording, Text *out, const Loop *loop);
// Explains the made-up names so far, as in `k = 0, 1, ... in the loop at line 3`.
void wording_legend(Wording *wording, Text *out);
