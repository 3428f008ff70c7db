// What an expression comes to at another time or place. Each gives NULL if it cannot tell.
#pragma once

#include "expr/addrec.h"
#include "scev/evolution.h"

typedef Expr LoopRewriter(const Evolution *evolution, const Loop *loop, Expr e);

// In the first iteration, and in the next one.
LoopRewriter rewrite_on_entry, rewrite_post_increment;
// Simplified where a backedge is taken, and by what is known on entry.
LoopRewriter rewrite_on_backedge, rewrite_under_guards;

Expr rewrite_shifted(const Evolution *evolution, const Loop *loop, Expr e, Expr distance);
// With the loops that are over in `block` at their last iterations.
Expr rewrite_at_scope(const Evolution *evolution, const Block *block, Expr e);
// A polynomial in the iteration that `e` equals, given that `*condition` holds on entry.
Expr rewrite_as_recurrence(const Evolution *evolution, const Loop *loop, Expr e, Expr *condition);

// `e` as {start,+,step}, where the step may be a recurrence too.
bool recurrence_parts(const Evolution *evolution, const Loop *loop, Expr e, Line *parts);
