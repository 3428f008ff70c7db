// The questions that a lowering has, all of which are answered before it changes anything.
#pragma once

#include "ir/ir.h"

// The range of `x` - `y` as `at` sees them; `y` may be NULL for 0.
typedef struct {
  Op *at;
  const Value *x, *y;
  Signedness signedness;
  Interval answer;
} Question;

typedef Vec(Question) QuestionVec;

// The questions are in the order of the text. Without `scratch`, the analysis is not asked.
void answer_questions(Arena *arena, Arena *scratch, QuestionVec questions);
