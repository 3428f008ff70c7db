// A count holds where its loop is reached: behind `if (n > 0)` it is `n`. A reader cannot see such
// a test if it lies in a library, or if the compiler made it, as clang does ahead of `omp simd`.
#pragma once

#include "program/subject.h"

// Makes the trips of such loops 0, and not negative, where the test fails.
void allow_for_hidden_guards(Subject *subject);
