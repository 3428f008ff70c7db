// Bounds over the tree of activations that one call into a recursion grows. It knows nothing of the
// IR.
//
// A path down the tree is a run of a transition system, whose locations are the functions and whose
// transitions are their calls. So a ranking argument bounds the depth, and the size of any value.
#pragma once

#include "cost/ranking.h"

// A function of the recursion. Function i is location i + 1.
typedef struct {
  ExprVec variables; // its values on entry, as in a `SystemLocation`
  ExprVec required;  // conditions on them that must hold in every activation
  Expr branching;    // a bound on the recursive calls of one activation, over them; or NULL
  bool calls_in_loop;
} Recursor;

typedef struct {
  ExprPool *pool;
  Vec(Recursor) functions;
  TransitionVec calls; // each assigns all variables of its target
  // A variable is numbered this much, times its location, above the symbol for its value at the
  // root. An arbitrary leaf is numbered above all of them.
  uint32_t stride;
} Recursion;

typedef struct {
  const Recursion *recursion;
  uint32_t root;
  System system;
  Ranking *ranking;
  struct Shrinking *shrinking; // or NULL
  // Over the values at the root, as all answers are:
  Expr condition;
  Expr depth; // the recursive calls on one path
  Expr calls; // and in all; NULL if there is no bound
} CallTree;

// One for each function as the root; NULL unless the depth of each has a bound.
CallTree *call_trees_new(const Recursion *recursion);

// The sum of `work`, which is never negative, over the activations of a function in which the guard
// holds; or NULL.
Expr call_tree_sum(CallTree *tree, uint32_t function, const ExprVec *guard, Expr work);

// For cost/shrinking.c: a transition that leaves the function under the guard, and the value of an
// expression over its variables at the root.
Transition *call_tree_moment(CallTree *tree, uint32_t function, const ExprVec *guard);
Expr call_tree_at_root(const CallTree *tree, Expr e);
