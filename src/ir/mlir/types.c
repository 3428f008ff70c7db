// Reads and interns types. Of the parameters of a dialect's type, and of the layout of a memref,
// only the text is known.
#include "apint/float.h"
#include "ir/mlir/reader.h"

static const struct {
  const char *name;
  uint32_t width;
  const FloatFormat *format;
} floats[] = {
    {"f32", 32, &FLOAT_F32},    {"f64", 64, &FLOAT_F64}, {"f16", 16, &FLOAT_F16},
    {"bf16", 16, &FLOAT_BF16},  {"f80", 80, &FLOAT_F80}, {"f128", 128, &FLOAT_F128},
    {"tf32", 19, NULL},         {"f8E5M2", 8, NULL},     {"f8E4M3", 8, NULL},
    {"f8E4M3FN", 8, NULL},      {"f8E5M2FNUZ", 8, NULL}, {"f8E4M3FNUZ", 8, NULL},
    {"f8E4M3B11FNUZ", 8, NULL}, {"f8E3M4", 8, NULL},     {"f8E8M0FNU", 8, NULL},
    {"f6E2M3FN", 6, NULL},      {"f6E3M2FN", 6, NULL},   {"f4E2M1FN", 4, NULL},
};

static const char references[] = "!fir.ref !fir.ptr !fir.heap !fir.llvm_ptr";

static const Type *intern(Reader *r, Str key, Type type) {
  void **slot = strmap_slot(r->arena, &r->file->types, key);
  if (!*slot)
    *slot = arena_copy(r->arena, &type, sizeof type);
  return *slot;
}

static uint32_t family_of(Str name) {
  return (uint32_t)str_hash(name);
}

static bool any_has_other_spellings(const TypeVec *types) {
  vec_each (type, types)
    if ((*type)->has_other_spellings)
      return true;
  return false;
}

// A key starts with a NUL, as no spelling does. The types within it are there as their addresses.
static Text new_key(Reader *r, Str head) {
  Text key = {.arena = r->arena};
  text_char(&key, '\0');
  text_add(&key, head);
  return key;
}

static void add_types(Text *key, const Type *const *types, uint32_t count) {
  text_number(key, count);
  text_add(key, (Str){(const char *)types, count * sizeof(const Type *)});
}

// The width after a prefix of `skip` letters; 0 if `word` is not of that form.
static uint32_t integer_width(Reader *r, Str word, size_t skip) {
  uint64_t width = 0;
  for (size_t i = skip; i < word.length; i++) {
    if (!mlir_is_digit(word.at[i]))
      return 0;
    width = width > MAX_INTEGER_WIDTH ? width : 10 * width + (uint64_t)(word.at[i] - '0');
  }
  if (width > MAX_INTEGER_WIDTH)
    fail(r->arena->failure, FAILURE_LIMIT, mlir_position(r, word),
         "an integer type may have at most %d bits", MAX_INTEGER_WIDTH);
  return (uint32_t)width;
}

static const Type *simple_type(Reader *r, Str word) {
  uint32_t width = word.at[0] == 'i' ? integer_width(r, word, 1) : 0;
  if (width)
    return ir_integer_type(r->ir, width);
  if (str_is(word, "index"))
    return ir_index_type(r->ir);
  for (size_t i = 0; i < countof(floats); i++)
    if (str_is(word, floats[i].name))
      return intern(r, word,
                    (Type){.kind = TYPE_FLOAT,
                           .width = floats[i].width,
                           .format = floats[i].format,
                           .text = word});
  bool has_sign = str_starts_with(word, "si") || str_starts_with(word, "ui");
  if ((has_sign && integer_width(r, word, 2)) || mlir_is_among(word, "none i0 si0 ui0") ||
      (word.at[0] == '!' && memchr(word.at, '.', word.length)))
    return intern(r, word, (Type){.text = word, .family = family_of(word)});
  const Alias *alias = strmap_get(&r->file->aliases, word);
  if (!alias)
    mlir_refuse(r, mlir_position(r, word), "unknown type '%.*s'", STR_ARG(word));
  return alias->type;
}

static int64_t read_size(Reader *r) {
  Int size;
  size_t end = r->at;
  while (mlir_is_digit(mlir_char(r, end)) && end - r->at < 20)
    end++;
  if (!int_parse(r->arena, (Str){r->text.at + r->at, end - r->at}, &size) || !int_fits_int64(size))
    mlir_expected(r, "a size that fits in 64 bits");
  mlir_take(r, end);
  return int_to_int64(size);
}

static void expect_times(Reader *r) {
  if (mlir_peek(r) != 'x')
    mlir_expected(r, "'x'");
  mlir_take(r, r->at + 1);
}

