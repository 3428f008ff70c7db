// Seeded random programs of arith and scf, for running before and after a pass.
#pragma once

#include "support/support.h"

typedef struct {
  uint64_t seed;
  uint32_t statements; // about how many, 20 by default
  uint32_t width;      // of the main integer type, 8 by default; at least 3
  bool is_flat;        // arith alone, without regions or calls
} ProgramShape;

// The text of a function @f of three integers, an index and an i1. It reports values along the way
// to the declared functions @use_*. It is rich in what patterns look for, and most runs end soon
// and without undefined behaviour.
const char *random_mlir(Arena *arena, ProgramShape shape);
