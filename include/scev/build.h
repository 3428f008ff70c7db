// Building a function in memory.
//
// A function is a graph of blocks in SSA form, over integers and pointers. A block has parameters
// in place of phis, and each edge to it carries their values. The first block is the entry, and its
// parameters are the function's. Names may be NULL. Once a function is queried, it can gain only
// constants.
#ifndef SCEV_BUILD_H
#define SCEV_BUILD_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

SCEV_API scev_function *scev_function_new(scev_context *context, const char *name);
SCEV_API scev_block *scev_block_new(scev_function *function, const char *name);
SCEV_API scev_value *scev_block_parameter(scev_block *block, unsigned width, const char *name);
SCEV_API scev_value *scev_block_pointer_parameter(scev_block *block, unsigned width,
                                                  const char *name);
// Where the block starts in the source. That of a loop's header is the position of the loop.
SCEV_API bool scev_block_set_position(scev_block *block, const char *file, unsigned line,
                                      unsigned column);

// Promises about a parameter of the entry, a load or a call. The first is that its bits are those
// of a number from `low` to `high`. The second is LLVM's `noalias`, or C's `restrict`, and is not
// for a load.
SCEV_API bool scev_value_set_range(scev_value *value, int64_t low, int64_t high);
SCEV_API bool scev_value_set_noalias(scev_value *pointer);

// These mean what LLVM's instructions of the same names do. A comparison gives one bit.
typedef enum {
  SCEV_OP_ADD,
  SCEV_OP_SUB,
  SCEV_OP_MUL,
  SCEV_OP_UDIV,
  SCEV_OP_SDIV,
  SCEV_OP_UREM,
  SCEV_OP_SREM,
  SCEV_OP_AND,
  SCEV_OP_OR,
  SCEV_OP_XOR,
  SCEV_OP_SHL,
  SCEV_OP_LSHR,
  SCEV_OP_ASHR,
  SCEV_OP_UMIN,
  SCEV_OP_UMAX,
  SCEV_OP_SMIN,
  SCEV_OP_SMAX,
} scev_opcode;

typedef enum {
  SCEV_CMP_EQ,
  SCEV_CMP_NE,
  SCEV_CMP_SLT,
  SCEV_CMP_SLE,
  SCEV_CMP_SGT,
  SCEV_CMP_SGE,
  SCEV_CMP_ULT,
  SCEV_CMP_ULE,
  SCEV_CMP_UGT,
  SCEV_CMP_UGE,
} scev_predicate;

typedef enum { SCEV_UNSIGNED, SCEV_SIGNED } scev_signedness;

// The result is poison if it overflows as a signed, or as an unsigned, integer.
enum { SCEV_NSW = 1 << 0, SCEV_NUW = 1 << 1 };

// Each of these adds an operation at the end of `block`. Pointers can be compared and selected.
SCEV_API scev_value *scev_build_constant(scev_block *block, unsigned width, int64_t value);
SCEV_API scev_value *scev_build_binary(scev_block *block, scev_opcode opcode, unsigned flags,
                                       scev_value *left, scev_value *right);
SCEV_API scev_value *scev_build_compare(scev_block *block, scev_predicate predicate,
                                        scev_value *left, scev_value *right);
SCEV_API scev_value *scev_build_select(scev_block *block, scev_value *condition, scev_value *then,
                                       scev_value *otherwise);
// Truncates or extends. A pointer becomes an integer.
SCEV_API scev_value *scev_build_cast(scev_block *block, scev_value *value, unsigned width,
                                     scev_signedness signedness);
// Stands for anything else: an operation with any effects and any result.
SCEV_API scev_value *scev_build_opaque(scev_block *block, unsigned width, const char *name);
// It is undefined behaviour to get here unless the condition holds.
SCEV_API bool scev_build_assume(scev_block *block, scev_value *condition);

enum {
  SCEV_INBOUNDS = 1 << 2, // the address is poison if it leaves the object that it is based on
  SCEV_VOLATILE = 1 << 3, // of a load or a store
  SCEV_POINTER = 1 << 4,  // the load or the call gives a pointer
  // What is known of a call. Without these it may do anything.
  SCEV_NO_READ = 1 << 5,
  SCEV_NO_WRITE = 1 << 6,
  SCEV_ONLY_ARGUMENTS = 1 << 7, // it touches only memory that its pointer arguments are based on
  SCEV_RETURNS = 1 << 8,        // it does not exit, throw or run for ever
  SCEV_PURE = SCEV_NO_READ | SCEV_NO_WRITE | SCEV_RETURNS,
};

// An integer as a pointer of the same width.
SCEV_API scev_value *scev_build_pointer(scev_block *block, scev_value *integer);
// `pointer` moved by a signed number of bytes. It takes SCEV_INBOUNDS and SCEV_NUW.
SCEV_API scev_value *scev_build_offset(scev_block *block, unsigned flags, scev_value *pointer,
                                       scev_value *bytes);
// Accesses are of whole bytes. A store, and a call of width 0, give a value that only stands for
// the operation, and is no operand.
SCEV_API scev_value *scev_build_load(scev_block *block, unsigned flags, scev_value *address,
                                     unsigned width, const char *name);
SCEV_API scev_value *scev_build_store(scev_block *block, unsigned flags, scev_value *address,
                                      scev_value *value);
SCEV_API scev_value *scev_build_call(scev_block *block, unsigned flags,
                                     scev_value *const *arguments, size_t count, unsigned width,
                                     const char *name);

// Every block ends in one of these. A list of arguments has a value for each parameter that its
// target has, and may be NULL if there are none.
SCEV_API bool scev_build_jump(scev_block *block, scev_block *target, scev_value *const *arguments);
SCEV_API bool scev_build_branch(scev_block *block, scev_value *condition, scev_block *then,
                                scev_value *const *then_arguments, scev_block *otherwise,
                                scev_value *const *otherwise_arguments);
SCEV_API bool scev_build_return(scev_block *block);

typedef struct {
  int64_t value;
  scev_block *target;
  scev_value *const *arguments;
} scev_case;

SCEV_API bool scev_build_switch(scev_block *block, scev_value *selector, const scev_case *cases,
                                size_t count, scev_block *otherwise,
                                scev_value *const *otherwise_arguments);

#ifdef __cplusplus
}
#endif

#endif
