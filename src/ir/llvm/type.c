// Reads, interns and measures types. A typed pointer is a plain pointer in its address space.
#include "ir/llvm/type.h"

#include "apint/float.h"

enum { MAX_ADDRESS_SPACE = (1 << 24) - 1, MAX_TYPE_TEXT = 200 };
#define MAX_TYPE_SIZE (UINT64_C(1) << 61)

static const struct {
  int keyword;
  TypeForm form;
  uint32_t width;
  const FloatFormat *format;
} keyword_types[] = {
    {K_void, FORM_VOID, 0, NULL},
    {K_double, FORM_SCALAR, 64, &FLOAT_F64},
    {K_float, FORM_SCALAR, 32, &FLOAT_F32},
    {K_half, FORM_SCALAR, 16, &FLOAT_F16},
    {K_bfloat, FORM_SCALAR, 16, &FLOAT_BF16},
    {K_x86_fp80, FORM_SCALAR, 80, &FLOAT_F80},
    {K_fp128, FORM_SCALAR, 128, &FLOAT_F128},
    {K_ppc_fp128, FORM_SCALAR, 128, NULL},
    {K_label, FORM_LABEL, 0, NULL},
    {K_metadata, FORM_METADATA, 0, NULL},
    {K_token, FORM_OPAQUE, 0, NULL},
    {K_x86_mmx, FORM_OPAQUE, 0, NULL},
    {K_x86_amx, FORM_OPAQUE, 0, NULL},
    {K_target, FORM_OPAQUE, 0, NULL},
};

static LlvmType *keep(LlvmReader *reader, LlvmType type) {
  return arena_copy(reader->arena, &type, sizeof type);
}

static uint64_t leaf_key(int keyword, uint32_t number) {
  return (uint64_t)keyword << 32 | number;
}

static LlvmType *add_leaf(LlvmReader *reader, uint64_t key, LlvmType leaf) {
  LlvmType *type = keep(reader, leaf);
  *map_slot(reader->arena, &reader->leaf_types, key) = type;
  return type;
}

LlvmType *llvm_intern_integer_type(LlvmReader *reader, uint32_t width) {
  uint64_t key = leaf_key(TOKEN_INTEGER_TYPE, width);
  LlvmType *type = map_get(&reader->leaf_types, key);
  if (type)
    return type;
  Text text = {.arena = reader->arena};
  text_format(&text, "i%u", width);
  type = add_leaf(reader, key, (LlvmType){.type = {TYPE_INTEGER, width, .text = text_str(&text)}});
  if (width < COMMON_WIDTHS)
    reader->common_integers[width] = type;
  return type;
}

LlvmType *llvm_pointer_type(LlvmReader *reader, uint32_t space) {
  LlvmType *type = space ? map_get(&reader->leaf_types, leaf_key(K_ptr, space)) : reader->pointer;
  if (type)
    return type;
  const Layout *layout = &reader->module->layout;
  const LayoutRule *rule = llvm_layout_pointer(layout, space);
  Text text = {.arena = reader->arena};
  text_put(&text, "ptr");
  if (space)
    text_format(&text, " addrspace(%u)", space);
  type = add_leaf(reader, leaf_key(K_ptr, space),
                  (LlvmType){.type = {TYPE_POINTER, rule->width, .text = text_str(&text)},
                             .space = space,
                             .is_plain_pointer = rule->index_width == rule->width});
  if (!space)
    reader->pointer = type;
  return type;
}

LlvmType *llvm_keyword_type(LlvmReader *reader, int keyword, Str text) {
  LlvmType *type = map_get(&reader->leaf_types, leaf_key(keyword, 0));
  for (size_t i = 0; !type && i < countof(keyword_types); i++) {
    uint32_t width = keyword_types[i].width;
    Type base = {width ? TYPE_FLOAT : TYPE_OTHER, width, keyword_types[i].format, .text = text};
    if (keyword_types[i].keyword == keyword)
      type = add_leaf(reader, leaf_key(keyword, 0),
                      (LlvmType){.type = base, .form = keyword_types[i].form});
  }
  return type;
}

