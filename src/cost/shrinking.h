// Divide and conquer: a function that calls itself on problems of a smaller size.
//
// The size w is at least 1 wherever it recurses. Either each call divides it by a constant, or the
// sizes of the calls of one activation add up to less than w. Work that is a polynomial in w is
// then summed level by level, as in the master theorem.
#pragma once

#include "cost/call_tree.h"

typedef struct Shrinking Shrinking;

// For a recursion of one function, whose ranking is known. NULL if no size does either.
Shrinking *shrinking_find(CallTree *tree);

// As the members of a `CallTree`, and as `call_tree_sum`. Each may be NULL.
Expr shrinking_depth(const CallTree *tree);
Expr shrinking_calls(const CallTree *tree);
Expr shrinking_sum(CallTree *tree, const ExprVec *guard, Expr work, Expr activations);
