// Which functions and loops a report is about, and whether the names that a user gave exist.
#pragma once

#include "report/given.h"
#include "report/place.h"

// Names, in the order in which they were first added.
typedef struct {
  StrVec list;
  StrMap index;
} NameSet;

// What the input has, and which of the user's names it has been seen to have.
typedef enum { NAMES_OF_FUNCTIONS, NAMES_OF_LOOPS, NAMES_OF_VALUES, NAME_KINDS } NameKind;

typedef struct {
  NameSet offered[NAME_KINDS], matched[NAME_KINDS];
} Findings;

typedef struct {
  Str text; // `file:line`
  Str file;
  uint32_t line;
} LoopChoice;

typedef struct {
  StrVec functions;
  Vec(LoopChoice) loops;
} Selection;

// Whether `wanted` is one of the ways to name the function.
bool function_is_called(Arena *arena, Str linked_name, Str wanted);

// Each notes what it sees in `findings`, which keeps its copies in `arena`.
bool selection_has_function(const Selection *selection, Str linked_name, Arena *arena,
                            Findings *findings);
bool selection_has_loop(const Selection *selection, Place place, Arena *arena, Findings *findings);
void findings_add_values(Findings *findings, Arena *arena, const Subject *subject);
void findings_merge(Findings *findings, Arena *arena, const Findings *more);

// A message about the first selection, binding or assumption that matched nothing; or no text.
// `pool` is that of the assumptions.
Str findings_complaint(const Findings *findings, const Selection *selection, const Given *given,
                       ExprPool *pool);
// As in "no function is called 'f'; there are g, h", of which `opening` is the first four words.
Str missing_name_message(Arena *arena, const char *opening, Str wanted, const StrVec *offered);
