// Attributes as text: their extent, their aliases and the dictionaries that hold them.
#include "ir/mlir/reader.h"

static void take_group(Reader *r) {
  mlir_take(r, mlir_after_group(r, r->at));
}

// A word or a name with a sigil, and the brackets that belong to it.
static void read_named_attribute(Reader *r) {
  size_t start = r->at;
  bool has_sigil = mlir_peek(r) == '#';
  Str head =
      has_sigil ? mlir_take(r, mlir_after_name(r, start)) : mlir_read_word(r, "an attribute");
  if ((str_is(head, "loc") && mlir_peek(r) == '(') ||
      (str_is(head, "distinct") && mlir_peek(r) == '['))
    take_group(r);
  if (mlir_peek(r) == '<')
    take_group(r);
  else if (has_sigil && !memchr(head.at, '.', head.length) && !strmap_get(&r->file->aliases, head))
    mlir_refuse(r, start, "the alias '%.*s' is not defined", STR_ARG(head));
}

Str mlir_read_attribute(Reader *r) {
  size_t start = r->at;
  char first = mlir_peek(r);
  if (first == '[' || first == '{') {
    take_group(r);
  } else if (first == '(' || first == '!') {
    mlir_read_type(r);
  } else if (first == '@') {
    do
      mlir_read_symbol(r);
    while (mlir_accept(r, "::"));
  } else {
    if (first == '"')
      mlir_read_string(r);
    else if (mlir_accept(r, "-") || mlir_is_digit(first))
      mlir_read_numeral(r);
    else
      read_named_attribute(r);
    if (mlir_accept(r, ":"))
      mlir_read_type(r);
  }
  return mlir_text_since(r, start);
}

static const Alias *alias_ahead(const Reader *r) {
  if (mlir_peek(r) != '#' && mlir_peek(r) != '!')
    return NULL;
  return strmap_get(&r->file->aliases,
                    (Str){r->text.at + r->at, mlir_after_name(r, r->at) - r->at});
}

void mlir_read_alias_definition(Reader *r) {
  size_t position = r->at;
  Alias *alias = arena_new(r->arena, Alias);
  alias->name = mlir_take(r, mlir_after_name(r, position));
  alias->index = r->file->alias_list.count;
  if (alias->name.length == 1 || memchr(alias->name.at, '.', alias->name.length))
    mlir_refuse(r, position, "an alias needs a name without a dot");
  if (strmap_get(&r->file->aliases, alias->name))
    mlir_refuse(r, position, "the alias '%.*s' is defined twice", STR_ARG(alias->name));
  mlir_expect(r, "=");
  const Alias *other = alias_ahead(r);
  alias->position = other ? other->position : r->at;
  if (alias->name.at[0] == '#') {
    alias->text = mlir_read_attribute(r);
  } else {
    alias->type = mlir_read_type(r);
    alias->text = alias->type->text;
    // The output calls a long type by its alias too.
    if (alias->text.length > 2 * alias->name.length + 16)
      ((Type *)alias->type)->text = alias->name;
  }
  alias->length = other ? other->length : r->end - alias->position;
  *strmap_slot(r->arena, &r->file->aliases, alias->name) = alias;
  vec_push(r->arena, &r->file->alias_list, alias);
}

size_t mlir_enter_alias(Reader *r) {
  const Alias *alias = alias_ahead(r);
  if (!alias)
    return NO_POSITION;
  mlir_expand(r, alias->length);
  size_t resume = r->at + alias->name.length;
  r->at = alias->position;
  return resume;
}

void mlir_leave_alias(Reader *r, size_t resume) {
  if (resume == NO_POSITION)
    return;
  r->at = resume;
  mlir_take(r, resume);
}

static Int read_array_element(Reader *r) {
  if (mlir_accept(r, "true"))
    return INT_ONE;
  Int number = mlir_accept(r, "false") ? INT_ZERO : mlir_read_integer(r);
  if (mlir_accept(r, ":"))
    mlir_read_type(r);
  return number;
}

// The little-endian bytes of `lanes` integers, as long arrays are printed.
static IntVec decode_hex_array(Reader *r, size_t position, Str hex, const Type *type) {
  size_t digits = 2 * (size_t)((type->element->width + 7) / 8);
  if (!digits || hex.length != 2 + digits * type->lanes)
    mlir_refuse(r, position, "expected the bytes of %u integers", type->lanes);
  IntVec numbers = {0};
  for (const char *lane = hex.at + 2; lane < hex.at + hex.length; lane += digits) {
    Text numeral = {.arena = r->arena};
    text_put(&numeral, "0x");
    for (size_t i = digits; i; i -= 2)
      text_add(&numeral, (Str){lane + i - 2, 2});
    vec_push(r->arena, &numbers, INT_ZERO);
    if (!int_parse(r->arena, text_str(&numeral), &vec_last(&numbers)))
      mlir_refuse(r, position, "expected hexadecimal digits");
  }
  return numbers;
}

