// The values of arith.constant. Integers, floats and splats of them become bits; any other value
// stays text, beside which a short list of them keeps its lanes.
#include "apint/float.h"
#include "apint/machine.h"
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

typedef struct {
  size_t position;
  bool is_negative, is_boolean;
  Str numeral;
} Literal;

static bool sees_literal(const Reader *r) {
  return mlir_is_digit(mlir_peek(r)) || mlir_peek(r) == '-' || mlir_sees(r, "true") ||
         mlir_sees(r, "false");
}

static Literal read_literal(Reader *r) {
  Literal literal = {.position = r->at, .is_boolean = mlir_is_letter(mlir_peek(r))};
  if (literal.is_boolean) {
    literal.numeral = str_is(mlir_read_word(r, "a value"), "true") ? STR("1") : STR("0");
  } else {
    literal.is_negative = mlir_accept(r, "-");
    literal.numeral = mlir_read_numeral(r);
  }
  return literal;
}

static bool is_decimal_float(Literal literal) {
  return memchr(literal.numeral.at, '.', literal.numeral.length);
}

static bool has_bits(const Type *type) {
  return type_is_integer_or_index(type) || type->format;
}

Int mlir_fit_integer(Reader *r, size_t position, Int number, uint32_t width) {
  Int bits = machine_wrap(r->arena, number, width);
  if (!int_equal(bits, number) && !int_equal(machine_read(r->arena, bits, width, SIGNED), number))
    mlir_refuse(r, position, "the number does not fit in %u bits", width);
  return bits;
}

// As in MLIR, a decimal literal is rounded to a double first.
static Int float_bits(Reader *r, Literal literal, const Type *type) {
  Int bits;
  if (!literal.is_negative && str_starts_with(literal.numeral, "0x") &&
      int_parse(r->arena, literal.numeral, &bits))
    return mlir_fit_integer(r, literal.position, bits, type->width);
  if (!is_decimal_float(literal) || !float_parse(r->arena, &FLOAT_F64, literal.numeral, &bits))
    mlir_refuse(r, literal.position, "expected a float with a dot, or its bits in hexadecimal");
  bits = float_convert(r->arena, &FLOAT_F64, type->format, bits);
  return literal.is_negative ? float_negate(r->arena, type->format, bits) : bits;
}

static Int literal_bits(Reader *r, Literal literal, const Type *type) {
  if (type->format)
    return float_bits(r, literal, type);
  Int number;
  if (!int_parse(r->arena, literal.numeral, &number) || (literal.is_boolean && type->width != 1))
    mlir_refuse(r, literal.position, "expected an integer of type %.*s", STR_ARG(type->text));
  number = literal.is_negative ? int_neg(r->arena, number) : number;
  // MLIR keeps 64 bits of an index, and truncates them when it lowers.
  uint32_t kept = type->kind == TYPE_INDEX ? DEFAULT_INDEX_WIDTH : type->width;
  return machine_wrap(r->arena, mlir_fit_integer(r, literal.position, number, kept), type->width);
}

// A longer list is read only for as long as it looks like a splat.
enum { MAX_KNOWN_LANES = 1024 };

// Reads `<1>` or `<[[1, 2], [3, 4]]>` of `type`. Gives one lane for a splat, and none if it fails.
static IntVec read_lanes(Reader *r, const Type *type) {
  IntVec lanes = {0};
  if (type->kind != TYPE_SHAPED || !has_bits(type->element))
    return lanes;
  mlir_expect(r, "<");
  bool is_list = mlir_peek(r) == '[', is_splat = true;
  uint32_t count = 0;
  do {
    while (mlir_accept(r, "["))
      ;
    if (!sees_literal(r) || (!is_splat && count >= MAX_KNOWN_LANES))
      return (IntVec){0};
    Int lane = literal_bits(r, read_literal(r), type->element);
    if (count++ < MAX_KNOWN_LANES)
      vec_push(r->arena, &lanes, lane);
    is_splat &= int_equal(lane, lanes.at[0]);
    while (mlir_accept(r, "]"))
      ;
  } while (mlir_accept(r, ","));
  if (mlir_peek(r) != '>' || count != (is_list ? type->lanes : 1) ||
      (!is_splat && count > MAX_KNOWN_LANES))
    return (IntVec){0};
  lanes.count = is_splat ? 1 : count;
  return lanes;
}