static Str spell(Arena *arena, const LlvmType *type) {
  Text text = {.arena = arena};
  if (type->form == FORM_FUNCTION) {
    text_format(&text, "%.*s (...)", STR_ARG(type->element->type.text));
  } else if (type->form == FORM_STRUCT) {
    text_put(&text, type->is_packed ? "<{" : "{");
    for (uint64_t i = 0; i < type->count && text.length < MAX_TYPE_TEXT; i++) {
      text_put(&text, i ? ", " : " ");
      text_add(&text, type->members[i]->type.text);
    }
    text_put(&text, type->is_packed ? " }>" : " }");
  } else {
    bool is_vector = type->form == FORM_VECTOR;
    text_put(&text, type->is_scalable ? "<vscale x " : is_vector ? "<" : "[");
    text_number(&text, type->count);
    text_format(&text, " x %.*s%c", STR_ARG(type->element->type.text), is_vector ? '>' : ']');
  }
  if (text.length > MAX_TYPE_TEXT) {
    text.length = MAX_TYPE_TEXT;
    text_put(&text, "...");
  }
  return text_str(&text);
}

// `key` is bytes that tell the type from every other one.
static LlvmType *intern(LlvmReader *reader, Str key, const LlvmType *wanted) {
  LlvmType *type = strmap_get(&reader->composite_types, key);
  if (type)
    return type;
  type = keep(reader, *wanted);
  if (type->form == FORM_STRUCT)
    type->members = arena_copy(reader->arena, type->members, type->count * sizeof(LlvmType *));
  type->type.text = spell(reader->arena, type);
  *strmap_slot(reader->arena, &reader->composite_types, str_copy(reader->arena, key)) = type;
  return type;
}

static LlvmType *derived_type(LlvmReader *reader, TypeForm form, LlvmType *element, uint64_t count,
                              bool is_scalable) {
  const uint64_t key[] = {form, is_scalable, count, (uintptr_t)element};
  LlvmType type = {.form = form, .element = element, .count = count, .is_scalable = is_scalable};
  if (form == FORM_VECTOR)
    type.type =
        (Type){TYPE_SHAPED, .element = &element->type, .lanes = is_scalable ? 0 : (uint32_t)count};
  return intern(reader, (Str){(const char *)key, sizeof key}, &type);
}

LlvmType *llvm_type_shaped_as(LlvmReader *reader, const LlvmType *shape, LlvmType *scalar) {
  if (shape->form != FORM_VECTOR)
    return scalar;
  return derived_type(reader, FORM_VECTOR, scalar, shape->count, shape->is_scalable);
}

// The key of a struct is its members, and then a null pointer if it is packed.
static LlvmType *struct_type(LlvmReader *reader, LlvmType **members, uint32_t count,
                             bool is_packed) {
  LlvmType type = {.form = FORM_STRUCT, .members = members, .count = count, .is_packed = is_packed};
  return intern(reader, (Str){(const char *)members, (count + is_packed) * sizeof(LlvmType *)},
                &type);
}

LlvmType *llvm_pair_type(LlvmReader *reader, LlvmType *first, LlvmType *second) {
  return struct_type(reader, (LlvmType *[]){first, second}, 2, false);
}

static LlvmType *read_part(LlvmReader *reader, Lexer *in) {
  uint32_t position = here(in);
  llvm_descend(in);
  LlvmType *part = llvm_read_type(reader, in);
  in->depth--;
  if (part->form >= FORM_FUNCTION && part->form <= FORM_METADATA)
    reject(in, position, "'%.*s' cannot be part of a type", STR_ARG(part->type.text));
  return part;
}

static LlvmType *read_struct(LlvmReader *reader, Lexer *in, bool is_packed) {
  uint32_t first = reader->type_stack.count;
  expect(in, '{');
  if (!sees(in, '}')) {
    do {
      LlvmType *member = read_part(reader, in);
      vec_push(reader->arena, &reader->type_stack, member);
    } while (take(in, ','));
  }
  expect(in, '}');
  if (is_packed)
    expect(in, '>');
  uint32_t count = reader->type_stack.count - first;
  vec_push(reader->arena, &reader->type_stack, NULL);
  reader->type_stack.count = first;
  return struct_type(reader, reader->type_stack.at + first, count, is_packed);
}

