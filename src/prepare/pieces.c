#include "prepare/pieces.h"

#include "ir/build.h"
#include "ir/llvm/fields.h"
#include "prepare/preparation.h"

Value *address_plus(Builder *b, Value *address, int64_t offset) {
  Value *distance = ir_constant(b->ir, ir_integer_type(b->ir, address->width), int_of(offset));
  return build_value(b, OP_PTR_ADD, address->type, (Value *[]){address, distance}, 2);
}

bool access_split(const Function *function, Op *access, uint32_t bytes) {
  const Type *type = access_type(access);
  uint32_t sizes[2] = {bytes, access->data.access.bytes - bytes};
  if (type->kind != TYPE_INTEGER || type->width != 8 * access->data.access.bytes ||
      access->flags & FLAG_ORDERED || llvm_is_big_endian(function))
    return false;
  Builder b = {.ir = function->ir};
  builder_before(&b, access);
  Value *sum = NULL;
  for (uint32_t i = 0; i < 2; i++) {
    const Type *narrow = ir_integer_type(b.ir, 8 * sizes[i]);
    Value *address = address_plus(&b, *access_address(access), i ? bytes : 0);
    Value *shift = ir_constant(b.ir, type, int_of(i ? 8 * (int64_t)bytes : 0));
    if (access->code == OP_STORE) {
      Value *piece = build_binary(&b, OP_LSHR, access->operands[0], shift, 0);
      Value *operands[] = {build_cast(&b, OP_TRUNC, piece, narrow), address};
      build_op(&b, OP_STORE, operands, 2)->data.access.bytes = sizes[i];
      continue;
    }
    Value *piece = build_value(&b, OP_LOAD, narrow, &address, 1);
    piece->def->data.access.bytes = sizes[i];
    piece = build_binary(&b, OP_SHL, build_cast(&b, OP_ZEXT, piece, type), shift, 0);
    sum = sum ? build_binary(&b, OP_ADD, sum, piece, 0) : piece;
  }
  if (sum)
    op_forward(access, sum);
  else
    op_discard(access);
  return true;
}
