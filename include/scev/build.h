// Building a function in memory.
//
// A function is a graph of blocks in SSA form, over integers of any width. A block has parameters
// in place of phis, and each edge to it carries their values. The first block is the entry, and its
// parameters are the function's. Names may be NULL. A function cannot change once it is queried.
#ifndef SCEV_BUILD_H
#define SCEV_BUILD_H

#include <scev/context.h>

#ifdef __cplusplus
extern "C" {
#endif

SCEV_API scev_function *scev_function_new(scev_context *context, const char *name);
SCEV_API scev_block *scev_block_new(scev_function *function, const char *name);
SCEV_API scev_value *scev_block_parameter(scev_block *block, unsigned width, const char *name);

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

// Each of these adds an operation at the end of `block`.
SCEV_API scev_value *scev_build_constant(scev_block *block, unsigned width, int64_t value);
SCEV_API scev_value *scev_build_binary(scev_block *block, scev_opcode opcode, unsigned flags,
                                       scev_value *left, scev_value *right);
SCEV_API scev_value *scev_build_compare(scev_block *block, scev_predicate predicate,
                                        scev_value *left, scev_value *right);
SCEV_API scev_value *scev_build_select(scev_block *block, scev_value *condition, scev_value *then,
                                       scev_value *otherwise);
// Truncates or extends.
SCEV_API scev_value *scev_build_cast(scev_block *block, scev_value *value, unsigned width,
                                     scev_signedness signedness);
// Stands for anything else: an operation with any effects and any result.
SCEV_API scev_value *scev_build_opaque(scev_block *block, unsigned width, const char *name);

// Every block ends in one of these. A list of arguments has a value for each parameter that its
// target has, and may be NULL if there are none.
SCEV_API bool scev_build_jump(scev_block *block, scev_block *target, scev_value *const *arguments);
SCEV_API bool scev_build_branch(scev_block *block, scev_value *condition, scev_block *then,
                                scev_value *const *then_arguments, scev_block *otherwise,
                                scev_value *const *otherwise_arguments);
SCEV_API bool scev_build_return(scev_block *block);

#ifdef __cplusplus
}
#endif

#endif
