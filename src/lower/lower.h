// The lowerings. Each rewrites every function below `root`, in an `Ir` that tracks uses, and keeps
// its analyses in `scratch`, which it resets.
#pragma once

#include "ir/ir.h"

// affine to arith, scf and memref.
void lower_affine(Ir *ir, Op *root, Arena *scratch);

// scf to cf.
void lower_scf(Ir *ir, Op *root, Arena *scratch);

typedef struct {
  bool always_execute_loop_body; // a fir.do_loop runs at least once
  bool without_nsw;              // induction variables wrap
} FirOptions;

// The loops and branches of fir to cf.
void lower_fir(Ir *ir, Op *root, Arena *scratch, FirOptions options);