static const Type *read_scalar(Reader *r, Op *op) {
  Literal literal = read_literal(r);
  const Type *type = literal.is_boolean          ? ir_integer_type(r->ir, 1)
                     : mlir_accept(r, ":")       ? mlir_read_type(r)
                     : is_decimal_float(literal) ? mlir_type(r->ir, STR("f64"))
                                                 : ir_integer_type(r->ir, 64);
  if (has_bits(type))
    op->data.constant = literal_bits(r, literal, type);
  else if (type->kind == TYPE_FLOAT || str_is(type->text, "i0"))
    op->flags |= FLAG_OPAQUE_CONSTANT;
  else
    mlir_refuse(r, literal.position, "a number cannot have the type '%.*s'", STR_ARG(type->text));
  return type;
}

// `dense<...> : type` and its like.
static const Type *read_aggregate(Reader *r, Op *op) {
  Str kind = mlir_peek(r) == '#' ? mlir_take(r, mlir_after_name(r, r->at))
                                 : mlir_read_word(r, "a constant");
  if (mlir_peek(r) != '<')
    mlir_expected(r, "'<'");
  size_t elements = r->at;
  mlir_take(r, mlir_after_group(r, elements));
  const Type *type = mlir_read_colon_type(r);
  size_t end = r->end;
  r->at = elements;
  IntVec lanes = str_is(kind, "dense") ? read_lanes(r, type) : (IntVec){0};
  if (lanes.count == 1) {
    op->data.constant = lanes.at[0];
  } else {
    op->flags |= FLAG_OPAQUE_CONSTANT;
    mlir_op_syntax(r)->lanes = lanes;
  }
  r->at = end;
  mlir_take(r, end);
  return type;
}

void mlir_read_constant(Reader *r, Op *op) {
  size_t start = r->at, resume = mlir_enter_alias(r);
  const Type *type = sees_literal(r) ? read_scalar(r, op) : read_aggregate(r, op);
  mlir_leave_alias(r, resume);
  if (op->flags & FLAG_OPAQUE_CONSTANT) {
    op->data.constant = INT_ZERO;
    mlir_op_syntax(r)->text = mlir_text_since(r, start);
  }
  op_add_result(r->ir, op, type);
}

static void write_hex(Writer *w, Int bits, uint32_t width) {
  IntView view;
  char digits[40]; // floats have at most 128 bits
  gmp_snprintf(digits, sizeof digits, "0x%0*ZX", (int)width / 4, int_view(&view, bits));
  text_put(w->out, digits);
}

static void write_literal(Writer *w, Int bits, const Type *type) {
  if (type->format) {
    if (!float_print(w->out, type->format, bits))
      write_hex(w, bits, type->width);
  } else if (type->width == 1) {
    text_put(w->out, int_is(bits, 0) ? "false" : "true");
  } else {
    mlir_write_signed(w, bits, type->width);
  }
}

void mlir_write_constant(Writer *w, const Op *op) {
  const Type *type = op_result(op)->type;
  if (op->flags & FLAG_OPAQUE_CONSTANT) {
    text_add(w->out, op->syntax->text);
  } else if (type->kind == TYPE_SHAPED) {
    text_put(w->out, "dense<");
    write_literal(w, op->data.constant, type->element);
    mlir_emit(w, "> : $t", type);
  } else {
    write_literal(w, op->data.constant, type);
    if (type->width != 1)
      mlir_emit(w, " : $t", type);
  }
}

IntVec mlir_constant_lanes(const Op *op) {
  return op->flags & FLAG_OPAQUE_CONSTANT ? op->syntax->lanes : (IntVec){0};
}

// One bracket for each dimension that starts at `lane`.
static void write_brackets(Writer *w, const Type *type, uint32_t lane, char bracket) {
  MixedVec sizes = type->shape->sizes;
  int64_t stride = 1;
  while (sizes.count && lane % (stride *= vec_pop(&sizes)) == 0)
    text_char(w->out, bracket);
}

void mlir_set_constant_lanes(Ir *ir, Op *op, IntVec lanes) {
  op->data.constant = lanes.at[0];
  uint32_t alike = 1;
  while (alike < lanes.count && int_equal(lanes.at[alike], lanes.at[0]))
    alike++;
  if (alike == lanes.count)
    return;
  const Type *type = op_result(op)->type;
  Text text = {.arena = ir->arena};
  Writer w = {.ir = ir, .out = &text};
  for (uint32_t i = 0; i < lanes.count; i++) {
    text_put(&text, i ? ", " : "dense<");
    write_brackets(&w, type, i, '[');
    write_literal(&w, lanes.at[i], type->element);
    write_brackets(&w, type, i + 1, ']');
  }
  mlir_emit(&w, "> : $t", type);
  OpSyntax syntax = {.code = OP_CONST, .text = text_str(&text), .lanes = lanes};
  op->syntax = arena_copy(ir->arena, &syntax, sizeof syntax);
  op->flags |= FLAG_OPAQUE_CONSTANT;
}
