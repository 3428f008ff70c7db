// Lowers the verbatim operations of affine, which differ from their counterparts only in that their
// subscripts are affine expressions.
#include "ir/mlir/transfers.h"
#include "affine/syntax.h"
#include "ir/mlir/reader.h"
#include "ir/unfold.h"

static const struct {
  const char *affine, *plain;
} counterparts[] = {
    {"affine.vector_load", "vector.load"},  {"affine.vector_store", "vector.store"},
    {"affine.prefetch", "memref.prefetch"}, {"affine.dma_start", "memref.dma_start"},
    {"affine.dma_wait", "memref.dma_wait"},
};

// `%value` or `%memref[subscripts]`
typedef struct {
  Value *value, **subscripts;
  uint32_t subscript_count;
} Item;
typedef Vec(Item) ItemVec;

// The text, with `%0` for the first operand and so on. Empty if it has other holes.
static Str numbered_text(Arena *arena, const Op *op) {
  if (op->region_count || op->edge_count)
    return (Str){0};
  Text text = {.arena = arena};
  const char *at = op->syntax->text.at;
  for (uint32_t i = 0; i < op->operand_count; i++, at += strlen(at) + 2)
    text_format(&text, "%s%%%u", at, i);
  text_put(&text, at);
  return text_str(&text);
}

static Value *operand_named(const Op *op, Str name) {
  uint32_t index = 0;
  for (size_t i = 1; i < name.length; i++)
    index = 10 * index + (uint32_t)(name.at[i] - '0');
  return index < op->operand_count ? op->operands[index] : op->operands[0];
}

static Item read_item(Builder *b, Reader *r, const Op *op) {
  Item item = {.value = operand_named(op, mlir_read_value_name(r))};
  if (mlir_peek(r) != '[')
    return item;
  size_t end = r->at;
  InlineMap list = affine_read_subscripts(b->ir->pool, r->text, &end);
  mlir_take(r, end);
  ValueVec inputs = {0};
  vec_each (name, &list.names) {
    Value *input = operand_named(op, *name);
    mlir_settle(r, (Use){input, NO_POSITION}, ir_index_type(b->ir));
    vec_push(r->arena, &inputs, input);
  }
  item.subscripts = unfold_map(b, &list.map, inputs.at);
  item.subscript_count = list.map.results.count;
  return item;
}

static void add_operand(Text *text, ValueVec *operands, const char *before, Value *value) {
  text_put(text, before);
  text_add(text, (Str){(char[]){'\0', HOLE_OPERAND}, 2});
  vec_push(text->arena, operands, value);
}

static Str items_text(Arena *arena, const ItemVec *items, Str rest, ValueVec *operands) {
  Text text = {.arena = arena};
  vec_each (item, items) {
    add_operand(&text, operands, item == items->at ? " " : ", ", item->value);
    text_put(&text, item->subscripts ? "[" : "");
    for (uint32_t i = 0; i < item->subscript_count; i++)
      add_operand(&text, operands, i ? ", " : "", item->subscripts[i]);
    text_put(&text, item->subscripts ? "]" : "");
  }
  text_add(&text, rest);
  return text_str(&text);
}

static void rewrite(Builder *b, Op *op, Str text, Str name) {
  Reader r = mlir_reader(b->ir, text, 0);
  ItemVec items = {0};
  vec_push(r.arena, &items, read_item(b, &r, op));
  while (mlir_peek(&r) == ',' && mlir_char(&r, mlir_after_blanks(&r, r.at + 1)) == '%') {
    mlir_expect(&r, ",");
    vec_push(r.arena, &items, read_item(b, &r, op));
  }
  if (str_is(name, "memref.dma_start") && items.count > 3) { // its tag comes after its length
    Item tag = items.at[2];
    items.at[2] = items.at[3];
    items.at[3] = tag;
  }
  ValueVec operands = {0};
  Str rest = {text.at + r.end, text.length - r.end};
  if (memchr(rest.at, '%', rest.length))
    mlir_expected(&r, "the types");
  op->syntax = arena_copy(r.arena, op->syntax, sizeof *op->syntax);
  op->syntax->name = name;
  op->syntax->text = items_text(r.arena, &items, rest, &operands);
  op_set_operands(b, op, operands.at, operands.count);
}

// A fault in the text has no position in the input, and so is not passed on.
static bool try_rewrite(Builder *b, Op *op, Str name) {
  Arena *arena = b->ir->arena;
  Failure *outer = arena->failure, own;
  Str text = numbered_text(arena, op);
  arena->failure = &own;
  if (setjmp(own.resume)) {
    arena->failure = outer;
    if (own.kind != FAILURE_INPUT)
      fail(outer, own.kind, op->position, "%s", own.message);
    return false;
  }
  rewrite(b, op, text, name);
  arena->failure = outer;
  return true;
}

bool mlir_lower_transfer(Builder *b, Op *op) {
  if (!mlir_own_syntax(op)->is_verbatim || !op->operand_count)
    return false;
  for (size_t i = 0; i < countof(counterparts); i++)
    if (str_is(mlir_op_name(op), counterparts[i].affine))
      return try_rewrite(b, op, str_from(counterparts[i].plain));
  return false;
}
