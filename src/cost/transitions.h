// The transition system of a loop with the loops inside it, or of a whole function. Its locations
// are the start and the headers, and its transitions the paths between them.
#pragma once

#include "cost/basis.h"
#include "cost/system.h"

// A block, and the innermost loop that runs there. For a header that may also be the loop around
// its own, and the point is then the entry to its loop.
typedef struct {
  const Block *block;
  const Loop *loop;
} ProgramPoint;

static inline ProgramPoint entry_of(const Loop *loop) {
  return (ProgramPoint){loop->header, loop->parent};
}

// A term whose value at a block is of interest.
typedef struct {
  Expr term;
  const Block *block;
} Use;

typedef Vec(Use) UseVec;

typedef struct Model Model;

// The system has the values that the branches of its loops and `uses` depend on. `most_backedges`
// has, by the index of a loop, a bound on one run of it over values on entry to it, or NULL.
// If `weight` is given, it is one of the uses, and the paths through its block have it.
// Returns NULL if a cycle is no natural loop, or paths of different weights had to be joined.
Model *model_new(Basis *basis, const Loop *scope, const UseVec *uses, const Expr *most_backedges,
                 const Use *weight);
System *model_system(Model *model);
// Whether the system follows all the values of this use.
bool model_covers(const Model *model, Use use);

// The transitions that arrive at a loop's header by a backedge, or else by an entry.
TransitionSet model_arrivals(const Model *model, const Loop *loop, bool by_backedge);
// The ways from a location to the point that can be taken, linked, once the system is prepared. A
// term has its value there after their updates.
TransitionVec model_ways_to(Model *model, ProgramPoint point);
