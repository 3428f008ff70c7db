// Runs functions of either IR, one operation at a time: the oracle that analyses and rewrites are
// tested against. Values are as in ir/evaluate.h.
//
// Where the IR allows any value (undef, the freeze of poison, a slot that was never written), the
// interpreter takes 0. Parallel loops run in order, the first dimension outermost.
#pragma once

#include "ir/evaluate.h"

typedef struct Interpreter Interpreter;

typedef enum {
  RUN_RETURNED,
  RUN_UNDEFINED_BEHAVIOUR,
  RUN_OUT_OF_FUEL,
  RUN_ABORTED, // control left by no edge: a guard or an assertion failed, or a hook said so
  RUN_UNSUPPORTED,
} Outcome;

// Any of the functions may be NULL.
typedef struct {
  void *context;
  // Stands in for a function without a body, or for an OP_OTHER. The results are 0 until it sets
  // them, and are cut to their widths. Any outcome but RUN_RETURNED ends the run.
  Outcome (*call)(void *context, const Op *op, const Int *operands, Int *results);
  // Called when the parameters of the target, or of the loop's body, have their new values. The
  // body of an scf.while is its second region. Neither is called inside a callee.
  void (*edge)(void *context, Interpreter *it, const Edge *edge);
  void (*iteration)(void *context, Interpreter *it, const Op *loop);
  // The content of memory that the run has neither allocated nor written, 0 by default: a byte
  // behind a pointer, or an element of a memref argument. It is cut to the width that is read.
  Int (*memory)(void *context, uint64_t address);
  bool always_runs_do_loops; // a fir.do_loop has at least one trip
} Host;

// The interpreter lives in the arena of the IR, which must not change from then on. Each run
// resets `scratch`, which must be another arena, and keeps all that it computes there.
Interpreter *interpreter_for_function(const Function *function, Arena *scratch, Host host);
// The same for a func.func, which may call the others of its module.
Interpreter *interpreter_for_func(Ir *ir, const Op *func, Arena *scratch, Host host);

// Runs the function on one argument for each parameter, cut to its width. Entering a block takes
// one unit of `fuel`. A memref or FIR reference is given memory of its own, and its argument is the
// size of each dimension that the type leaves open.
Outcome interpret(Interpreter *it, const Int *arguments, uint64_t fuel);

// What the last run returned.
IntVec interpreter_results(const Interpreter *it);
// The operation at which the last run ended.
const Op *interpreter_last_op(const Interpreter *it);
// The value that `value`, of the function being run, was last given; POISON if none yet.
Int interpreter_value(Interpreter *it, const Value *value);
// The elements of the memory that `interpret` gave to a parameter; none if it gave it no memory.
IntVec interpreter_argument_memory(Interpreter *it, const Value *parameter);
// A hash of what the run has left in memory so far.
uint64_t interpreter_memory_digest(const Interpreter *it);
// For the host, while it stands in for a call.
void interpreter_store_byte(Interpreter *it, uint64_t address, Int byte);
// What memory holds now; POISON where an access would be undefined.
Int interpreter_peek_byte(Interpreter *it, uint64_t address);
