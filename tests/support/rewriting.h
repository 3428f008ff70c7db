// Runs passes over MLIR text, and checks files of cases.
#pragma once

#include "support/equivalence.h"

typedef void Pass(Ir *ir, Op *module, Arena *scratch);

// The text after the pass, verified.
const char *rewritten(Arena *arena, const char *before, Pass *pass);

// Cases are separated by `// -----`. Each is run before and after the pass, and may call @use with
// an i8 and @at with an index. Lines that start with `// has: ` or `// lacks: ` list words that the
// result must, or must not, contain. A case with the line `// not run` is only rewritten.
void check_cases(Arena *arena, const char *path, Pass *pass, Trials trials);
