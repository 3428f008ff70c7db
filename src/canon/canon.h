// The passes that simplify a module. The root that each takes is a module or a function.
#pragma once

#include "canon/pattern.h"

// --canonicalize
void canonicalize(Ir *ir, Op *root);
// --cse
void eliminate_common_subexpressions(Ir *ir, Op *root);

// Applies the patterns of `tables`, which end in NULL, until none fires. Besides, it only merges
// constants and removes unused operations that have no regions. Returns how often a pattern fired.
uint32_t apply_patterns(Ir *ir, Op *root, const Pattern *const *tables);
