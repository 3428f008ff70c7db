// affine.vector_load, vector_store, prefetch, dma_start and dma_wait, which are only kept verbatim.
#pragma once

#include "ir/edit.h"

// Turns one of these, if it is in custom form, into its counterpart of vector or memref, and builds
// its subscripts at the insertion point. False for any other operation.
bool mlir_lower_transfer(Builder *b, Op *op);