static IntVec read_dense_array(Reader *r) {
  size_t position = r->at;
  mlir_expect(r, "<");
  IntVec numbers = {0};
  Str hex = mlir_peek(r) == '"' ? mlir_read_string(r) : (Str){0};
  bool is_splat = !hex.at && mlir_peek(r) != '[' && mlir_peek(r) != '>';
  if (is_splat)
    vec_push(r->arena, &numbers, read_array_element(r));
  else if (mlir_peek(r) == '[')
    mlir_each_item (r, "[]")
      vec_push(r->arena, &numbers, read_array_element(r));
  mlir_expect(r, ">");
  const Type *type = mlir_read_colon_type(r);
  if (type->kind != TYPE_SHAPED)
    mlir_refuse(r, position, "'%.*s' is no type for this list", STR_ARG(type->text));
  mlir_expand(r, type->lanes);
  if (hex.at)
    return decode_hex_array(r, position, hex, type);
  while (is_splat && numbers.count < type->lanes)
    vec_push(r->arena, &numbers, numbers.at[0]);
  return numbers;
}

IntVec mlir_read_integer_array(Reader *r) {
  if (mlir_accept(r, "dense"))
    return read_dense_array(r);
  IntVec numbers = {0};
  if (!mlir_accept(r, "array")) {
    mlir_each_item (r, "[]")
      vec_push(r->arena, &numbers, read_array_element(r));
    return numbers;
  }
  mlir_expect(r, "<");
  mlir_read_type(r);
  for (const char *separator = ":"; mlir_accept(r, separator); separator = ",")
    vec_push(r->arena, &numbers, read_array_element(r));
  mlir_expect(r, ">");
  return numbers;
}

// MLIR 15's groups of operands, as later versions read them.
static Attribute read_old_segments(Reader *r) {
  IntVec sizes = mlir_read_integer_array(r);
  Text text = {.arena = r->arena};
  text_put(&text, "array<i32");
  vec_each (size, &sizes) {
    text_put(&text, size == sizes.at ? ": " : ", ");
    int_print(&text, *size);
  }
  text_char(&text, '>');
  return (Attribute){STR("operandSegmentSizes"), text_str(&text)};
}

static void read_entry(Reader *r, bool is_property) {
  size_t start = r->at;
  Str name = mlir_peek(r) == '"' ? mlir_read_string(r) : mlir_read_word(r, "an attribute's name");
  Attribute attribute = {.name = mlir_text_since(r, start)};
  bool has_value = mlir_accept(r, "=");
  if (mlir_decode_property(r, name, has_value))
    return;
  if (has_value && str_is(name, "operand_segment_sizes") && mlir_sees(r, "dense"))
    attribute = read_old_segments(r);
  else if (has_value)
    attribute.value = mlir_read_attribute(r);
  OpSyntax *syntax = mlir_op_syntax(r);
  // A custom form that we write has one dictionary, so there the name alone can tell.
  OpCode code = r->state->op->code;
  is_property &= code == OP_OTHER || !mlir_syntax[code].form->write;
  is_property |= mlir_is_among(attribute.name, mlir_syntax[code].kept);
  AttributeVec *list = is_property ? &syntax->properties : &syntax->attributes;
  vec_push(r->arena, list, attribute);
}

void mlir_read_attributes(Reader *r) {
  if (mlir_peek(r) == '{' && !mlir_sees(r, "{-#"))
    mlir_each_item (r, "{}")
      read_entry(r, false);
}

void mlir_read_keyword_attributes(Reader *r) {
  if (mlir_accept(r, "attributes"))
    mlir_each_item (r, "{}")
      read_entry(r, false);
}

void mlir_read_properties(Reader *r) {
  if (!mlir_accept(r, "<"))
    return;
  mlir_each_item (r, "{}")
    read_entry(r, true);
  mlir_expect(r, ">");
}

Str mlir_read_location(Reader *r) {
  size_t start = r->at;
  if (!mlir_accept(r, "loc"))
    return (Str){0};
  if (mlir_peek(r) != '(')
    mlir_expected(r, "'('");
  take_group(r);
  return mlir_text_since(r, start);
}
