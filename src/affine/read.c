// Reads MLIR's text of affine maps and integer sets into forms.
#include "affine/syntax.h"

#include <ctype.h>

typedef struct {
  ExprPool *pool;
  Str source;
  size_t at, end; // of the next token, and of the last one taken
  uint32_t nesting, dimension_count;
  StrMap inputs; // forms by name
  // Inputs that are written in place are numbered only after a first pass has gathered them.
  bool is_inline;
  InputNames dimensions, symbols;
} Reader;

#define refuse(reader, at, ...) fail((reader)->pool->arena->failure, FAILURE_INPUT, at, __VA_ARGS__)

static int char_at(const Reader *reader, size_t at) {
  return at < reader->source.length ? (unsigned char)reader->source.at[at] : 0;
}

static Str advance(Reader *reader, size_t length) {
  Str taken = {reader->source.at + reader->at, length};
  reader->end = reader->at += length;
  for (bool in_comment = false; reader->at < reader->source.length; reader->at++) {
    int c = char_at(reader, reader->at);
    in_comment = in_comment ? c != '\n' : c == '/' && char_at(reader, reader->at + 1) == '/';
    if (!in_comment && !isspace(c))
      break;
  }
  return taken;
}

// How many letters, digits and `others` follow, after the first `length` characters.
static size_t span(const Reader *reader, size_t length, const char *others) {
  for (int c; (c = char_at(reader, reader->at + length)) && (isalnum(c) || strchr(others, c));)
    length++;
  return length;
}

static bool accept(Reader *reader, const char *token) {
  Str rest = {reader->source.at + reader->at, reader->source.length - reader->at};
  if (!str_starts_with(rest, token) ||
      (isalpha((unsigned char)*token) && span(reader, 0, "_$.") != strlen(token)))
    return false;
  advance(reader, strlen(token));
  return true;
}

static void expect(Reader *reader, const char *token) {
  if (!accept(reader, token))
    refuse(reader, reader->at, "expected '%s'", token);
}

// Whether another item of a list follows; if not, takes the closing token.
static bool more_items(Reader *reader, uint32_t so_far, const char *close) {
  if (accept(reader, close))
    return false;
  if (so_far && !accept(reader, ","))
    refuse(reader, reader->at, "expected ',' or '%s'", close);
  return true;
}

static Str read_identifier(Reader *reader, const char *what) {
  int c = char_at(reader, reader->at);
  if (!isalpha(c) && c != '_')
    refuse(reader, reader->at, "expected %s", what);
  return advance(reader, span(reader, 0, "_$."));
}

static Form read_number(Reader *reader) {
  size_t start = reader->at, length = 0;
  bool is_hex = char_at(reader, start) == '0' && char_at(reader, start + 1) == 'x';
  while (isdigit(char_at(reader, start + length)))
    length++;
  Int value;
  if (!int_parse(reader->pool->arena, advance(reader, is_hex ? span(reader, 0, "") : length),
                 &value) ||
      !int_fits_int64(value))
    refuse(reader, start, "the constant is not a 64-bit integer");
  return form_constant(reader->pool, int_to_int64(value));
}

static Form read_value(Reader *reader) {
  Arena *arena = reader->pool->arena;
  bool is_symbol = accept(reader, "symbol");
  if (is_symbol)
    expect(reader, "(");
  size_t length = span(reader, 1, isdigit(char_at(reader, reader->at + 1)) ? "" : "_$.-");
  if (char_at(reader, reader->at) != '%' || length == 1)
    refuse(reader, reader->at, "expected a value, a constant or '('");
  if (char_at(reader, reader->at + length) == '#')
    length = span(reader, length + 1, "");
  Str name = advance(reader, length);
  if (is_symbol)
    expect(reader, ")");
  void **slot = strmap_slot(arena, &reader->inputs, name);
  if (!*slot) {
    InputNames *names = is_symbol ? &reader->symbols : &reader->dimensions;
    vec_push(arena, names, name);
    *slot = (void *)form_constant(reader->pool, 1);
  }
  return *slot;
}

static Form read_input(Reader *reader) {
  size_t start = reader->at;
  Str name = read_identifier(reader, "a dimension, a symbol, a constant or '('");
  Form input = strmap_get(&reader->inputs, name);
  if (!input)
    refuse(reader, start, "'%.*s' is neither a dimension nor a symbol", STR_ARG(name));
  return input;
}

static Form read_sum(Reader *reader);

static Form read_operand(Reader *reader) {
  if (++reader->nesting > MAX_FORM_DEPTH + 1)
    refuse(reader, reader->at, "the expression is nested more than %d deep", MAX_FORM_DEPTH);
  Form form;
  if (accept(reader, "-")) {
    form = read_operand(reader);
    form = form->kind == FORM_CONSTANT ? form_constant(reader->pool, -form->number)
                                       : form_new(reader->pool, FORM_NEG, form, NULL);
  } else if (accept(reader, "(")) {
    form = read_sum(reader);
    expect(reader, ")");
  } else if (isdigit(char_at(reader, reader->at))) {
    form = read_number(reader);
  } else {
    form = reader->is_inline ? read_value(reader) : read_input(reader);
  }
  reader->nesting--;
  return form;
}

// Whether one more operation, which may add a few levels to the meaning, could exceed a limit.
static bool is_too_deep(Form form) {
  return form->depth >= MAX_FORM_DEPTH || form->meaning->depth + 4 > MAX_EXPR_DEPTH;
}

