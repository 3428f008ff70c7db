// A translation unit: one input text in either language, and what was read from it.
#pragma once

#include "base/file.h"
#include "ir/ir.h"

// A text that positions in failures refer to.
typedef struct {
  Str name; // ends in a NUL
  Str text;
  Str generated_name; // `a.c(IR)` if a compiler made the text from a.c; else empty
} Source;

// The name to put before the number of a line of the text.
static inline Str source_position_name(const Source *source) {
  return source->generated_name.length ? source->generated_name : source->name;
}

// A function with a body.
typedef struct {
  Str name;
  size_t bytes; // of its text, if that is known
  bool may_loop;
  const Op *func; // of MLIR: see `mlir_definitions`
} Definition;

typedef Vec(Definition) DefinitionVec;

typedef struct {
  Arena *arena;
  Source source;
  Str working_directory; // when it was read; empty if that is not known
  StrVec system_folders; // besides the usual ones; each ends in a slash
  File listed_file;      // the source file that a report read last
  double read_seconds;
  const struct LlvmModule *llvm; // NULL for MLIR, which has the next two
  Ir *ir;
  Op *root;                  // NULL once a pass has failed
  DefinitionVec definitions; // see `unit_definitions`; to be emptied when `root` changes
} Unit;

// In the order of the text.
const DefinitionVec *unit_definitions(Unit *unit);
