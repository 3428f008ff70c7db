// What is known at one place, and what follows from it.
//
// Facts form a stack: a walk down the dominator tree, or a case split, assumes some and later
// releases them. Every answer is sound. Once the budget of the pool is spent, nothing more is
// simplified, and proofs rest on ranges alone.
#pragma once

#include "expr/expr.h"

typedef struct Facts Facts;

// What the owner of the leaves knows about them. Any function may be NULL.
typedef struct {
  void *context;
  // What holds wherever an unbounded leaf or a lifted symbol is defined, and a known divisor.
  Interval (*range)(void *context, Expr atom);
  Int (*divisor)(void *context, Expr atom);
  // An equal expression that simplification is to use for such an atom, or NULL.
  Expr (*expand)(void *context, Expr atom);
} LeafOracle;

Facts *facts_new(ExprPool *pool, LeafOracle oracle);
ExprPool *facts_pool(const Facts *facts);

uint32_t facts_mark(const Facts *facts);
void facts_assume(Facts *facts, Expr condition);
// Assumes the condition in simplified form, which later simplified expressions will match.
void facts_learn(Facts *facts, Expr condition);
// Forgets all that was assumed since the mark.
void facts_release(Facts *facts, uint32_t mark);
// To be called when the oracle's expansions of these leaves change, and when a leaf's range or
// divisor does.
void facts_refresh(Facts *facts, uint64_t leaves);
void facts_refresh_range(Facts *facts, Expr leaf);
// Whether the assumptions were found to contradict each other. Anything may be concluded then.
bool facts_are_contradictory(const Facts *facts);

// Bounds of an unbounded node by interval arithmetic: quick.
Interval facts_range(Facts *facts, Expr e);
// The tightest bounds that linear reasoning finds; infinite if there is none.
Int facts_lower_bound(Facts *facts, Expr e);
Int facts_upper_bound(Facts *facts, Expr e);
// The largest constant known to divide `e`; 0 if `e` is 0.
Int facts_divisor(Facts *facts, Expr e);
bool facts_prove(Facts *facts, Expr condition);
bool facts_prove_at_least(Facts *facts, Expr e, Int bound);
bool facts_prove_at_most(Facts *facts, Expr e, Int bound);
// Whether x + gap <= y.
bool facts_prove_gap(Facts *facts, Expr x, Expr y, Int gap);

// An equal expression without the wraps, minima, selections, remainders and comparisons that the
// facts decide.
Expr facts_simplify(Facts *facts, Expr e);
// The same, without an attempt to decide a comparison, or those of a conjunction.
Expr facts_simplify_operands(Facts *facts, Expr condition);
// The same where `condition` holds too; NULL if it is found never to.
Expr facts_simplify_assuming(Facts *facts, Expr condition, Expr e);

// These two also multiply inequalities and go through cases, which may take milliseconds. They are
// for a question that a client has put, and not for the many that an analysis tries.
bool facts_prove_thoroughly(Facts *facts, Expr condition);
Expr facts_simplify_thoroughly(Facts *facts, Expr e);

// What the budget of the pool has spent, in inferences.
uint64_t facts_work(const Facts *facts);
