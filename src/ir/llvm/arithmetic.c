// Reads arithmetic, comparisons, select and casts, as instructions and as constant expressions.
#include "ir/llvm/body.h"

enum { WRAPS = FLAG_NSW | FLAG_NUW };

typedef struct {
  OpCode code;
  uint32_t flags; // those that it may have
  TypeKind from, to;
  int growth; // of a cast: the sign of the change in width, if that is prescribed
} Shape;

static const Shape *shape_of(int keyword) {
#define SHAPE(word, ...) [K_##word - K_add] = { __VA_ARGS__ }
#define BINARY(word, code, flags, kind) SHAPE(word, code, flags, kind, kind, 0)
  static const Shape shapes[] = {
      BINARY(add, OP_ADD, WRAPS, TYPE_INTEGER),
      BINARY(sub, OP_SUB, WRAPS, TYPE_INTEGER),
      BINARY(mul, OP_MUL, WRAPS, TYPE_INTEGER),
      BINARY(udiv, OP_UDIV, FLAG_EXACT, TYPE_INTEGER),
      BINARY(sdiv, OP_SDIV, FLAG_EXACT, TYPE_INTEGER),
      BINARY(urem, OP_UREM, 0, TYPE_INTEGER),
      BINARY(srem, OP_SREM, 0, TYPE_INTEGER),
      BINARY(and, OP_AND, 0, TYPE_INTEGER),
      BINARY(or, OP_OR, FLAG_DISJOINT, TYPE_INTEGER),
      BINARY(xor, OP_XOR, 0, TYPE_INTEGER),
      BINARY(shl, OP_SHL, WRAPS, TYPE_INTEGER),
      BINARY(lshr, OP_LSHR, FLAG_EXACT, TYPE_INTEGER),
      BINARY(ashr, OP_ASHR, FLAG_EXACT, TYPE_INTEGER),
      BINARY(fadd, OP_FADD, FASTMATH_ALL, TYPE_FLOAT),
      BINARY(fsub, OP_FSUB, FASTMATH_ALL, TYPE_FLOAT),
      BINARY(fmul, OP_FMUL, FASTMATH_ALL, TYPE_FLOAT),
      BINARY(fdiv, OP_FDIV, FASTMATH_ALL, TYPE_FLOAT),
      BINARY(frem, OP_FREM, FASTMATH_ALL, TYPE_FLOAT),
      BINARY(fneg, OP_FNEG, FASTMATH_ALL, TYPE_FLOAT),
      BINARY(icmp, OP_ICMP, FLAG_NNEG, TYPE_INTEGER),
      BINARY(fcmp, OP_FCMP, FASTMATH_ALL, TYPE_FLOAT),
      BINARY(select, OP_SELECT, FASTMATH_ALL, TYPE_OTHER),
      BINARY(freeze, OP_FREEZE, 0, TYPE_OTHER),
      SHAPE(trunc, OP_TRUNC, WRAPS, TYPE_INTEGER, TYPE_INTEGER, -1),
      SHAPE(zext, OP_ZEXT, FLAG_NNEG, TYPE_INTEGER, TYPE_INTEGER, 1),
      SHAPE(sext, OP_SEXT, 0, TYPE_INTEGER, TYPE_INTEGER, 1),
      SHAPE(fptrunc, OP_FTRUNC, FASTMATH_ALL, TYPE_FLOAT, TYPE_FLOAT, -1),
      SHAPE(fpext, OP_FEXT, FASTMATH_ALL, TYPE_FLOAT, TYPE_FLOAT, 1),
      SHAPE(fptoui, OP_FPTOUI, 0, TYPE_FLOAT, TYPE_INTEGER, 0),
      SHAPE(fptosi, OP_FPTOSI, 0, TYPE_FLOAT, TYPE_INTEGER, 0),
      SHAPE(uitofp, OP_UITOFP, FLAG_NNEG, TYPE_INTEGER, TYPE_FLOAT, 0),
      SHAPE(sitofp, OP_SITOFP, 0, TYPE_INTEGER, TYPE_FLOAT, 0),
      SHAPE(ptrtoint, OP_COPY, 0, TYPE_POINTER, TYPE_INTEGER, 0),
      SHAPE(ptrtoaddr, OP_COPY, 0, TYPE_POINTER, TYPE_INTEGER, 0),
      SHAPE(inttoptr, OP_COPY, 0, TYPE_INTEGER, TYPE_POINTER, 0),
      SHAPE(bitcast, OP_BITCAST, 0, TYPE_OTHER, TYPE_OTHER, 0),
      SHAPE(addrspacecast, OP_OTHER, 0, TYPE_POINTER, TYPE_POINTER, 0),
  };
#undef BINARY
#undef SHAPE
  return &shapes[keyword - K_add];
}

