// What people call a function's values.
#pragma once

#include "expr/text/print.h"
#include "program/subject.h"

// A function of C++, Rust or Fortran as its source calls it; any other name as it is.
Str demangled(Arena *arena, Str linked_name, bool with_parameters);
Str without_template_arguments(Arena *arena, Str name);
Str function_display_name(Subject *subject);

// The source's name for a value if there is one, else the input's. Never empty.
LeafName value_display_name(Subject *subject, const Value *value);
// The input's name for a value, or else one that it does not have; and such a name in any case.
Str value_spelling(Subject *subject, const Value *value);
Str value_made_up_name(Subject *subject, const Value *value);

// Adds the values in `e`, which may be NULL, that are defined before `loop` and are no variable of
// any loop: those that a user can give a value to. A variable stands for those of its first value.
void collect_inputs(Subject *subject, Analysis *analysis, const Loop *loop, Expr e,
                    ValueVec *values);
// Those of a loop's exit tests.
ValueVec exit_inputs(Subject *subject, Analysis *analysis, const Loop *loop);
