// The bounds that programmers state for their loops, and whether the analysis refutes them.
#pragma once

#include "report/directives.h"
#include "report/place.h"

// The annotations of the source files that one thread has read. `(SourceNotes){.arena = a}` is
// ready.
typedef struct {
  Arena *arena;
  StrMap files;
} SourceNotes;

// For each loop of a prepared subject, by its index: the annotation, or NULL. A source file that
// cannot be read, or has changed since it was compiled, has none.
const Annotation **annotations_find(SourceNotes *notes, Subject *subject);

// Why the annotation is wrong, as in "the loop runs 20 trips"; no text unless that is proved.
Str annotation_refutation(Subject *subject, const Loop *loop, const Annotation *annotation);
// A line for the tree, or the end of a message.
Str annotation_text(Subject *subject, const Loop *loop, const Annotation *annotation);
