// What the three parts of the interpreter share: blocks and calls, memory, structured operations.
#pragma once

#include "apint/machine.h"
#include "interpreter/interpret.h"

// An allocation. An address names one cell: a byte for LLVM, a whole element for MLIR.
typedef struct {
  uint64_t base, size;
  const Global *global;   // what it holds, if that is a global,
  const Value *parameter; // or an argument
  const int64_t *sizes;   // of a memref,
  uint32_t rank;          // and how many they are
  bool is_freed;
} Object;

typedef struct {
  Vec(Object) objects; // by address
  Map cells;           // those written, by address
  uint64_t digest;     // of those cells
  StrMap globals;      // their addresses, by name
} RunMemory;

typedef struct {
  Ir *ir;
  const Region *body; // NULL if the function has none that we may run
} Callee;

// What is forgotten between runs.
typedef struct {
  uint64_t fuel;
  uint32_t nesting; // of regions and calls
  Int *values;      // of the running function, by id
  Int *outermost_values;
  IntVec buffer; // operands on their way to an operation or a block
  IntVec results;
  const Op *op;
  RunMemory memory;
  Outcome outcome;
} Run;

struct Interpreter {
  Callee function;
  const Program *program;
  StrMap callees;
  Host host;
  Arena *scratch;
  Run run;
  jmp_buf stop;
};

_Noreturn void run_stop(Interpreter *it, Outcome outcome);

// Stops the run unless `condition` holds.
static inline void run_require(Interpreter *it, bool condition, Outcome otherwise) {
  if (!condition)
    run_stop(it, otherwise);
}

Int run_read(Interpreter *it, const Value *value);
// For a value that decides control or an address, so that poison is undefined behaviour.
Int run_read_number(Interpreter *it, const Value *value, Signedness signedness);
void run_write(Interpreter *it, const Value *value, Int bits);
// Reads all of `from` before it writes any of `to`.
void run_transfer(Interpreter *it, Value *const *to, Value *const *from, uint32_t count);
// Runs from the first block, whose parameters are set, and returns the operation that left the
// region; NULL if its block just ended.
const Op *run_region(Interpreter *it, const Region *region);

// memset, memcpy or memmove; false for any other call.
bool run_memory_intrinsic(Interpreter *it, const Op *op);

// These two return false for an operation that is not theirs.
bool run_memory_op(Interpreter *it, const Op *op);
bool run_structured_op(Interpreter *it, const Op *op);

// One result of an affine map, as a signed number or POISON; of a set, 1 if it holds and else 0.
Int run_affine_result(Interpreter *it, const AffineMap *map, uint32_t result, Value *const *inputs);

// False if pointers are too narrow to give the global an address.
bool run_global_address(Interpreter *it, const Op *op, Int *address);
// The value of a parameter of the outermost function.
Int run_argument(Interpreter *it, const Value *parameter, Int argument);

// Cuts what the host gave to the width of `type`, if it has one.
static inline Int run_fit(Interpreter *it, const Type *type, Int value) {
  uint32_t width = type_scalar(type)->width;
  return width && !is_poison(value) ? machine_wrap(it->scratch, value, width) : value;
}
