// The analysis of a whole program: summaries go up, and facts go down.
//
// Callees first, each function gets a summary: what it writes, and what it returns and leaves in
// memory, as formulas over its inputs. Callers first, each function is then analyzed under a few
// contexts: the ranges of those inputs at its call sites. No function is analyzed once for each
// path to it. All of this happens on one thread, through the loaders of the link.
#pragma once

#include "program/call_graph.h"

typedef struct WholeProgram WholeProgram;

// What the client adds to the analysis of a function under a context. If it is zeroed, there are
// only summaries, and no contexts.
typedef struct {
  void *context;
  // Sets the subject's analyses, each made by `subject_new_analysis`.
  void (*analyze)(void *context, Subject *subject);
  // The least number that is known to bound the trips and rests on nothing; or infinity.
  Int (*most_trips)(void *context, Subject *subject, const Loop *loop);
} ProgramClient;

// It lives in the link's arena. `scratch` is reset.
WholeProgram *whole_program_new(const CallGraph *graph, Arena *scratch, ProgramClient client);

// The function, read and prepared with the summaries of its callees, and with what all calls of it
// come to in `over_calls`. `loader` is for a function that is no part of the program.
Subject *whole_program_load(WholeProgram *program, const CallNode *node, Loader *loader,
                            Arena *arena);
