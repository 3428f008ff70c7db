// Reads operands: local names, globals, and constants, which are operations in no block.
#include "ir/llvm/body.h"

void llvm_check_type(const Body *body, uint32_t position, const LlvmType *found,
                     const LlvmType *expected) {
  if (found != expected)
    reject(&body->in, position, "expected type %.*s, found %.*s", STR_ARG(expected->type.text),
           STR_ARG(found->type.text));
}

static Op *emit_unplaced(Body *body, OpCode code, LlvmType *type) {
  Op *op = op_new_with_result(body->ir, code, NULL, 0, &type->type);
  op->flags = code == OP_OTHER ? FLAGS_PURE : 0;
  op->position = body->position;
  return op;
}

// Equal constants are mostly one value, which saves time and memory, but nothing relies on that.
Value *llvm_constant(Body *body, LlvmType *type, Int bits) {
  uint32_t width = scalar_of(type)->type.width;
  bits = int_wrap(body->arena, bits, width, UNSIGNED);
  Value **cached =
      &body->constants[hash_mix(width, bits.high ? 0 : bits.low) % CONSTANT_CACHE_SIZE];
  if (!*cached || type_of(*cached) != type || !int_equal((*cached)->def->data.constant, bits)) {
    Op *op = emit_unplaced(body, OP_CONST, type);
    op->data.constant = bits;
    *cached = op_result(op);
  }
  return *cached;
}

static void require(const Body *body, bool is_fit, const LlvmType *type) {
  if (!is_fit)
    reject(&body->in, here(&body->in), "this is no value of type %.*s", STR_ARG(type->type.text));
}

Value *llvm_use_global(Body *body, const Token *name, LlvmType *type) {
  const Symbol *symbol = llvm_symbol(body->reader, &body->in, name);
  void **slot = map_slot(body->arena, &body->group->globals, (uintptr_t)symbol);
  if (!*slot) {
    Op *op = emit_unplaced(body, OP_GLOBAL, type);
    op->data.global = &symbol->global;
    op_result(op)->name = symbol->global.name;
    *slot = op_result(op);
  }
  llvm_check_type(body, position_of(&body->in, name->text.at), type_of(*slot), type);
  return *slot;
}

static Value *read_global(Body *body, LlvmType *type) {
  require(body, type->type.kind == TYPE_POINTER, type);
  Value *value = llvm_use_global(body, &body->in.token, type);
  llvm_next(&body->in);
  return value;
}

static void push_part(Body *body, LlvmType *type) {
  uint32_t position = here(&body->in);
  Value *part = llvm_read_typed_value(body);
  llvm_check_type(body, position, type_of(part), type);
  push_operand(body, part);
}

// The one constant that the operands from `first` on all are, or NULL.
static const Int *common_constant(const Body *body, uint32_t first) {
  const Int *common = value_constant(body->operands.at[first]);
  for (uint32_t i = first + 1; common && i < body->operands.count; i++) {
    const Int *lane = value_constant(body->operands.at[i]);
    if (!lane || !int_equal(*lane, *common))
      return NULL;
  }
  return common;
}

// `<i32 1, i32 2>` or `splat (i32 1)`.
static Value *read_vector(Body *body, LlvmType *type) {
  Lexer *in = &body->in;
  uint32_t first = body->operands.count;
  bool is_splat = take(in, K_splat);
  expect(in, is_splat ? '(' : '<');
  push_part(body, type->element);
  for (uint64_t i = 1; !is_splat && i < type->count; i++) {
    expect(in, ',');
    push_part(body, type->element);
  }
  expect(in, is_splat ? ')' : '>');
  const Int *common = common_constant(body, first);
  if (common) {
    body->operands.count = first;
    return llvm_constant(body, type, *common);
  }
  if (is_splat || type->is_scalable)
    return op_result(emit_pushed(body, OP_OTHER, FLAGS_PURE, type, first));
  return op_result(emit_pushed(body, OP_VECTOR, 0, type, first));
}

static bool is_pair_of_scalars(const LlvmType *type) {
  return type->form == FORM_STRUCT && !type->unread_body && type->count == 2 &&
         type->members[0]->type.width && type->members[1]->type.width;
}

// `{ i32 1, i32 poison }`, from which rustc makes an `Option` by inserting the other field.
static Value *read_pair(Body *body, LlvmType *type) {
  Lexer *in = &body->in;
  uint32_t first = body->operands.count;
  expect(in, '{');
  push_part(body, type->members[0]);
  expect(in, ',');
  push_part(body, type->members[1]);
  expect(in, '}');
  return op_result(emit_pushed(body, OP_VECTOR, 0, type, first));
}

