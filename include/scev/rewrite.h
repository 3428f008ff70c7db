// The rewriters: what an expression over a function's symbols comes to at another time or place.
//
// Each gives NULL, with no error, if it cannot tell. They take the expression as a formula: one
// that `scev_value_at` gave for a block says what the value is only in iterations that reach it.
#ifndef SCEV_REWRITE_H
#define SCEV_REWRITE_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

// Its value in the first iteration, in terms of what is defined before the loop.
SCEV_API const scev_expr *scev_rewrite_on_entry(scev_loop *loop, const scev_expr *expr);
// Its value in the next iteration, if there is one, in terms of this one.
SCEV_API const scev_expr *scev_rewrite_post_increment(scev_loop *loop, const scev_expr *expr);
// Its value `distance` iterations later, or earlier if that is negative.
SCEV_API const scev_expr *scev_rewrite_shifted(scev_loop *loop, const scev_expr *expr,
                                               const scev_expr *distance);
// As seen in `block`, where each loop that has been left is at its last iteration.
SCEV_API const scev_expr *scev_rewrite_at_scope(scev_block *block, const scev_expr *expr);
// Simplified for the end of an iteration that goes back to the header.
SCEV_API const scev_expr *scev_rewrite_on_backedge(scev_loop *loop, const scev_expr *expr);
// Simplified by the branches and assumptions that lead to the loop.
SCEV_API const scev_expr *scev_rewrite_under_guards(scev_loop *loop, const scev_expr *expr);
// A recurrence that an integer equals in every iteration, if `*condition` holds on entry to the
// loop. The condition says that nothing wraps on the way.
SCEV_API const scev_expr *scev_rewrite_as_recurrence(scev_loop *loop, const scev_expr *expr,
                                                     const scev_expr **condition);

#ifdef __cplusplus
}
#endif

#endif
