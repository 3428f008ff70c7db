// What the user has said of a program's values, which speaks of them by name.
#pragma once

#include "program/subject.h"

typedef struct {
  Str name;
  Int value;
} Binding;

typedef struct {
  StrVec leaf_names; // of the leaves in the assumptions; that of leaf n is at n - 1
  ExprVec assumptions;
  Vec(Binding) bindings;
} Given;

static inline Str given_leaf_name(const Given *given, Expr leaf) {
  return given->leaf_names.at[leaf->leaf - 1];
}

// Sets the analyses of a subject that is prepared.
void subject_analyze(Subject *subject, const Given *given);
