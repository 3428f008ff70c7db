// What a check finds at a place in the source, and the rules that the checks go by.
#pragma once

#include "base/text.h"

typedef enum {
  RULE_UNBOUNDED_LOOP,
  RULE_BOUND_TOO_LARGE,
  RULE_REFUTED_ANNOTATION,
  RULE_IRREDUCIBLE_CYCLE,
  RULE_RECURSION,
  RULE_NONLOCAL_JUMP,
  RULE_COROUTINE,
  RULE_UNKNOWN_REGION,
  RULE_EMPTY_INPUT,
  RULE_COST_GREW,
  RULE_COST_UNKNOWN,
  RULE_ENDLESS_LOOP,
  RULE_COUNT
} Rule;

typedef struct {
  const char *name; // as in "unbounded-loop"
  const char *title, *meaning, *remedy;
} RuleText;

const RuleText *rule_text(Rule rule);

// Such a rule fails nothing.
static inline bool rule_is_warning(Rule rule) {
  return rule == RULE_ENDLESS_LOOP;
}

// Each text has a NUL after it.
typedef struct {
  Rule rule;
  Str file, path;        // to show, and to open
  uint32_t line, column; // from 1
  Str function;          // as linked; empty if it is about the whole input
  Str message;           // fit for a terminal
} Violation;

typedef Vec(Violation) ViolationVec;

// Adds copies of `more`, with their texts in `arena`.
void violations_add(Arena *arena, ViolationVec *all, const ViolationVec *more);
// A `file:line:column: error: ...` line for each from `first` on.
Str violations_text(Arena *arena, const ViolationVec *all, uint32_t first);
