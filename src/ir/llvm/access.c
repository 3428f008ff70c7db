// Reads the instructions that allocate, read and write memory.
#include "ir/llvm/body.h"

static Value *read_address(Body *body) {
  uint32_t position = here(&body->in);
  Value *address = llvm_read_value_of_kind(body, TYPE_POINTER);
  if (!address->width)
    reject(&body->in, position, "expected one pointer, found a vector");
  return address;
}

static void skip_orderings(Lexer *in) {
  if (take(in, K_syncscope))
    llvm_skip(in);
  while (take(in, TOKEN_WORD))
    continue;
}

static uint64_t slot_size(Body *body, LlvmType *type, const Value *count) {
  const Int *constant = count ? value_constant(count) : &INT_ONE;
  uint64_t bytes;
  if (!llvm_type_measure(body->reader, &body->in, type) || !constant || constant->high ||
      __builtin_mul_overflow(type->size, constant->low, &bytes))
    return 0;
  return bytes;
}

Op *llvm_emit_alloca(Body *body, LlvmType *type, Value *count, uint32_t space,
                     ParameterAttributes *attributes) {
  Op *op = llvm_emit(body, OP_SLOT, 0, llvm_pointer_type(body->reader, space), &count,
                     count && !value_constant(count));
  op->data.bytes = slot_size(body, type, count);
  attributes->is_dereferenceable = attributes->value.is_defined = true;
  llvm_set_attributes(body->arena, op_result(op), attributes, body->symbol->attributes.behaviour);
  return op;
}

Op *llvm_read_alloca(Body *body, int keyword) {
  (void)keyword;
  Lexer *in = &body->in;
  while (take(in, K_inalloca) || take(in, TOKEN_WORD))
    continue;
  LlvmType *type = llvm_read_value_type(body);
  Value *count = NULL;
  uint32_t space = 0;
  ParameterAttributes attributes = {0};
  while (take_operand_comma(in)) {
    if (sees(in, K_align))
      llvm_read_parameter_attributes(in, &attributes);
    else if (sees(in, K_addrspace))
      space = llvm_read_address_space(in, 0);
    else
      count = llvm_read_value_of_kind(body, TYPE_INTEGER);
  }
  return llvm_emit_alloca(body, type, count, space, &attributes);
}

static Op *finish_access(Body *body, Op *op, LlvmType *type) {
  uint64_t bytes = llvm_type_store_size(body->reader, &body->in, type);
  op->data.access.bytes = bytes <= UINT32_MAX ? (uint32_t)bytes : 0;
  if (op->flags)
    skip_orderings(&body->in);
  return op;
}

Op *llvm_emit_load(Body *body, uint32_t flags, LlvmType *type, Value *address) {
  return finish_access(body, llvm_emit(body, OP_LOAD, flags, type, &address, 1), type);
}

Op *llvm_read_load(Body *body, int keyword) {
  (void)keyword;
  uint32_t flags = llvm_read_flags(&body->in) & (FLAG_ORDERED | FLAG_ATOMIC);
  LlvmType *type = llvm_read_value_type(body);
  expect(&body->in, ',');
  return llvm_emit_load(body, flags, type, read_address(body));
}

// Flang stores an array's descriptor whole, and loads its bounds one by one. Storing those once
// more changes nothing, and lets the loads find them.
static void store_nested_parts(Body *body, const Value *aggregate, Value *address) {
  InsertedPartVec parts = llvm_nested_parts(body->arena, aggregate);
  vec_each (part, &parts) {
    Value *offset = llvm_constant(body, llvm_integer_type(body->reader, address->width),
                                  int_of_unsigned(part->offset));
    Op *place = llvm_emit(body, OP_PTR_ADD, 0, type_of(address), (Value *[]){address, offset}, 2);
    llvm_emit_store(body, 0, part->value, op_result(place));
  }
}

Op *llvm_emit_store(Body *body, uint32_t flags, Value *value, Value *address) {
  Op *op = llvm_emit(body, OP_STORE, flags, NULL, (Value *[]){value, address}, 2);
  if (!value->width && !flags && value_def_if(address, OP_SLOT) &&
      type_of(address)->is_plain_pointer)
    store_nested_parts(body, value, address);
  return finish_access(body, op, type_of(value));
}

Op *llvm_read_store(Body *body, int keyword) {
  (void)keyword;
  uint32_t flags = llvm_read_flags(&body->in) & (FLAG_ORDERED | FLAG_ATOMIC);
  Value *value = llvm_read_typed_value(body);
  expect(&body->in, ',');
  return llvm_emit_store(body, flags, value, read_address(body));
}

// fence, atomicrmw and cmpxchg. They order other threads' accesses, so any memory may change.
Op *llvm_read_atomic(Body *body, int keyword) {
  Lexer *in = &body->in;
  uint32_t first = body->operands.count;
  LlvmType *type = NULL;
  if (keyword != K_fence) {
    take(in, K_weak);
    take(in, K_volatile);
    if (keyword == K_atomicrmw)
      llvm_skip(in);
    push_operand(body, read_address(body));
    for (int i = keyword == K_cmpxchg ? 2 : 1; i--;) {
      expect(in, ',');
      push_operand(body, llvm_read_typed_value(body));
    }
    type = type_of(vec_last(&body->operands));
  }
  if (keyword == K_cmpxchg)
    type = llvm_pair_type(body->reader, type, llvm_integer_type(body->reader, 1));
  skip_orderings(in);
  return emit_pushed(body, OP_OTHER, FLAG_ORDERED | FLAG_RETURNS, type, first);
}

Op *llvm_read_va_arg(Body *body, int keyword) {
  (void)keyword;
  Value *list = read_address(body);
  expect(&body->in, ',');
  return llvm_emit(body, OP_OTHER, FLAG_RETURNS, llvm_read_value_type(body), &list, 1);
}