bool llvm_suits_arithmetic(int keyword, uint32_t flags, LlvmType *type) {
  const Shape *shape = shape_of(keyword);
  TypeKind kind = scalar_of(type)->type.kind;
  return !(flags & ~shape->flags) && (kind == shape->from || shape->from == TYPE_OTHER ||
                                      (keyword == K_icmp && kind == TYPE_POINTER));
}

static uint32_t read_own_flags(Body *body, const Shape *shape) {
  uint32_t position = here(&body->in), flags = llvm_read_flags(&body->in);
  if (flags & ~shape->flags)
    reject(&body->in, position, "this instruction cannot have such a flag");
  return flags;
}

// TYPE_OTHER stands for any type.
static Value *read_first_operand(Body *body, TypeKind kind) {
  open_operands(body);
  return kind == TYPE_OTHER ? llvm_read_typed_value(body) : llvm_read_value_of_kind(body, kind);
}

static Value *read_like(Body *body, const Value *first, bool is_typed) {
  expect(&body->in, ',');
  uint32_t position = here(&body->in);
  if (is_typed)
    llvm_check_type(body, position, llvm_read_value_type(body), type_of(first));
  return llvm_read_value(body, type_of(first));
}

Op *llvm_emit_binary(Body *body, int keyword, uint32_t flags, Value *left, Value *right) {
  return llvm_emit(body, shape_of(keyword)->code, flags, type_of(left), (Value *[]){left, right},
                   2);
}

Op *llvm_read_binary(Body *body, int keyword) {
  const Shape *shape = shape_of(keyword);
  uint32_t flags = read_own_flags(body, shape);
  Value *left = read_first_operand(body, shape->from), *right = read_like(body, left, !body->block);
  return llvm_emit_binary(body, keyword, flags, left, right);
}

Op *llvm_read_unary(Body *body, int keyword) {
  const Shape *shape = shape_of(keyword);
  uint32_t flags = read_own_flags(body, shape);
  Value *operand = read_first_operand(body, shape->from);
  return llvm_emit(body, shape->code, flags, type_of(operand), &operand, 1);
}

int llvm_predicate_of(int keyword, int kind) {
  static const int float_predicates[] = {K_false, K_oeq, K_ogt, K_oge, K_olt, K_ole, K_one, K_ord,
                                         K_ueq,   K_ugt, K_uge, K_ult, K_ule, K_une, K_uno, K_true};
  if (keyword == K_icmp)
    return kind >= K_eq && kind <= K_uge ? kind - K_eq : -1;
  for (int i = 0; i < (int)countof(float_predicates); i++)
    if (kind == float_predicates[i])
      return i;
  return -1;
}

Op *llvm_emit_comparison(Body *body, int keyword, uint32_t flags, int predicate, Value *left,
                         Value *right) {
  LlvmType *bit = llvm_integer_type(body->reader, 1);
  Op *op =
      llvm_emit(body, shape_of(keyword)->code, flags,
                llvm_type_shaped_as(body->reader, type_of(left), bit), (Value *[]){left, right}, 2);
  if (keyword == K_fcmp)
    op->data.float_predicate = (FloatPredicate)predicate;
  else
    op->data.predicate = (Predicate)predicate;
  return op;
}

