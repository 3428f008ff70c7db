// What the rest of a whole program tells of one function: what its calls write, and its constants.
#pragma once

#include "ir/cfg.h"

#define NO_OPERAND UINT32_MAX

// A region is a class of objects, or 0 if that is not known. Its number is odd if something outside
// the program may know their addresses. An access of this one may go to any such object: it is by
// a name that the program does not define, as a linker's `__start_table`, or by a pointer that
// outside code may have chosen, or it drives a device.
enum { REGION_OUTSIDE = 1 };

static inline bool regions_may_overlap(uint32_t a, uint32_t b) {
  return !a || !b || a == b || (a & b & 1 && (a == REGION_OUTSIDE || b == REGION_OUTSIDE));
}

// Some bytes that a call may write.
typedef struct {
  const Value *global; // at which they lie, or else
  uint32_t operand;    // the argument, or NO_OPERAND for anywhere in the region
  int64_t offset;
  uint32_t bytes; // 0 for any part of that object
  uint32_t region;
} Written;

// All that a call may write, besides inaccessible memory.
typedef struct {
  Vec(Written) written;
  bool writes_escaped; // any memory that is not private
  bool writes_library; // the C library's own, such as errno
} CallWrites;

typedef struct Environment {
  void *context;
  // Called once slots are promoted. It fills in the last three members, and may add operations.
  void (*expand)(void *context, Cfg *cfg);
  // As in `Program`, for a variable of any file.
  bool (*read_constant)(void *context, Arena *arena, const Global *global, uint64_t offset,
                        uint32_t bytes, Int *value);
  bool inlines_all; // small calls, and not only those that loops depend on
  Map calls;        // of CallWrites, by the id of an operation
  ValueVec exposed; // the private globals that any other operation with unknown effects may write
  bool has_no_privates; // private globals count as any others
} Environment;

// NULL if nothing is known of it.
static inline const CallWrites *environment_writes(const Function *function, const Op *op) {
  return function->environment ? map_get(&function->environment->calls, op->id) : NULL;
}

static inline const Value *written_base(const Written *written, const Op *call) {
  return written->global || written->operand == NO_OPERAND ? written->global
                                                           : call->operands[written->operand];
}

// The integer of `bytes` bytes at `offset` in a constant global, if that is known.
static inline bool function_read_constant(const Function *function, Arena *arena,
                                          const Global *global, uint64_t offset, uint32_t bytes,
                                          Int *value) {
  const Environment *environment = function->environment;
  const Program *program = function->program;
  return environment
             ? environment->read_constant(environment->context, arena, global, offset, bytes, value)
             : program &&
                   program->read_constant(program->context, arena, global, offset, bytes, value);
}
