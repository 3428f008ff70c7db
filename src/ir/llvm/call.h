// A call, an invoke or a callbr, between its text and its operation.
#pragma once

#include "ir/llvm/body.h"

typedef struct {
  int keyword;
  uint32_t flags;
  LlvmType *type; // of the result; NULL for void
  ParameterAttributes result;
  Attributes attributes;
  const Symbol *callee; // NULL unless the call is direct
  Value *pointer;       // of an indirect call
  uint32_t overridden;  // attributes that do not hold for this call, as with operand bundles
  uint32_t first, argument_count;
} Call;

InstructionReader llvm_read_call;

// Notes the call as a debug record if it is one. `position` is that of its opening bracket.
void llvm_note_debug_call(Body *body, const Call *call, uint32_t position);
// Takes the operands from `call->first` on. Gives NULL if the call leaves no operation.
Op *llvm_emit_call(Body *body, Call *call);
// The terminator that follows the call of an invoke or a callbr, as yet without edges.
Op *llvm_emit_fork(Body *body, int keyword);

// Whether what the callee's header says of its result holds for the call's.
static inline bool inherits_result(const Call *call) {
  return call->type && call->callee && call->callee->type == call->type;
}