static Value *read_expression(Body *body, LlvmType *type) {
  uint32_t position = here(&body->in);
  Value *value = op_result(llvm_read_operation(body));
  expect(&body->in, ')');
  llvm_check_type(body, position, type_of(value), type);
  return value;
}

static Value *read_nested(Body *body, LlvmType *type, Value *(*read)(Body *, LlvmType *)) {
  Block *block = body->block;
  body->block = NULL;
  llvm_descend(&body->in);
  Value *value = read(body, type);
  body->in.depth--;
  body->block = block;
  return value;
}

// A constant of which nothing is known but that it does not vary.
static Value *read_opaque(Body *body, LlvmType *type, bool is_fit) {
  require(body, is_fit, type);
  llvm_skip_constant(&body->in);
  return op_result(emit_unplaced(body, OP_OTHER, type));
}

static Value *read_word(Body *body, LlvmType *type, bool is_fit, Int bits) {
  require(body, is_fit, type);
  llvm_next(&body->in);
  return llvm_constant(body, type, bits);
}

static Value *read_constant(Body *body, LlvmType *type) {
  Lexer *in = &body->in;
  int token = in->token.kind;
  TypeKind kind = type->type.kind;
  switch (token) {
  case TOKEN_INTEGER:
    require(body, kind == TYPE_INTEGER, type);
    return llvm_constant(body, type, llvm_take_integer(in));
  case TOKEN_FLOAT:
    require(body, kind == TYPE_FLOAT, type);
    return type->type.format ? llvm_constant(body, type, llvm_take_float(in, &type->type))
                             : read_opaque(body, type, true);
  case TOKEN_GLOBAL:
    return read_global(body, type);
  case K_true:
  case K_false:
    return read_word(body, type, kind == TYPE_INTEGER && type->type.width == 1,
                     int_of(token == K_true));
  case K_null:
    return read_word(body, type, kind == TYPE_POINTER, INT_ZERO);
  case K_zeroinitializer:
    return kind == TYPE_OTHER ? read_opaque(body, type, true)
                              : read_word(body, type, true, INT_ZERO);
  case K_undef:
  case K_poison:
    llvm_next(in);
    return op_result(emit_unplaced(body, token == K_undef ? OP_UNDEF : OP_POISON, type));
  case '<':
  case K_splat:
    return kind == TYPE_SHAPED ? read_nested(body, type, read_vector)
                               : read_opaque(body, type, token == '<' && kind == TYPE_OTHER);
  case '{':
    return is_pair_of_scalars(type) ? read_nested(body, type, read_pair)
                                    : read_opaque(body, type, kind == TYPE_OTHER);
  case '[':
  case K_c:
  case K_none:
    return read_opaque(body, type, kind == TYPE_OTHER);
  case K_blockaddress:
  case K_dso_local_equivalent:
  case K_no_cfi:
  case K_ptrauth:
    return read_opaque(body, type, kind == TYPE_POINTER);
  default:
    if (!llvm_sees_constant_expression(in))
      llvm_fail_expected(in, "a value");
    return read_nested(body, type, read_expression);
  }
}

Value *llvm_read_value(Body *body, LlvmType *type) {
  Lexer *in = &body->in;
  if (!sees(in, TOKEN_LOCAL))
    return read_constant(body, type);
  if (!body->block)
    llvm_fail_expected(in, "a constant");
  Value *value = llvm_use_value(body, &in->token, type);
  llvm_next(in);
  return value;
}

// For the direct reader, which parses no types.
static void remember_type(LlvmReader *reader, const char *start, const char *end, LlvmType *type) {
  while (end[-1] == ' ' || end[-1] == '\n')
    end--;
  *strmap_slot(reader->arena, &reader->value_types, text_between(start, end)) = type;
}

LlvmType *llvm_read_value_type(Body *body) {
  Lexer *in = &body->in;
  const char *start = in->token.text.at;
  LlvmType *type = llvm_read_type(body->reader, in);
  if (type->form >= FORM_FUNCTION && type->form <= FORM_METADATA)
    reject(in, position_of(in, start), "no value has the type %.*s", STR_ARG(type->type.text));
  remember_type(body->reader, start, in->token.text.at, type);
  return type;
}

Value *llvm_read_typed_value(Body *body) {
  return llvm_read_value(body, llvm_read_value_type(body));
}

Value *llvm_read_value_of_kind(Body *body, TypeKind kind) {
  uint32_t position = here(&body->in);
  LlvmType *type = llvm_read_value_type(body);
  if (scalar_of(type)->type.kind != kind)
    reject(&body->in, position, "expected %s type, found %.*s",
           kind == TYPE_INTEGER ? "an integer"
           : kind == TYPE_FLOAT ? "a floating-point"
                                : "a pointer",
           STR_ARG(type->type.text));
  return llvm_read_value(body, type);
}
