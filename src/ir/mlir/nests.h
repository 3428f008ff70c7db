// The loops of OpenMP and OpenACC. They have no row in the table of operations, since no pass
// changes them, but their bounds can be found in either of their forms.
#pragma once

#include "ir/ir.h"

typedef struct {
  uint32_t rank;        // the induction variables, which are the parameters of its region
  uint32_t first_bound; // from this operand on come all lower bounds, all upper ones, all steps
} SharedNest;

// Of rank 0 unless `op` is an omp.loop_nest or an acc.loop whose bounds are understood.
SharedNest mlir_shared_nest(const Op *op);
bool mlir_includes_upper_bound(const Op *nest, uint32_t dimension);
