#include "ir/llvm/references.h"

#include "ir/build.h"
#include "ir/llvm/variable.h"

// Both kinds of type start with their address, also where a length follows it.
static bool holds_reference(LlvmDebug *debug, const Value *slot) {
  const Binding *variable = llvm_resident(debug, slot);
  if (!variable || variable->offset)
    return false;
  Str type = llvm_debug_node(debug->reader, variable->variable->type)->name;
  return str_starts_with(type, "&") || str_starts_with(type, "NonNull<");
}

void llvm_assume_references(LlvmDebug *debug) {
  LlvmReader *reader = debug->reader;
  const Function *function = debug->body->function;
  Node unit = llvm_debug_node(reader, llvm_symbol_node(reader, debug->body->symbol))->unit;
  if (!str_is(llvm_debug_node(reader, unit)->language, "DW_LANG_Rust"))
    return;
  Builder b = {.ir = function->ir};
  region_each_block (block, function->body)
    block_each_op (op, block) {
      if (op->code != OP_STORE || op->operands[0]->type->kind != TYPE_POINTER ||
          !value_def_if(op->operands[1], OP_SLOT) || !holds_reference(debug, op->operands[1]))
        continue;
      builder_before(&b, op);
      Value *null = ir_constant(b.ir, op->operands[0]->type, INT_ZERO);
      build_op(&b, OP_ASSUME, (Value *[]){build_compare(&b, CMP_NE, op->operands[0], null)}, 1);
    }
}
