#include "ir/llvm/references.h"

#include "ir/build.h"
#include "ir/llvm/origin.h"
#include "ir/llvm/variable.h"

// Both kinds of type start with their address, also where a length follows it.
static bool holds_reference(LlvmDebug *debug, const Value *slot) {
  const Binding *variable = llvm_resident(debug, slot);
  if (!variable || variable->offset)
    return false;
  Str type = llvm_debug_node(debug->reader, variable->variable->type)->name;
  return str_starts_with(type, "&") || str_starts_with(type, "NonNull<");
}

// Whether others may write it while a reference to it lives: through a cell, or through a pointer
// that a pinned value or a future keeps to itself. rustc makes the same exceptions.
static bool may_be_shared(LlvmDebug *debug, Node node, uint32_t *steps) {
  enum { MOST_PARTS = 256 }; // of a larger type nothing is assumed
  const DebugNode *type = llvm_debug_node(debug->reader, node);
  if (!node || str_is(type->tag, "DW_TAG_pointer_type"))
    return false;
  if (++*steps > MOST_PARTS || str_starts_with(type->name, "UnsafeCell<") ||
      str_starts_with(type->name, "UnsafePinned<") || str_is(type->name, "PhantomPinned") ||
      str_starts_with(type->name, "{") || may_be_shared(debug, type->type, steps))
    return true;
  if (!type->elements)
    return false;
  Lexer in = llvm_open_node(debug->reader, type->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in))
    if (may_be_shared(debug, llvm_take_node(debug->reader, &in), steps))
      return true;
  return false;
}

// The parameter is `variable`, a reference to a value of a fixed size, or is where that lives.
static void assume_no_alias(LlvmDebug *debug, Value *parameter, const Binding *variable,
                            bool is_address) {
  if (!variable || !variable->is_parameter || variable->offset)
    return;
  Node node = variable->variable->type;
  const DebugNode *type = llvm_debug_node(debug->reader, node);
  bool is_reference = str_is(type->tag, "DW_TAG_pointer_type") && str_starts_with(type->name, "&");
  if (is_address == is_reference || !type->name.length ||
      may_be_shared(debug, is_reference ? type->type : node, &(uint32_t){0}))
    return;
  ValueAttributes attributes =
      parameter->attributes ? *parameter->attributes : (ValueAttributes){0};
  attributes.is_noalias = true;
  parameter->attributes = arena_copy(debug->arena, &attributes, sizeof attributes);
}

void llvm_assume_references(LlvmDebug *debug) {
  LlvmReader *reader = debug->reader;
  const Function *function = debug->body->function;
  Node unit = llvm_debug_node(reader, llvm_symbol_node(reader, debug->body->symbol))->unit;
  if (!str_is(llvm_debug_node(reader, unit)->language, "DW_LANG_Rust"))
    return;
  Builder b = {.ir = function->ir};
  Block *entry = function->body->first;
  bool is_plain = !llvm_may_be_optimized(debug); // else rustc has written the attributes
  vec_each (parameter, &entry->parameters)
    if (is_plain && (*parameter)->type->kind == TYPE_POINTER)
      assume_no_alias(debug, *parameter, llvm_resident(debug, *parameter), true);
  region_each_block (block, function->body)
    block_each_op (op, block) {
      if (op->code != OP_STORE || op->operands[0]->type->kind != TYPE_POINTER ||
          !value_def_if(op->operands[1], OP_SLOT) || !holds_reference(debug, op->operands[1]))
        continue;
      // The store that gives a parameter its first value has no place in the source.
      if (is_plain && op->operands[0]->owner == entry && op->block == entry &&
          !llvm_attached(&debug->body->locations, op->position))
        assume_no_alias(debug, op->operands[0], llvm_resident(debug, op->operands[1]), false);
      builder_before(&b, op);
      Value *null = ir_constant(b.ir, op->operands[0]->type, INT_ZERO);
      build_op(&b, OP_ASSUME, (Value *[]){build_compare(&b, CMP_NE, op->operands[0], null)}, 1);
    }
}
