// Expands getelementptr into arithmetic on bytes.
//
// The flags hold for each step of the original: `nusw` and `nuw` say that truncating an index,
// scaling it and adding it to the address do not wrap, and `inbounds` that every address on the way
// is in bounds. So steps keep their order, and only constant ones that are neighbours merge.
#include "ir/llvm/body.h"

typedef struct {
  Body *body;
  uint32_t flags;
  LlvmType *offset_type;
  Value *address;
  Int pending; // the sum of the constant steps that have not been added yet
  Op *last;
} Walk;

static void add_offset(Walk *walk, Value *offset, uint32_t flags) {
  walk->last = llvm_emit(walk->body, OP_PTR_ADD, flags, type_of(walk->address),
                         (Value *[]){walk->address, offset}, 2);
  walk->address = op_result(walk->last);
}

// Steps that each fit the signed range may have a sum that does not.
static void add_pending(Walk *walk) {
  if (int_is(walk->pending, 0))
    return;
  Int wrapped = int_wrap(walk->body->arena, walk->pending, walk->address->width, SIGNED);
  uint32_t flags = int_equal(wrapped, walk->pending) ? walk->flags : walk->flags & FLAG_NUW;
  add_offset(walk, llvm_constant(walk->body, walk->offset_type, wrapped), flags);
  walk->pending = INT_ZERO;
}

static void add_scaled(Walk *walk, Value *index, uint64_t scale) {
  Body *body = walk->body;
  const Int *constant = value_constant(index);
  uint32_t width = walk->address->width, wraps = walk->flags & (FLAG_NSW | FLAG_NUW);
  if (constant) {
    Int count = int_wrap(body->arena, *constant, index->width, SIGNED);
    walk->pending =
        int_add(body->arena, walk->pending, int_mul(body->arena, count, int_of_unsigned(scale)));
    return;
  }
  add_pending(walk);
  if (index->width < width)
    index = op_result(llvm_emit(body, OP_SEXT, 0, walk->offset_type, &index, 1));
  else if (index->width > width)
    index = op_result(llvm_emit(body, OP_TRUNC, wraps, walk->offset_type, &index, 1));
  if (scale != 1) {
    Value *factors[] = {index, llvm_constant(body, walk->offset_type, int_of_unsigned(scale))};
    index = op_result(llvm_emit(body, OP_MUL, wraps, walk->offset_type, factors, 2));
  }
  add_offset(walk, index, walk->flags);
}

// The type that an index after the first selects from `type`.
static LlvmType *indexed_type(Body *body, LlvmType *type, const Value *index) {
  if (type->form == FORM_ARRAY || type->form == FORM_VECTOR)
    return type->element;
  const Int *field = value_constant(index);
  LlvmType *part =
      field && !field->high ? llvm_type_part(body->reader, &body->in, type, field->low) : NULL;
  if (!part)
    reject(&body->in, body->position, "an index of this getelementptr selects no part of %.*s",
           STR_ARG(type->type.text));
  return part;
}

static Op *expand(Body *body, uint32_t flags, LlvmType *type, uint32_t first) {
  Value *base = body->operands.at[first];
  Walk walk = {body, flags, llvm_integer_type(body->reader, base->width), base, INT_ZERO, NULL};
  for (uint32_t i = first + 1; i < body->operands.count; i++) {
    Value *index = body->operands.at[i];
    LlvmType *whole = type;
    if (i > first + 1)
      type = indexed_type(body, whole, index);
    if (i > first + 1 && whole->form == FORM_STRUCT) {
      uint64_t offset = whole->offsets[value_constant(index)->low];
      walk.pending = int_add(body->arena, walk.pending, int_of_unsigned(offset));
    } else {
      // The lanes of a vector are packed without padding.
      uint64_t size = llvm_type_store_size(body->reader, &body->in, type);
      add_scaled(&walk, index, i > first + 1 && whole->form == FORM_VECTOR ? size : type->size);
    }
  }
  bool is_one_element = body->operands.count == first + 2 &&
                        int_equal(int_abs(body->arena, walk.pending), int_of_unsigned(type->size));
  add_pending(&walk);
  if (walk.last && is_one_element)
    walk.last->flags |= FLAG_ONE_ELEMENT;
  body->operands.count = first;
  return walk.last ? walk.last : llvm_emit(body, OP_COPY, 0, type_of(base), &base, 1);
}

Op *llvm_emit_getelementptr(Body *body, uint32_t flags, LlvmType *type, uint32_t first) {
  LlvmType *result = type_of(body->operands.at[first]);
  for (uint32_t i = first + 1; i < body->operands.count && result->form != FORM_VECTOR; i++)
    result = llvm_type_shaped_as(body->reader, type_of(body->operands.at[i]), result);
  if (result->is_plain_pointer && llvm_type_measure(body->reader, &body->in, type))
    return expand(body, flags & (FLAG_NSW | FLAG_NUW | FLAG_INBOUNDS), type, first);
  return emit_pushed(body, OP_OTHER, FLAGS_PURE, result, first);
}

Op *llvm_read_getelementptr(Body *body, int keyword) {
  (void)keyword;
  Lexer *in = &body->in;
  uint32_t flags = llvm_read_flags(in);
  if (take(in, K_inrange))
    llvm_skip(in);
  open_operands(body);
  LlvmType *type = llvm_read_value_type(body);
  expect(in, ',');
  uint32_t first = body->operands.count;
  push_operand(body, llvm_read_value_of_kind(body, TYPE_POINTER));
  while (take_operand_comma(in)) {
    take(in, K_inrange);
    push_operand(body, llvm_read_value_of_kind(body, TYPE_INTEGER));
  }
  return llvm_emit_getelementptr(body, flags, type, first);
}
