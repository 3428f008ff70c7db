// What a kind of recurrence is. Each lives in one file of kinds/, and is listed in kinds/table.c.
//
// A kind that only recognizes and solves needs nothing but this header: it sees expressions and
// facts, and no IR. One that restates or bounds also reads the loop, through scev/recurrence.h.
#pragma once

#include "expr/addrec.h"
#include "expr/rewrite.h"
#include "scev/solve.h"

typedef struct Analysis Analysis;
typedef struct LoopState LoopState;
typedef struct RecurrenceKind RecurrenceKind;
typedef struct Value Value;

// A parameter of a loop's header under one reading of its bits. It is `start` in iteration 0, and
// `next`, a function of `self` and of the iteration `k`, in iteration k + 1.
typedef struct {
  ExprPool *pool;
  Facts *facts; // what holds on entry
  uint32_t width;
  Signedness signedness;
  Expr k, self, start, next;
} Cycle;

// Any of the functions may be NULL.
struct RecurrenceKind {
  const char *name;
  // The value in iteration k; NULL if the cycle is not of this kind.
  Expr (*recognize)(const Cycle *cycle);
  // An exit's comparison of a parameter that has no such formula, in terms of k; or NULL.
  Expr (*restate)(Analysis *a, LoopState *state, Expr comparison);
  // Solves a comparison in which only k varies, and which has no varying choices.
  bool (*solve)(Solver *solver, Expr comparison, Solution *solution);
  // Notes what holds in every iteration of a parameter that has no formula.
  void (*describe)(Analysis *a, LoopState *state, const Value *parameter);
  // Offers bounds for a loop whose count is no constant.
  void (*estimate)(Analysis *a, LoopState *state);
};

extern const RecurrenceKind polynomial_kind, geometric_kind, bit_kind, scan_kind, quotient_kind,
    ring_kind, settling_kind, clamped_kind, trailing_kind, peeled_kind, wrapping_kind,
    monotone_kind, euclid_kind, array_kind, evaluated_kind;
// In the order in which they are tried, up to a NULL.
extern const RecurrenceKind *const recurrence_kinds[];

// start + the sum of `step` over the iterations before k; NULL unless `step` is a polynomial in k.
Expr cycle_accumulated(const Cycle *cycle, Expr start, Expr step);
// The value in iteration k if `next` is r * `self` + c, for a fixed ratio r; else NULL.
Expr cycle_multiplied(const Cycle *cycle, Expr next, Expr self);
// The value in iteration k, given a formula that is right from iteration 1 on.
Expr cycle_after_start(const Cycle *cycle, Expr later);
// Whether the low bits of `e` are those of `x`, a lifted symbol, without all but its lowest one.
bool is_lowest_bit(ExprPool *pool, Expr e, Expr x);
// floor(floor(x / r^k) / c) as floor(floor(x / c) / r^k), which a rotated loop needs.
Expr with_power_outermost(ExprPool *pool, Expr e);
// `r + 1 == n ? 0 : r + 1`, where r is x mod n, as (x + 1) mod n; NULL for any other choice.
Expr ring_successor(const Solver *solver, Expr choice);
// The power in `e` whose exponent varies and whose base is fixed and above 1, or NULL.
Expr find_varying_power(const Solver *solver, Expr e);
