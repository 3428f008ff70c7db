// The one view of a loop: a copy of an MLIR function as a plain graph of blocks, in the operations
// that LLVM has, which is what the analysis runs on.
//
// A counted operation becomes one loop for each induction variable, tested in its header, so that
// it has as many backedges as its body has runs. Values keep their names and positions.
#pragma once

#include "ir/ir.h"

// Finds the line and column of a position in the input, for the names of loops.
typedef struct {
  void *context;
  LineColumn (*locate)(void *context, size_t position);
} Locator;

typedef struct {
  Function function;
  Map values, places, headers;     // by the id of an original value or operation
  Map value_origins, loop_origins; // by the id of a value or block of the copy
} Flat;

// Copies `func`, one of `mlir_definitions`, into `arena`; the original is only read. With a
// locator, each header gets a name of its own: that of its induction variable or block,
// `line:column` if it has none, and both, as in `%i@7:3`, if an earlier one has taken the name.
Flat *flatten(Arena *arena, const Op *func, const Locator *locator);

// The part of a function without loads or branches between blocks that some questions concern.
typedef struct {
  Map kept;      // by id, the operations to copy, and with each all those around it
  Map summaries; // by id, values of other operations: the ValueAttributes that stand for them
} Focus;

// A copy in which every other operation is unknown, or left out if it is pure.
Flat *flatten_part(Arena *arena, const Op *func, const Focus *focus);

// These give NULL for what is unreachable or newer than the copy, and for an unused constant.
Value *flat_value(const Flat *flat, const Value *original);
// The block in which an operation starts.
Block *flat_place(const Flat *flat, const Op *original);
// The header of a loop operation; of its outermost dimension if it has several.
Block *flat_header(const Flat *flat, const Op *loop);

// The way back; NULL for what only the copy has.
Value *flat_original_value(const Flat *flat, const Value *copy);
Op *flat_original_loop(const Flat *flat, const Block *header);