static LlvmType *read_array(LlvmReader *reader, Lexer *in) {
  uint64_t count = llvm_take_number(in, UINT64_MAX);
  expect(in, K_x);
  LlvmType *element = read_part(reader, in);
  expect(in, ']');
  return derived_type(reader, FORM_ARRAY, element, count, false);
}

static LlvmType *read_vector(LlvmReader *reader, Lexer *in) {
  uint32_t position = here(in);
  bool is_scalable = take(in, K_vscale);
  if (is_scalable)
    expect(in, K_x);
  uint64_t count = llvm_take_number(in, UINT32_MAX);
  expect(in, K_x);
  LlvmType *element = read_part(reader, in);
  expect(in, '>');
  if (!count || element->form != FORM_SCALAR)
    reject(in, position, "a vector holds one or more integers, floats or pointers");
  return derived_type(reader, FORM_VECTOR, element, count, is_scalable);
}

// A struct's body waits until it is needed, as it may point to the struct itself.
static LlvmType *define_named(LlvmReader *reader, Lexer *in, const char *text) {
  Lexer body = lexer_at(in, position_of(in, text));
  LlvmType type = {.type.text = in->token.text, .form = FORM_STRUCT, .unread_body = here(&body)};
  if (sees(&body, K_opaque))
    return keep(reader, (LlvmType){.type = type.type, .form = FORM_OPAQUE});
  if (sees(&body, '{') || (sees(&body, '<') && peek(&body) == '{'))
    return keep(reader, type);
  return read_part(reader, &body);
}

static LlvmType *read_named(LlvmReader *reader, Lexer *in) {
  Str name = llvm_decoded(in->arena, &in->token);
  LlvmType *type = strmap_get(&reader->named_types, name);
  if (!type) {
    const char *text = strmap_get(&reader->module->types, name);
    if (!text)
      reject(in, here(in), "the type '%.*s' is not defined", STR_ARG(in->token.text));
    type = define_named(reader, in, text);
    name = llvm_decoded(reader->arena, &in->token);
    *strmap_slot(reader->arena, &reader->named_types, name) = type;
  }
  llvm_next(in);
  return type;
}

static LlvmType *read_integer(LlvmReader *reader, Lexer *in) {
  uint64_t width = in->token.number;
  if (!width)
    reject(in, here(in), "an integer has at least one bit");
  if (width > MAX_INTEGER_WIDTH)
    fail(in->arena->failure, FAILURE_LIMIT, here(in), "integers may have at most %d bits",
         MAX_INTEGER_WIDTH);
  llvm_next(in);
  return llvm_integer_type(reader, (uint32_t)width);
}

uint32_t llvm_read_address_space(Lexer *in, uint32_t otherwise) {
  if (!take(in, K_addrspace))
    return otherwise;
  expect(in, '(');
  uint32_t space = (uint32_t)llvm_take_number(in, MAX_ADDRESS_SPACE);
  expect(in, ')');
  return space;
}

static LlvmType *read_base_type(LlvmReader *reader, Lexer *in) {
  if (sees(in, TOKEN_INTEGER_TYPE))
    return read_integer(reader, in);
  if (take(in, K_ptr))
    return llvm_pointer_type(reader, llvm_read_address_space(in, 0));
  if (sees(in, TOKEN_LOCAL))
    return read_named(reader, in);
  if (take(in, '['))
    return read_array(reader, in);
  if (take(in, '<'))
    return sees(in, '{') ? read_struct(reader, in, true) : read_vector(reader, in);
  if (sees(in, '{'))
    return read_struct(reader, in, false);
  LlvmType *type = llvm_keyword_type(reader, in->token.kind, in->token.text);
  if (!type)
    llvm_fail_expected(in, "a type");
  take(in, K_target);
  llvm_skip(in);
  return type;
}

