// Debug information of LLVM IR: where operations come from. spelling.h has the names of values.
//
// Nothing is parsed before it is asked for, so a question may fail on malformed metadata.
// Every question may be asked after `function_prepare`. Results live in the arena of the function.
#pragma once

#include "ir/cfg.h"
#include "ir/llvm/reader.h"

typedef struct LlvmDebug LlvmDebug;

typedef struct SourcePlace {
  Str file, directory;   // as the compiler wrote them, without escapes; `file` may be relative
  Str checksum;          // of the file as it was compiled, in hexadecimal; empty if there is none
  uint32_t line, column; // from 1; 0 if unknown
  Str function;          // the source name of the function whose text this is
  const struct SourcePlace *inlined_at; // the call that brought it here, or NULL
} SourcePlace;

// What the optimizer says that it did to a loop.
typedef struct {
  bool is_vectorized; // the vector loop, or the scalar one that finishes its work
  bool is_unrolled;   // likewise, the unrolled loop or its remainder
  uint32_t peeled;    // iterations that now run outside the loop
  bool wants_vectors; // a directive asks for that
} LoopHistory;

// `function` is what `llvm_read_function` gave. This call costs next to nothing, and also serves a
// module without debug information.
LlvmDebug *llvm_debug_new(const Function *function);

// These three give NULL if the place is unknown. A loop is where its statement starts.
const SourcePlace *llvm_debug_function(LlvmDebug *debug);
const SourcePlace *llvm_debug_op(LlvmDebug *debug, const Op *op);
const SourcePlace *llvm_debug_loop(LlvmDebug *debug, const Loop *loop);

// The block in which the body of a loop statement starts, after the statement's own condition.
// NULL in optimized code, and where the compiler does not mark its statements.
const Block *llvm_debug_loop_body(LlvmDebug *debug, const Cfg *cfg, const Loop *loop);

// The value that the input calls by a number, as in `%7`, even if it has been removed; or NULL.
const Value *llvm_numbered_value(const LlvmDebug *debug, uint64_t number);

LoopHistory llvm_debug_history(LlvmDebug *debug, const Loop *loop);