static void read_sizes(Reader *r, TypeShape *shape) {
  shape->has_rank = !mlir_accept(r, "*");
  if (!shape->has_rank)
    expect_times(r);
  while (shape->has_rank) {
    int64_t size = DYNAMIC;
    if (mlir_is_digit(mlir_peek(r))) {
      size = read_size(r);
    } else if (mlir_accept(r, "[")) {
      size = -read_size(r);
      mlir_expect(r, "]");
    } else if (!mlir_accept(r, "?")) {
      return;
    }
    vec_push(r->arena, &shape->sizes, size);
    expect_times(r);
  }
}

// MLIR 15's `offset: ?, strides: [2]`, after the first word, is written as later versions read it.
static void read_old_strides(Reader *r, Text *after) {
  mlir_expect(r, ":");
  size_t start = r->at;
  if (!mlir_accept(r, "?"))
    mlir_read_int64(r);
  Str offset = mlir_text_since(r, start);
  mlir_expect(r, ",");
  mlir_expect(r, "strides");
  mlir_expect(r, ":");
  Str strides = mlir_read_attribute(r);
  text_format(after, "strided<%.*s, offset: %.*s>", STR_ARG(strides), STR_ARG(offset));
}

// The layout, memory space or encoding, up to the closing bracket.
static Str read_tail(Reader *r) {
  Text after = {.arena = r->arena};
  while (mlir_accept(r, ",")) {
    text_put(&after, ", ");
    if (mlir_accept(r, "offset"))
      read_old_strides(r, &after);
    else
      text_add(&after, mlir_read_attribute(r));
  }
  mlir_expect(r, ">");
  text_char(&after, '>');
  return text_str(&after);
}

static Str head_text(Reader *r, Str head, const TypeShape *shape) {
  Text before = {.arena = r->arena};
  text_format(&before, "%.*s<%s", STR_ARG(head), shape->has_rank ? "" : "*x");
  vec_each (size, &shape->sizes) {
    if (*size == DYNAMIC)
      text_put(&before, "?x");
    else
      text_format(&before, *size < 0 ? "[%lld]x" : "%lldx",
                  (long long)(*size < 0 ? -*size : *size));
  }
  return text_str(&before);
}

static uint32_t count_lanes(const TypeShape *shape) {
  uint32_t lanes = shape->has_rank;
  vec_each (size, &shape->sizes) {
    if (*size < 0 || __builtin_mul_overflow(lanes, *size, &lanes))
      return 0;
  }
  return lanes;
}

static const Type *shaped_type(Reader *r, const TypeShape *shape, const Type *element) {
  Text key = new_key(r, shape->before), text = {.arena = r->arena};
  add_types(&key, &element, 1);
  text_add(&key, shape->after);
  text_add(&text, shape->before);
  text_add(&text, element->text);
  text_add(&text, shape->after);
  bool is_memref = shape->kind == SHAPE_MEMREF;
  return intern(
      r, text_str(&key),
      (Type){.kind = is_memref ? TYPE_OTHER : TYPE_SHAPED,
             .element = element,
             .lanes = is_memref ? 0 : count_lanes(shape),
             .text = text_str(&text),
             .shape = shape,
             .has_other_spellings = shape->after.length > 1 || element->has_other_spellings});
}

static const Type *read_shaped(Reader *r, Str head) {
  TypeShape *shape = arena_new(r->arena, TypeShape);
  shape->kind = head.at[0] == 'v' ? SHAPE_VECTOR : head.at[0] == 't' ? SHAPE_TENSOR : SHAPE_MEMREF;
  mlir_expect(r, "<");
  read_sizes(r, shape);
  size_t position = r->at;
  const Type *element = mlir_read_type(r);
  if (shape->kind == SHAPE_VECTOR && element->shape)
    mlir_refuse(r, position, "a vector cannot hold '%.*s'", STR_ARG(element->text));
  shape->before = head_text(r, head, shape);
  shape->after = read_tail(r);
  return shaped_type(r, shape, element);
}

// A tuple, a complex or a reference, whose parameters are types.
static const Type *read_compound(Reader *r, Str head, size_t start) {
  TypeVec members = {0};
  Type type = {.family = family_of(head)};
  bool is_volatile = false;
  mlir_each_item (r, "<>") {
    if (head.at[0] == '!' && items_read && mlir_accept(r, "volatile")) {
      is_volatile = true;
      continue;
    }
    vec_push(r->arena, &members, mlir_read_type(r));
  }
  if (head.at[0] != 't' && members.count != 1)
    mlir_refuse(r, start, "'%.*s' takes one type", STR_ARG(head));
  Text key = new_key(r, head);
  add_types(&key, members.at, members.count);
  text_char(&key, is_volatile ? 'v' : '-');
  type.element = head.at[0] == '!' ? members.at[0] : NULL;
  type.is_volatile = is_volatile;
  type.has_other_spellings = any_has_other_spellings(&members);
  type.text = mlir_text_since(r, start);
  return intern(r, text_str(&key), type);
}

