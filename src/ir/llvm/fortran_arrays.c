// Flang computes the offset of an element as the sum of (subscript - lower bound) * stride. That is
// taken apart again here, by the dimensions that the debug type lists.
#include "ir/llvm/fortran_arrays.h"

#include "ir/timeline.h"

enum { MAX_RANK = 7, MAX_TERMS = 8, LARGEST_NUMBER = 1 << 30 };

static const Object unknown;

// ---- Dimensions ----

typedef struct {
  enum { QUANTITY_UNKNOWN, QUANTITY_CONSTANT, QUANTITY_IN_DESCRIPTOR } kind;
  int64_t number; // the constant, or the offset
} Quantity;

enum { EXTENT, LOWER_BOUND, STRIDE, QUANTITY_COUNT };

typedef struct {
  Quantity dimensions[MAX_RANK][QUANTITY_COUNT];
  uint32_t rank; // 0 if it is too large
} Shape;

// A number, or `!DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 32, DW_OP_deref)`.
static Quantity take_quantity(LlvmReader *reader, Lexer *in) {
  Int number;
  if (sees(in, TOKEN_INTEGER) && int_parse(in->arena, in->token.text, &number) &&
      int_less(int_abs(in->arena, number), int_of(LARGEST_NUMBER)))
    return (Quantity){QUANTITY_CONSTANT, int_to_int64(number)};
  if (!sees(in, TOKEN_METADATA_NAME))
    return (Quantity){0};
  Lexer expression = llvm_open_node(reader, llvm_take_node(reader, in), NULL);
  bool is_field = str_is(expression.token.text, "DW_OP_push_object_address") &&
                  llvm_next_item(&expression) &&
                  str_is(expression.token.text, "DW_OP_plus_uconst") &&
                  llvm_next_item(&expression) && expression.token.number < LARGEST_NUMBER;
  return is_field ? (Quantity){QUANTITY_IN_DESCRIPTOR, (int64_t)expression.token.number}
                  : (Quantity){0};
}

static void read_dimension(LlvmReader *reader, Node node, Quantity *quantities) {
  static const char *const labels[] = {
      [EXTENT] = "count", [LOWER_BOUND] = "lowerBound", [STRIDE] = "stride"};
  quantities[LOWER_BOUND] = (Quantity){QUANTITY_CONSTANT, 1};
  Lexer in = llvm_open_node(reader, node, NULL);
  do {
    for (size_t i = 0; i < countof(labels); i++)
      if (str_is(in.token.text, labels[i]) && take(&in, TOKEN_LABEL))
        quantities[i] = take_quantity(reader, &in);
  } while (llvm_next_item(&in));
}

static Shape shape_of(LlvmReader *reader, const DebugNode *array) {
  Shape shape = {0};
  Lexer in = llvm_open_node(reader, array->elements, NULL);
  for (bool more = !sees(&in, '}'); more; more = llvm_next_item(&in)) {
    Node node = llvm_take_node(reader, &in);
    if (!node || shape.rank == MAX_RANK)
      return (Shape){0};
    read_dimension(reader, node, shape.dimensions[shape.rank++]);
  }
  return shape;
}

// ---- Descriptors ----

const DebugNode *fortran_integer_type(Signedness signedness) {
#define TEXT(literal)                                                                              \
  { literal, sizeof(literal) - 1 }
  static const DebugNode types[] = {
      [UNSIGNED] = {.kind = TEXT("!DIBasicType"), .encoding = TEXT("DW_ATE_unsigned")},
      [SIGNED] = {.kind = TEXT("!DIBasicType"), .encoding = TEXT("DW_ATE_signed")}};
#undef TEXT
  return &types[signedness];
}

static Str inquiry(const Selector *selector, Str array, const Shape *shape, uint32_t dimension,
                   int quantity) {
  static const char *const functions[] = {
      [EXTENT] = "size", [LOWER_BOUND] = "lbound", [STRIDE] = "stride"};
  Text text = {.arena = selector->debug->arena};
  text_format(&text, "%s(%.*s", functions[quantity], STR_ARG(array));
  if (shape->rank > 1 || quantity == LOWER_BOUND)
    text_format(&text, ",%u", dimension + 1);
  text_char(&text, ')');
  return text_str(&text);
}

