// The code that the gate answers for: what is selected, and all that it may run.
#pragma once

#include "program/call_graph.h"
#include "report/selection.h"

typedef struct {
  bool is_whole;    // all of the function is covered; otherwise only its selected loops, if any
  bool is_selected; // itself, and not as a callee
  const CallNode *origin;      // of a callee: a selected function that may lead to it
  Vec(const CallSite *) calls; // those that are covered
  // One function of each recursive component has these: a call, and the functions that lead from it
  // back to this one. It is a waived function only if all are.
  const CallSite *recursive_call;
  NodeVec cycle;
  bool is_cycle_direct; // no pointer or callback is part of it
} FunctionCoverage;

typedef struct {
  const CallGraph *graph;
  FunctionCoverage *functions; // by the index of a node
  bool *is_called;             // by the index of a set of callees
  StrVec unseen;               // the functions that are called and not defined, as linked
} Coverage;

typedef struct {
  const Selection *selection;
  const StrVec *waivers;
  bool includes_system; // functions of system headers count even if nothing leads to them
} CoverageRules;

// It lives in the arena of the link, and `scratch` is reset.
Coverage *coverage_new(const CallGraph *graph, const CoverageRules *rules, Arena *scratch);

// Whether a glob matches the function's name: as linked, or as in the source, with or without the
// arguments of its templates and its parameters.
bool waivers_match(const StrVec *waivers, Arena *scratch, Str linked_name);
// Whether it is the part into which LLVM has moved the rest of a coroutine.
bool is_resumed_part(Str linked_name);