static const Type *read_parametric(Reader *r, Str head, size_t start, size_t end) {
  if (mlir_is_among(head, "memref tensor vector"))
    return read_shaped(r, head);
  if (mlir_is_among(head, "tuple complex") || mlir_is_among(head, references))
    return read_compound(r, head, start);
  if (head.at[0] != '!')
    mlir_refuse(r, start, "unknown type '%.*s'", STR_ARG(head));
  mlir_take(r, end);
  Str text = mlir_text_since(r, start);
  return intern(r, text,
                (Type){.text = text, .family = family_of(head), .has_other_spellings = true});
}

static const Type *read_function_type(Reader *r) {
  size_t start = r->at;
  Signature signature = mlir_read_signature(r);
  Text key = new_key(r, STR("("));
  add_types(&key, signature.inputs.at, signature.inputs.count);
  add_types(&key, signature.results.at, signature.results.count);
  return intern(r, text_str(&key),
                (Type){.text = mlir_text_since(r, start),
                       .has_other_spellings = any_has_other_spellings(&signature.inputs) ||
                                              any_has_other_spellings(&signature.results)});
}

static const Type *read_type(Reader *r) {
  size_t start = r->at;
  char first = mlir_peek(r);
  if (first == '(')
    return read_function_type(r);
  if (first != '!' && !mlir_is_letter(first))
    mlir_expected(r, "a type");
  Str head = mlir_take(r, first == '!' ? mlir_after_name(r, start) : mlir_after_word(r, start));
  if (mlir_peek(r) != '<') {
    void **slot = mlir_name_slot(r, &r->file->simple_types, head);
    return *slot ? *slot : (*slot = (void *)simple_type(r, head));
  }

  size_t end = mlir_after_group(r, r->at);
  Str spelling = {r->text.at + start, end - start};
  const Type *type = strmap_get(&r->file->types, spelling);
  if (type) {
    mlir_take(r, end);
    return type;
  }
  uint32_t depth = r->depth;
  mlir_expand(r, spelling.length);
  mlir_enter(r);
  type = read_parametric(r, head, start, end);
  // Aliases may have put more levels in it than its text shows.
  for (const Type *inner = type->element; inner && inner->element; inner = inner->element)
    mlir_enter(r);
  r->depth = depth;
  *strmap_slot(r->arena, &r->file->types, spelling) = (void *)type;
  return type;
}

const Type *mlir_read_type(Reader *r) {
  Arena *arena = r->arena;
  r->arena = r->file->arena;
  const Type *type = read_type(r);
  r->arena = arena;
  return type;
}

const Type *mlir_read_colon_type(Reader *r) {
  mlir_expect(r, ":");
  return mlir_read_type(r);
}

TypeVec mlir_read_types(Reader *r) {
  TypeVec types = {0};
  do
    vec_push(r->arena, &types, mlir_read_type(r));
  while (mlir_accept(r, ","));
  return types;
}

static TypeVec read_type_list(Reader *r) {
  TypeVec types = {0};
  mlir_each_item (r, "()") {
    bool is_nested = mlir_peek(r) == '(';
    if (is_nested)
      mlir_enter(r);
    vec_push(r->arena, &types, mlir_read_type(r));
    if (is_nested)
      mlir_leave(r);
  }
  return types;
}

TypeVec mlir_read_result_types(Reader *r) {
  if (mlir_peek(r) == '(')
    return read_type_list(r);
  TypeVec types = {0};
  vec_push(r->arena, &types, mlir_read_type(r));
  return types;
}

Signature mlir_read_signature(Reader *r) {
  size_t resume = mlir_enter_alias(r);
  Signature signature = {.inputs = read_type_list(r)};
  mlir_expect(r, "->");
  signature.results = mlir_read_result_types(r);
  mlir_leave_alias(r, resume);
  return signature;
}

const Type *mlir_unknown_type(Reader *r) {
  return arena_new(r->arena, Type);
}

const Type *mlir_type(Ir *ir, Str text) {
  Reader r = mlir_reader(ir, str_copy(mlir_file(ir)->arena, text), 0);
  return mlir_read_type(&r);
}

const Type *mlir_type_like(Ir *ir, const Type *shape, const Type *element) {
  if (shape->kind != TYPE_SHAPED)
    return element;
  Reader r = mlir_reader(ir, STR(""), 0);
  r.arena = r.file->arena;
  return shaped_type(&r, shape->shape, element);
}
