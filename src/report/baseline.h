// A baseline: the costs of an earlier version of a program, as its JSON report has them.
#pragma once

#include "base/str.h"

// It rises only when an earlier reader would misread a later report.
enum { BASELINE_VERSION = 1 };

// Each text has a NUL after it, and is UTF-8.
typedef struct {
  Str input, name; // as the input was named, and as the function is linked
  StrVec parameters;
  Str order; // `at` is NULL if it was unknown
  bool is_conditional, is_system;
} StoredCost;

typedef struct {
  Str name; // of the file
  Vec(StoredCost) costs;
} Baseline;

// What Jansson holds while a baseline is read. A zeroed one is ready.
typedef struct {
  struct json_t *document;
} BaselineReader;

// Fails with a position in `text`. The caller frees the reader, also after a failure.
Baseline *baseline_read(BaselineReader *reader, Arena *arena, Str name, Str text);
void baseline_reader_free(BaselineReader *reader);
