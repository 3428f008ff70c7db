// Attributes of functions, calls, parameters and results.
#pragma once

#include "ir/llvm/type.h"

// The function attributes that matter here. Those of a call and of its callee combine by `|`.
typedef enum {
  NO_ARGUMENT_READ = 1 << 0,
  NO_ARGUMENT_WRITE = 1 << 1,
  NO_INACCESSIBLE_READ = 1 << 2, // of memory that the module cannot reach
  NO_INACCESSIBLE_WRITE = 1 << 3,
  NO_OTHER_READ = 1 << 4,
  NO_OTHER_WRITE = 1 << 5,
  NO_UNWIND = 1 << 6,
  WILL_RETURN = 1 << 7,
  MUST_PROGRESS = 1 << 8,
  RETURNS_TWICE = 1 << 9,
  NULL_IS_VALID = 1 << 10,
  CONVERGENT = 1 << 11,
  STRICT_FLOATS = 1 << 12, // strictfp: the floating-point environment may be any
  FLUSHES_SUBNORMALS = 1 << 13,
  HAS_SSE2 = 1 << 14,
  LACKS_SSE2 = 1 << 15,
  CATCHES_FAULTS = 1 << 16, // its personality is one of SEH

  NO_ARGUMENT_ACCESS = NO_ARGUMENT_READ | NO_ARGUMENT_WRITE,
  NO_INACCESSIBLE_ACCESS = NO_INACCESSIBLE_READ | NO_INACCESSIBLE_WRITE,
  NO_OTHER_ACCESS = NO_OTHER_READ | NO_OTHER_WRITE,
  NO_READ = NO_ARGUMENT_READ | NO_INACCESSIBLE_READ | NO_OTHER_READ,
  NO_WRITE = NO_ARGUMENT_WRITE | NO_INACCESSIBLE_WRITE | NO_OTHER_WRITE,
  NO_ACCESS = NO_READ | NO_WRITE,
} Behaviour;

typedef struct {
  uint32_t behaviour;
  uint32_t least_vscale, greatest_vscale; // 0 where there is no bound
} Attributes;

typedef struct {
  ValueAttributes value;
  uint32_t range_width;
  bool is_nonnull, is_dereferenceable;
  bool is_copied; // the callee gets a copy of what the pointer points to
} ParameterAttributes;

// Each takes as many attributes as there are, and adds them to what is known.
void llvm_read_function_attributes(LlvmReader *reader, Lexer *in, Attributes *attributes);
void llvm_read_parameter_attributes(Lexer *in, ParameterAttributes *attributes);
// Adds what `#number` says.
void llvm_add_attribute_group(LlvmReader *reader, uint64_t number, Attributes *attributes);
// Adds an attribute of which only the first word matters. Gives false for any other token.
bool llvm_add_parameter_attribute(int kind, ParameterAttributes *attributes);

// Whether the attribute never has arguments in brackets.
static inline bool is_bare_attribute(int kind) {
  return kind == K_noundef || kind == K_nonnull;
}

static inline bool is_alignment(uint64_t number) {
  return number && !(number & (number - 1));
}

// Gives `value` the attributes that suit its type. `behaviour` is that of the function it is in.
void llvm_set_attributes(Arena *arena, Value *value, const ParameterAttributes *attributes,
                         uint32_t behaviour);
// The flags of a call. One that has an edge to unwind by need not be free of unwinding to return.
uint32_t llvm_call_flags(uint32_t behaviour, bool has_unwind_edge);