static LlvmType *read_suffixes(LlvmReader *reader, Lexer *in, LlvmType *type) {
  for (;;) {
    if (sees(in, '*') || sees(in, K_addrspace)) {
      type = llvm_pointer_type(reader, llvm_read_address_space(in, 0));
      expect(in, '*');
    } else if (sees(in, '(') && type->form != FORM_FUNCTION) {
      llvm_skip(in);
      type = derived_type(reader, FORM_FUNCTION, type, 0, false);
    } else {
      return type;
    }
  }
}

LlvmType *llvm_read_type(LlvmReader *reader, Lexer *in) {
  return read_suffixes(reader, in, read_base_type(reader, in));
}

static void read_body(LlvmReader *reader, Lexer *in, LlvmType *type) {
  if (!type->unread_body)
    return;
  Lexer body = lexer_at(in, type->unread_body);
  const LlvmType *literal = read_struct(reader, &body, take(&body, '<'));
  type->members = literal->members;
  type->count = literal->count;
  type->is_packed = literal->is_packed;
  type->unread_body = 0;
}

static uint64_t aligned(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

static uint64_t bits_of(const LlvmType *type) {
  return type->form == FORM_VECTOR ? type->count * type->element->type.width : type->type.width;
}

static bool measure_primitive(const Layout *layout, LlvmType *type) {
  TypeKind kind = type->type.kind;
  char letter = kind == TYPE_SHAPED ? 'v' : kind == TYPE_FLOAT ? 'f' : 'i';
  type->alignment = kind == TYPE_POINTER ? llvm_layout_pointer(layout, type->space)->alignment
                                         : llvm_layout_alignment(layout, letter, bits_of(type));
  type->size = aligned((bits_of(type) + 7) / 8, type->alignment);
  return !type->is_scalable;
}

static bool measure_array(LlvmReader *reader, Lexer *in, LlvmType *type) {
  if (!llvm_type_measure(reader, in, type->element))
    return false;
  type->alignment = type->element->alignment;
  return !__builtin_mul_overflow(type->count, type->element->size, &type->size) &&
         type->size < MAX_TYPE_SIZE;
}

static bool measure_struct(LlvmReader *reader, Lexer *in, LlvmType *type) {
  read_body(reader, in, type);
  uint64_t size = 0, largest = 1, *offsets = arena_array(reader->arena, uint64_t, type->count);
  for (uint64_t i = 0; i < type->count; i++) {
    LlvmType *member = type->members[i];
    if (!llvm_type_measure(reader, in, member) || size >= MAX_TYPE_SIZE)
      return false;
    uint64_t alignment = type->is_packed ? 1 : member->alignment;
    offsets[i] = aligned(size, alignment);
    size = offsets[i] + member->size;
    largest = alignment > largest ? alignment : largest;
  }
  uint64_t least = type->is_packed ? 1 : llvm_layout_alignment(&reader->module->layout, 'a', 0);
  type->offsets = offsets;
  type->alignment = largest > least ? largest : least;
  type->size = aligned(size, type->alignment);
  return true;
}

bool llvm_type_measure(LlvmReader *reader, Lexer *in, LlvmType *type) {
  if (type->is_measured)
    return type->has_size;
  llvm_descend(in);
  if (type->form == FORM_SCALAR || type->form == FORM_VECTOR)
    type->has_size = measure_primitive(&reader->module->layout, type);
  else if (type->form == FORM_ARRAY)
    type->has_size = measure_array(reader, in, type);
  else if (type->form == FORM_STRUCT)
    type->has_size = measure_struct(reader, in, type);
  in->depth--;
  if (type->has_size)
    type->store_size = type->form <= FORM_VECTOR ? (bits_of(type) + 7) / 8 : type->size;
  type->is_measured = true;
  return type->has_size;
}

LlvmType *llvm_type_part(LlvmReader *reader, Lexer *in, LlvmType *type, uint64_t index) {
  if (type->form != FORM_ARRAY && type->form != FORM_STRUCT)
    return NULL;
  read_body(reader, in, type);
  return index >= type->count ? NULL : type->element ? type->element : type->members[index];
}