static Object select_in_descriptor(Selector *selector, Object array, const Shape *shape,
                                   Access access) {
  if (access.index_count)
    return unknown;
  if (!access.offset && access.kind == TYPE_POINTER) {
    array.is_array_data = true;
    return array;
  }
  for (uint32_t i = 0; i < shape->rank && access.bytes == sizeof(int64_t); i++)
    for (int q = 0; q < QUANTITY_COUNT; q++)
      if (shape->dimensions[i][q].kind == QUANTITY_IN_DESCRIPTOR &&
          shape->dimensions[i][q].number == access.offset)
        return (Object){inquiry(selector, array.text, shape, i, q),
                        fortran_integer_type(q == EXTENT ? UNSIGNED : SIGNED),
                        .is_vague = array.is_vague};
  return unknown;
}

// ---- Offsets ----

// The constant plus each value times its scale.
typedef struct {
  int64_t constant;
  struct {
    const Value *value;
    int64_t scale;
  } terms[MAX_TERMS];
  uint32_t count, steps;
} Linear;

static bool is_small_constant(const Selector *selector, const Value *value, int64_t *number) {
  const Int *bits = value_constant(value_without_copies(value));
  Arena *arena = selector->debug->arena;
  Int read = bits ? int_wrap(arena, *bits, value->width, SIGNED) : INT_ZERO;
  bool is_small = bits && int_less(int_abs(arena, read), int_of(LARGEST_NUMBER));
  *number = is_small ? int_to_int64(read) : 0;
  return is_small;
}

static bool add_linear(const Selector *selector, Linear *sum, const Value *value, int64_t scale) {
  enum { MAX_STEPS = 128 };
  int64_t number;
  value = value_without_copies(value);
  if (++sum->steps > MAX_STEPS || scale >= LARGEST_NUMBER || scale <= -LARGEST_NUMBER)
    return false;
  if (is_small_constant(selector, value, &number))
    return !__builtin_add_overflow(sum->constant, number * scale, &sum->constant);
  const Op *op = value->def;
  if (op && (op->code == OP_ADD || op->code == OP_SUB))
    return add_linear(selector, sum, op->operands[0], scale) &&
           add_linear(selector, sum, op->operands[1], op->code == OP_ADD ? scale : -scale);
  for (uint32_t i = 0; op && op->code == OP_MUL && i < 2; i++)
    if (is_small_constant(selector, op->operands[i], &number))
      return add_linear(selector, sum, op->operands[!i], scale * number);
  if (sum->count == MAX_TERMS)
    return false;
  sum->terms[sum->count].value = value;
  sum->terms[sum->count++].scale = scale;
  return true;
}

static bool linear_of(const Selector *selector, Access access, Linear *sum) {
  *sum = (Linear){.constant = access.offset};
  for (uint32_t i = 0; i < access.index_count; i++)
    if (!add_linear(selector, sum, access.indices[i].value, (int64_t)access.indices[i].scale))
      return false;
  return sum->constant < LARGEST_NUMBER && sum->constant > -LARGEST_NUMBER;
}

// Takes out a term with this scale, and with this text if one is given. Empty if there is none.
static Str take_term(Selector *selector, Linear *sum, int64_t scale, Str wanted) {
  for (uint32_t i = 0; i < sum->count; i++) {
    Str text = sum->terms[i].scale == scale ? selector->spell_index(selector, sum->terms[i].value)
                                            : (Str){0};
    if (text.length && (!wanted.length || str_equal(text, wanted))) {
      sum->terms[i] = sum->terms[--sum->count];
      return text;
    }
  }
  return (Str){0};
}

// ---- Elements ----

static int64_t floor_quotient(int64_t x, int64_t y) {
  return x / y - (x % y < 0);
}

// `bytes` is the offset of the part that is read.
static Object select_in_element(Selector *selector, Object array, Str subscripts, int64_t bytes,
                                Access access) {
  Object element = {selector_join(selector, array.text, "(", subscripts, ")"),
                    llvm_type_named(selector->debug, array.type->type), .is_vague = array.is_vague};
  access.offset = bytes;
  access.index_count = 0;
  return select_part(selector, element, access);
}