// Operands of `read_next` with operators from `first` to `last` between them.
static Form read_chain(Reader *reader, FormKind first, FormKind last, Form read_next(Reader *)) {
  for (Form left = read_next(reader);;) {
    size_t position = reader->at;
    FormKind kind = first;
    while (kind <= last && !accept(reader, affine_operator(kind)))
      kind++;
    if (kind > last)
      return left;
    Form right = read_next(reader);
    if (!form_operation_is_affine(kind, left, right, reader->dimension_count))
      refuse(reader, position, "not affine: %s a dimension",
             kind == FORM_MUL ? "both factors depend on" : "the divisor depends on");
    if (is_too_deep(left) || is_too_deep(right))
      refuse(reader, position,
             "the expression is nested more than %d deep, or its normal form more than %d",
             MAX_FORM_DEPTH, MAX_EXPR_DEPTH);
    left = form_new(reader->pool, kind, left, right);
  }
}

static Form read_product(Reader *reader) {
  return read_chain(reader, FORM_MUL, FORM_MOD, read_operand);
}

static Form read_sum(Reader *reader) {
  return read_chain(reader, FORM_ADD, FORM_SUB, read_product);
}

static Form read_constraint(Reader *reader) {
  Form left = read_sum(reader);
  bool is_at_most = accept(reader, "<="), is_equal = !is_at_most && accept(reader, "==");
  if (!is_at_most && !is_equal && !accept(reader, ">="))
    refuse(reader, reader->at, "expected '>=', '<=' or '=='");
  Form right = read_sum(reader);
  Form high = is_at_most ? right : left, low = is_at_most ? left : right;
  if (low->kind != FORM_CONSTANT || low->number)
    high = form_new(reader->pool, FORM_SUB, high, low);
  return form_new(reader->pool, is_equal ? FORM_ZERO : FORM_NONNEGATIVE, high, NULL);
}

static uint32_t read_declarations(Reader *reader, InputNames *names, const char *close) {
  uint32_t count = 0;
  for (; more_items(reader, count, close); count++) {
    size_t start = reader->at;
    Str name = read_identifier(reader, "a name");
    void **slot = strmap_slot(reader->pool->arena, &reader->inputs, name);
    if (*slot)
      refuse(reader, start, "'%.*s' is declared twice", STR_ARG(name));
    *slot = (void *)form_input(reader->pool, names->count);
    vec_push(reader->pool->arena, names, name);
  }
  return count;
}

AffineMap affine_read_named(ExprPool *pool, Str source, size_t *position, bool is_set,
                            InputNames *names) {
  Reader reader = {.pool = pool, .source = source, .at = *position};
  AffineMap map = {0};
  advance(&reader, 0);
  expect(&reader, is_set ? "affine_set" : "affine_map");
  expect(&reader, "<");
  expect(&reader, "(");
  map.dimensions = reader.dimension_count = read_declarations(&reader, names, ")");
  if (accept(&reader, "["))
    map.symbols = read_declarations(&reader, names, "]");
  expect(&reader, is_set ? ":" : "->");
  expect(&reader, "(");
  while (more_items(&reader, map.results.count, ")"))
    affine_map_add(pool, &map, is_set ? read_constraint(&reader) : read_sum(&reader));
  expect(&reader, ">");
  *position = reader.end;
  return map;
}

AffineMap affine_read_map(ExprPool *pool, Str source, size_t *position) {
  return affine_read_named(pool, source, position, false, &(InputNames){0});
}

AffineMap affine_read_set(ExprPool *pool, Str source, size_t *position) {
  return affine_read_named(pool, source, position, true, &(InputNames){0});
}

static void read_groups(Reader *reader, size_t start, const char *keyword, InlineMap *result) {
  AffineMap *map = &result->map;
  reader->at = start;
  advance(reader, 0);
  expect(reader, keyword ? "(" : "[");
  while (more_items(reader, result->groups.count, keyword ? ")" : "]")) {
    uint32_t first = map->results.count;
    bool is_group = keyword && accept(reader, keyword);
    if (is_group)
      expect(reader, "(");
    do
      affine_map_add(reader->pool, map, read_sum(reader));
    while (is_group && more_items(reader, 1, ")"));
    vec_push(reader->pool->arena, &result->groups, map->results.count - first);
  }
}

static void number_inputs(Reader *reader, InputNames *names, InlineMap *result) {
  Arena *arena = reader->pool->arena;
  vec_each (name, names) {
    Form input = form_input(reader->pool, result->names.count);
    *strmap_slot(arena, &reader->inputs, *name) = (void *)input;
    vec_push(arena, &result->names, *name);
  }
}

static InlineMap read_inline(ExprPool *pool, Str source, size_t *position, const char *keyword) {
  Reader reader = {.pool = pool, .source = source, .is_inline = true};
  read_groups(&reader, *position, keyword, &(InlineMap){0});
  InlineMap result = {.map = {reader.dimensions.count, reader.symbols.count, {0}, {0}}};
  number_inputs(&reader, &reader.dimensions, &result);
  number_inputs(&reader, &reader.symbols, &result);
  reader.dimension_count = reader.dimensions.count;
  read_groups(&reader, *position, keyword, &result);
  *position = reader.end;
  return result;
}

InlineMap affine_read_subscripts(ExprPool *pool, Str source, size_t *position) {
  return read_inline(pool, source, position, NULL);
}

InlineMap affine_read_bounds(ExprPool *pool, Str source, size_t *position, const char *keyword) {
  return read_inline(pool, source, position, keyword ? keyword : "max");
}
