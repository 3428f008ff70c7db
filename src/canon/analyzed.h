// The rewrites that only the analysis can justify.
#pragma once

#include "ir/build.h"

// Analyzes a func.func in `scratch`, which it resets, and rewrites it in one batch. What is left
// unused, and loops that now plainly run once or never, are for the patterns to remove. Returns
// whether anything changed.
bool rewrite_by_analysis(Builder *b, Op *func, Arena *scratch);