// The constant can be shared among the dimensions in many ways, which all name the same element. A
// constant subscript is kept within its bounds, and what is added to any other is kept small.
static Object select_contiguous(Selector *selector, Object array, const Shape *shape,
                                Access access) {
  Linear sum;
  int64_t stride = (int64_t)(llvm_type_named(selector->debug, array.type->type)->size / 8);
  if (!stride || stride >= LARGEST_NUMBER || !linear_of(selector, access, &sum))
    return unknown;
  int64_t rest = floor_quotient(sum.constant, stride), bytes = sum.constant - rest * stride;
  Text subscripts = {.arena = selector->debug->arena};
  for (uint32_t i = 0; i < shape->rank; i++) {
    Quantity extent = shape->dimensions[i][EXTENT], lower = shape->dimensions[i][LOWER_BOUND];
    bool is_last = i + 1 == shape->rank;
    if (lower.kind == QUANTITY_IN_DESCRIPTOR &&
        take_term(selector, &sum, -stride, inquiry(selector, array.text, shape, i, LOWER_BOUND))
            .length)
      lower = (Quantity){QUANTITY_CONSTANT, 0};
    if (lower.kind != QUANTITY_CONSTANT || stride >= LARGEST_NUMBER ||
        (!is_last && (extent.kind != QUANTITY_CONSTANT || extent.number < 1)))
      return unknown;
    Str term = take_term(selector, &sum, stride, (Str){0});
    int64_t centre = term.length ? lower.number + extent.number / 2 : 0;
    int64_t carried = is_last ? 0 : floor_quotient(rest + centre, extent.number);
    text_put(&subscripts, i ? "," : "");
    put_subscript(&subscripts, term, rest - carried * extent.number + lower.number);
    rest = carried;
    stride *= extent.number;
  }
  return sum.count ? unknown
                   : select_in_element(selector, array, text_str(&subscripts), bytes, access);
}

// Of rank 1, where the offset is the product of a distance and the stride in the descriptor.
static Object select_strided(Selector *selector, Object array, const Shape *shape, Access access) {
  Linear offset, distance = {0};
  if (!linear_of(selector, access, &offset) || offset.count != 1 || offset.terms[0].scale < 1)
    return unknown;
  const Value *factor = offset.terms[0].value;
  const Op *product = value_def_if(factor, OP_MUL);
  distance.constant = product ? 0 : 1;
  if (product && !add_linear(selector, &distance, product->operands[0], 1))
    return unknown;
  Quantity lower = shape->dimensions[0][LOWER_BOUND];
  if (lower.kind == QUANTITY_IN_DESCRIPTOR &&
      take_term(selector, &distance, -1, inquiry(selector, array.text, shape, 0, LOWER_BOUND))
          .length)
    lower = (Quantity){QUANTITY_CONSTANT, 0};
  Str term = take_term(selector, &distance, 1, (Str){0});
  Str stride = selector->spell_index(selector, product ? product->operands[1] : factor);
  if (distance.count || lower.kind != QUANTITY_CONSTANT || (product && offset.terms[0].scale > 1) ||
      !str_equal(stride, inquiry(selector, array.text, shape, 0, STRIDE)))
    return unknown;
  Text subscript = {.arena = selector->debug->arena};
  put_subscript(&subscript, term, distance.constant * offset.terms[0].scale + lower.number);
  return select_in_element(selector, array, text_str(&subscript), offset.constant, access);
}

Object fortran_select_in_array(Selector *selector, Object array, Access access) {
  Shape shape = shape_of(selector->debug->reader, array.type);
  if (!shape.rank)
    return unknown;
  return array.type->data_location ? select_in_descriptor(selector, array, &shape, access)
                                   : select_contiguous(selector, array, &shape, access);
}

Object fortran_select_in_data(Selector *selector, Object data, Access access) {
  Shape shape = shape_of(selector->debug->reader, data.type);
  Object element = shape.rank == 1 ? select_strided(selector, data, &shape, access) : unknown;
  return element.text.length ? element : select_contiguous(selector, data, &shape, access);
}