Op *llvm_read_comparison(Body *body, int keyword) {
  uint32_t flags = read_own_flags(body, shape_of(keyword));
  int predicate = llvm_predicate_of(keyword, body->in.token.kind);
  if (predicate < 0)
    llvm_fail_expected(&body->in, "a predicate");
  llvm_next(&body->in);
  Value *left = read_first_operand(body, keyword == K_fcmp ? TYPE_FLOAT : TYPE_OTHER);
  if (!llvm_suits_arithmetic(keyword, flags, type_of(left)))
    reject(&body->in, body->position, "icmp compares integers or pointers");
  Value *right = read_like(body, left, !body->block);
  return llvm_emit_comparison(body, keyword, flags, predicate, left, right);
}

Op *llvm_emit_select(Body *body, uint32_t flags, Value *condition, Value *first, Value *second) {
  if (type_scalar(condition->type)->width != 1 ||
      (!condition->width && !same_shape(type_of(condition), type_of(first))))
    reject(&body->in, body->position, "the condition of a select is i1, or one i1 a lane");
  return llvm_emit(body, OP_SELECT, flags, type_of(first), (Value *[]){condition, first, second},
                   3);
}

Op *llvm_read_select(Body *body, int keyword) {
  uint32_t flags = read_own_flags(body, shape_of(keyword));
  Value *condition = read_first_operand(body, TYPE_INTEGER);
  expect(&body->in, ',');
  Value *first = llvm_read_typed_value(body), *second = read_like(body, first, true);
  return llvm_emit_select(body, flags, condition, first, second);
}

static uint64_t total_bits(LlvmType *type) {
  return scalar_of(type)->type.width * (type->form == FORM_VECTOR ? type->count : 1);
}

// The sign of the change in the width of a lane.
static int growth_of(LlvmType *from, LlvmType *to) {
  uint32_t before = scalar_of(from)->type.width, after = scalar_of(to)->type.width;
  return (after > before) - (after < before);
}

static bool is_valid_cast(const Shape *shape, LlvmType *from, LlvmType *to) {
  bool is_pointer = scalar_of(from)->type.kind == TYPE_POINTER;
  if (shape->code == OP_BITCAST)
    return is_pointer == (scalar_of(to)->type.kind == TYPE_POINTER) &&
           (total_bits(from) == total_bits(to) || from->form == FORM_OPAQUE ||
            to->form == FORM_OPAQUE);
  return scalar_of(to)->type.kind == shape->to && same_shape(from, to) &&
         (!shape->growth || shape->growth == growth_of(from, to));
}

static OpCode code_of_cast(const Body *body, int keyword, LlvmType *from, LlvmType *to) {
  OpCode code = shape_of(keyword)->code;
  if (code == OP_BITCAST && from == to)
    return OP_COPY;
  if (code == OP_BITCAST)
    return same_shape(from, to) && total_bits(from) == total_bits(to) ? OP_BITCAST : OP_OTHER;
  if (code != OP_COPY)
    return code;
  const LlvmType *pointer = scalar_of(keyword == K_inttoptr ? to : from);
  if (!llvm_layout_is_integral(&body->reader->module->layout, pointer->space))
    return OP_OTHER;
  int growth = growth_of(from, to);
  return growth > 0 ? OP_ZEXT : growth < 0 ? OP_TRUNC : OP_COPY;
}

Op *llvm_emit_cast(Body *body, int keyword, uint32_t flags, Value *operand, LlvmType *to,
                   uint32_t position) {
  LlvmType *from = type_of(operand);
  if (!is_valid_cast(shape_of(keyword), from, to))
    reject(&body->in, position, "this cast cannot turn %.*s into %.*s", STR_ARG(from->type.text),
           STR_ARG(to->type.text));
  OpCode code = code_of_cast(body, keyword, from, to);
  return llvm_emit(body, code, code == OP_OTHER ? FLAGS_PURE : flags, to, &operand, 1);
}

Op *llvm_read_cast(Body *body, int keyword) {
  const Shape *shape = shape_of(keyword);
  uint32_t flags = read_own_flags(body, shape);
  Value *operand = read_first_operand(body, shape->from);
  expect(&body->in, K_to);
  uint32_t position = here(&body->in);
  return llvm_emit_cast(body, keyword, flags, operand, llvm_read_value_type(body), position);
}
