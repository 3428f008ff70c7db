// The limits that can make an answer weaker, each with its reason. None can make one wrong.
//
// Each is tested through base/budget.h, which records that it was reached, so that a report can
// name it. docs/limits.md lists them for users.
#pragma once

// Defines the constant `name`. `unit` completes "more than 24 ...".
#define LIMIT(name, value, unit)                                                                   \
  enum { name = (value) };                                                                         \
  static const char name##_UNIT[] = unit

// ---- Allowances of steps ----

// Ordinary loops take a few thousand. This keeps any loop to some hundredths of a second.
LIMIT(MAX_LOOP_STEPS, 1200000, "steps for one loop");

// Each minimum in a summand doubles the pieces of its range.
LIMIT(MAX_SUM_STEPS, 400000, "steps for one sum");
