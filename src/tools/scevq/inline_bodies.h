// Clang gives the body of a C99 `inline` function only to its optimizer, so the IR may call one
// that it does not show. For the gate, such a file is compiled a second time, as for the optimizer
// but without running it. That IR takes the place of the first only if it has such a body.
#pragma once

#include "tools/scevq/words.h"

// Whether the IR declares a function, other than an intrinsic.
bool may_lack_inline_body(const char *ir);
// Whether `second` has an inline body of a function that `first` only declares.
bool adds_inline_body(const char *first, const char *second);
// Its debug information says that the second IR is optimized, which would make less of its loops.
void mark_unoptimized(char *second);

// Adds a project's flags and the user's, and those for the second compilation.
void add_inline_flags(Words *command, const Words *projects, const Words *users);
