// Finds what the comments and pragmas of a source file say of its loops:
//
//   _Pragma("loopbound min 0 max 10")    #pragma loopbound min 0 max 10
//   // scevq: max 10                     // scevq: endless
#pragma once

#include "apint/int.h"
#include "base/str.h"

typedef enum { ANNOTATION_BOUND, ANNOTATION_ENDLESS, ANNOTATION_MALFORMED } AnnotationKind;

typedef enum {
  TARGET_STATEMENT, // the loop whose keyword is at the line and column
  TARGET_OUTERMOST, // the outermost loops that start on the line
  TARGET_LINE,      // all loops of the line
} AnnotationTarget;

typedef struct {
  AnnotationKind kind;
  Int least, most; // trips
  AnnotationTarget target;
  uint32_t line, column; // of the target
} Annotation;

typedef Vec(Annotation) AnnotationVec;

// C stands for C++, Rust and MLIR too.
typedef enum { SYNTAX_C, SYNTAX_FORTRAN, SYNTAX_FIXED_FORTRAN, SYNTAX_LLVM } CommentSyntax;

// In the order of their lines. `text` has a NUL after it.
AnnotationVec directives_read(Arena *arena, Str text, CommentSyntax syntax);
