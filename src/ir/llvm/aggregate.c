// Reads the instructions that take vectors, arrays and structs apart and put them together.
#include "ir/llvm/body.h"

enum { MAX_INSERTIONS = 32, SEVERAL_INDICES = UINT32_MAX / 2 };

// NULL if the operands do not suit the instruction.
static LlvmType *lane_result_type(Body *body, int keyword, Value *const *operands) {
  LlvmType *vector = type_of(operands[0]), *second = type_of(operands[1]);
  if (vector->form != FORM_VECTOR)
    return NULL;
  if (keyword == K_extractelement)
    return second->type.kind == TYPE_INTEGER ? vector->element : NULL;
  LlvmType *third = type_of(operands[2]);
  if (keyword == K_insertelement)
    return second == vector->element && third->type.kind == TYPE_INTEGER ? vector : NULL;
  bool is_mask = third->form == FORM_VECTOR && third->element->type.kind == TYPE_INTEGER &&
                 third->is_scalable == vector->is_scalable && operands[2]->def &&
                 !operands[2]->def->block;
  return second == vector && is_mask ? llvm_type_shaped_as(body->reader, third, vector->element)
                                     : NULL;
}

Op *llvm_read_lane_operation(Body *body, int keyword) {
  Value *operands[3] = {0};
  uint32_t count = keyword == K_extractelement ? 2 : 3;
  open_operands(body);
  for (uint32_t i = 0; i < count; i++) {
    if (i)
      expect(&body->in, ',');
    operands[i] = llvm_read_typed_value(body);
  }
  LlvmType *type = lane_result_type(body, keyword, operands);
  if (!type)
    reject(&body->in, body->position, "these operands do not suit this vector instruction");
  OpCode code = keyword == K_extractelement  ? OP_EXTRACT_LANE
                : keyword == K_insertelement ? OP_INSERT_LANE
                                             : OP_SHUFFLE;
  return llvm_emit(body, code, 0, type, operands, count);
}

// Takes `, 1, 0`, and gives the type of that part. `*index` is the index, if there is just one.
// `offset` may be NULL; else it is moved on to the part, if the type has a size.
static LlvmType *read_indices(Body *body, LlvmType *type, uintptr_t *index, uint64_t *offset) {
  Lexer *in = &body->in;
  uint32_t count = 0;
  expect(in, ',');
  do {
    uint32_t position = here(in);
    *index = llvm_take_number(in, SEVERAL_INDICES - 1);
    LlvmType *part = llvm_type_part(body->reader, in, type, *index);
    if (!part)
      reject(in, position, "%.*s has no such part", STR_ARG(type->type.text));
    if (offset && llvm_type_measure(body->reader, in, type))
      *offset += type->form == FORM_STRUCT ? type->offsets[*index] : *index * part->size;
    type = part;
    count++;
  } while (take_operand_comma(in));
  if (count > 1)
    *index = SEVERAL_INDICES;
  return type;
}

// With several indices it stays an OTHER. Such an insertion has its offset plus 1 in `data.bytes`.
static void note_index(Op *op, OpCode code, uintptr_t index) {
  if (index == SEVERAL_INDICES)
    return;
  op->code = code;
  op->flags = 0;
  op->data.field = (uint32_t)index;
}

Op *llvm_read_extractvalue(Body *body, int keyword) {
  (void)keyword;
  open_operands(body);
  Value *whole = llvm_read_typed_value(body);
  uintptr_t index;
  LlvmType *type = read_indices(body, type_of(whole), &index, NULL);
  Op *op = llvm_emit(body, OP_OTHER, FLAGS_PURE, type, &whole, 1);
  note_index(op, OP_EXTRACT_FIELD, index);
  if (op->code == OP_EXTRACT_FIELD)
    vec_push(body->arena, &body->extractions, op);
  return op;
}

Op *llvm_read_insertvalue(Body *body, int keyword) {
  (void)keyword;
  open_operands(body);
  Value *whole = llvm_read_typed_value(body);
  expect(&body->in, ',');
  uint32_t position = here(&body->in);
  Value *part = llvm_read_typed_value(body);
  uintptr_t index;
  uint64_t offset = 0;
  llvm_check_type(body, position, type_of(part),
                  read_indices(body, type_of(whole), &index, &offset));
  Op *op = llvm_emit(body, OP_OTHER, FLAGS_PURE, type_of(whole), (Value *[]){whole, part}, 2);
  if (index == SEVERAL_INDICES && type_of(whole)->has_size)
    op->data.bytes = offset + 1;
  note_index(op, OP_INSERT_FIELD, index);
  return op;
}

InsertedPartVec llvm_nested_parts(Arena *arena, const Value *aggregate) {
  InsertedPartVec parts = {0};
  const Op *op = aggregate->def;
  for (int step = 0; op && step < MAX_INSERTIONS; step++, op = op->operands[0]->def) {
    bool is_nested = op->code == OP_OTHER && op->operand_count == 2 && op->data.bytes;
    if ((!is_nested && op->code != OP_INSERT_FIELD) || !op->operands[1]->width)
      break;
    vec_each (later, &parts)
      is_nested &= later->offset != op->data.bytes - 1;
    if (is_nested)
      vec_push(arena, &parts, (InsertedPart){op->operands[1], op->data.bytes - 1});
  }
  return parts;
}

static void become(Body *body, Op *op, OpCode code, Value *const *operands, uint32_t count) {
  op->code = code;
  op->flags = 0;
  op->operands = arena_copy(body->arena, operands, count * sizeof(Value *));
  op->operand_count = count;
}

static void resolve_checked(Body *body, Op *op, bool is_flag, const Op *call) {
  const Symbol *callee = llvm_symbol_named(body->reader, call->data.callee);
  const Intrinsic *intrinsic = callee ? callee->intrinsic : NULL;
  if (!intrinsic || intrinsic->kind != INTRINSIC_CHECKED)
    return;
  become(body, op, is_flag ? OP_OVERFLOWS : intrinsic->code, call->operands, 2);
  if (is_flag) {
    op->data.checked.code = intrinsic->code;
    op->data.checked.signedness = intrinsic->signedness;
  }
}

static void resolve_extraction(Body *body, Op *op) {
  const Op *source = op->operands[0]->def;
  if (source && source->code == OP_CALL)
    resolve_checked(body, op, op->data.field == 1, source);
  for (int step = 0; source && source->code == OP_INSERT_FIELD && step < MAX_INSERTIONS; step++) {
    if (source->data.field == op->data.field) {
      become(body, op, OP_COPY, &source->operands[1], 1);
      return;
    }
    source = source->operands[0]->def;
  }
}

// This waits for the end of the function, since a definition may follow its use in the text.
void llvm_resolve_extractions(Body *body) {
  vec_each (op, &body->extractions)
    resolve_extraction(body, *op);
}
