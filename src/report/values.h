// What the reports say of single values. Expressions are those of `subject->analysis`.
#pragma once

#include "report/wording.h"

// The integer values that a block defines and the input names, parameters first.
ValueVec named_values(Subject *subject, const Block *block);

Signedness shown_signedness(const Value *value, Reading reading);
// Whether `e` says no more of `value` than that it is itself.
bool is_only_itself(Analysis *analysis, const Value *value, Expr e);
// Whether `e` changes in `loop` other than with the loop's own iteration.
bool varies_unpredictably(Subject *subject, const Loop *loop, Expr e);

Interval range_of_value(Subject *subject, const Value *value, Signedness signedness);
// What `value`, which `loop` itself defines, is when the loop ends; or NULL.
Expr value_on_exit(Subject *subject, const Loop *loop, const Value *value, Signedness signedness);

// Adds a line for each value of the loop.
void list_values(Subject *subject, const Loop *loop, StrVec *lines);
