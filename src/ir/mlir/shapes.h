// The size of a dimension of a memref or a tensor, from its type and the operations that made it.
#pragma once

#include "ir/ir.h"

typedef struct {
  int64_t literal;         // the size, or DYNAMIC
  Value *value;            // otherwise an index that holds it, or NULL
  Value *source;           // the earliest memref or tensor that was found to have this size,
  const Type *source_type; // and its type, which a verbatim operation may have left unknown
} DimSize;

// What a memref.dim or a tensor.dim gives.
DimSize mlir_dim_size(const Op *dim);
