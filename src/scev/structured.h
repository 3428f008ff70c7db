// The analysis of one MLIR function, in terms of its own values and operations.
//
// It runs on a flattened copy, so it stays true while values are replaced by equal ones. What it
// says of a value holds unless that value is poison: whoever computes an expression anew must see
// to it that its parts are poison no more often.
//
// To report on loops, or to bind values first, take `flatten(...)->function` as any other function.
#pragma once

#include "prepare/flatten.h"
#include "scev/analysis.h"

typedef struct {
  Flat *flat;
  Cfg *cfg;
  Analysis *analysis;
  ExprPool *pool; // of all expressions below; not that of the original's affine maps
} Structured;

// `func` has a body. Everything is allocated in `arena`.
Structured *structured_analyze(Arena *arena, const Op *func);

// The same for questions about just these operations and their operands. It may know less of them,
// but takes much less time.
Structured *structured_analyze_for(Arena *arena, const Op *func, OpVec asked);

// Each of these gives NULL if `at` is unreachable, or it or a value is newer than the analysis.

// An integer, or an i1 as a condition, as `at` sees it: an operand or a result of `at`, or any
// value in scope there.
Expr structured_value(Structured *s, const Value *value, Signedness signedness, const Op *at);
Expr structured_truth(Structured *s, const Value *value, const Op *at);
// What holds whenever `at` runs. Valid until the next query, so ask for the expressions first.
Facts *structured_facts(Structured *s, const Op *at);
// Of a loop operation; of its outermost dimension if it has several.
const LoopAnswer *structured_answer(Structured *s, const Op *loop);

// What a symbol or an iteration stands for; NULL if the original has no such value or operation.
Value *structured_value_of(const Structured *s, Expr symbol);
Op *structured_loop_of(const Structured *s, Expr iteration);
