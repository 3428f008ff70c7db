// The names of values and blocks, and references to those that are defined later.
#include "ir/edit.h"
#include "ir/mlir/reader.h"
#include "ir/verify.h"

// A use ahead of its definition. The definition takes over its `value`.
typedef struct Forward {
  struct Forward *next; // of the same name
  Value *value;
  uint32_t index;
  size_t position;
  bool is_in_guesser; // it lies in a verbatim operation that gave the name to an earlier region
} Forward;

typedef struct {
  Value **values; // NULL unless it is visible
  uint32_t count, isolation;
} Meaning;

typedef struct {
  Meaning meaning;
  Forward *forwards;
  Map forward_values; // the same, by index
  const Op *guesser;  // the last verbatim operation that took the name for one of its parameters
  size_t guess_position;
} Binding;

// What to restore at the end of a region.
struct Shadow {
  Binding *binding;
  Meaning meaning;
};

static Binding *binding_of(Reader *r, Str name) {
  void **slot = mlir_name_slot(r, &r->bindings, name);
  if (!*slot)
    *slot = arena_new(r->arena, Binding);
  return *slot;
}

static bool is_isolated(const Region *region) {
  return op_traits(region->parent) & TRAIT_ISOLATED;
}

void mlir_open_scope(Reader *r, Scope *scope, Region *region) {
  *scope = (Scope){.outer = r->scope,
                   .region = region,
                   .isolation = (r->scope ? r->scope->isolation : 0) + is_isolated(region),
                   .first_shadow = r->shadows.count,
                   .first_forward = r->forwards.count};
  OpCode parent = region->parent->code;
  if (parent != OP_OTHER)
    scope->functions = parent == OP_MODULE ? arena_new(r->arena, StrMap) : r->scope->functions;
  r->scope = scope;
}

static void require_definitions(Reader *r, const Scope *scope) {
  for (uint32_t i = scope->first_forward; i < r->forwards.count; i++) {
    const Forward *forward = r->forwards.at[i];
    if (forward->value->def || forward->value->owner)
      continue;
    if (forward->is_in_guesser)
      mlir_refuse(
          r, forward->position,
          "cannot tell which region of the operation around this defines '%.*s'" TRY_GENERIC,
          STR_ARG(forward->value->name));
    mlir_refuse(r, forward->position, "'%.*s' is not defined in this %s",
                STR_ARG(forward->value->name),
                scope->region->parent->code == OP_FUNC ? "function" : "module");
  }
  r->forwards.count = scope->first_forward;
}

void mlir_close_scope(Reader *r) {
  Scope *scope = r->scope;
  vec_each (block, &scope->named_blocks) {
    if (!(*block)->region)
      mlir_refuse(r, (*block)->position, "the block '%.*s' is not defined in this region",
                  STR_ARG((*block)->name));
  }
  if (is_isolated(scope->region))
    require_definitions(r, scope);
  while (r->shadows.count > scope->first_shadow) {
    struct Shadow shadow = vec_pop(&r->shadows);
    shadow.binding->meaning = shadow.meaning;
  }
  r->scope = scope->outer;
}

void mlir_retype(Value *value, const Type *type) {
  value->type = type;
  value->width = type_is_integer_or_index(type) ? type->width : 0;
}

void mlir_settle(Reader *r, Use use, const Type *type) {
  Value *value = use.value;
  if (value->type == type)
    return;
  if (!value->type->text.length)
    mlir_retype(value, type);
  else if (!types_agree(value->type, type))
    mlir_refuse(r, use.position, "'%.*s' has the type '%.*s', but is used as '%.*s'",
                STR_ARG(value->name), STR_ARG(value->type->text), STR_ARG(type->text));
}

static _Noreturn void refuse_index(Reader *r, size_t position, Str spelling, uint32_t count) {
  mlir_refuse(r, position, "'%.*s' picks from a name that has only %u value%s", STR_ARG(spelling),
              count, count == 1 ? "" : "s");
}

static void resolve_forwards(Reader *r, Binding *binding) {
  Value **values = binding->meaning.values;
  for (Forward *forward = binding->forwards; forward; forward = forward->next) {
    if (forward->index >= binding->meaning.count)
      refuse_index(r, forward->position, forward->value->name, binding->meaning.count);
    Value *defined = values[forward->index];
    if (forward->value->type->text.length)
      mlir_settle(r, (Use){defined, forward->position}, forward->value->type);
    *forward->value = *defined;
    values[forward->index] = forward->value;
  }
  binding->forwards = NULL;
  binding->forward_values = (Map){0};
}

// A definition in another block of a region around the guesser might be what the name meant there.
static void check_guess(Reader *r, const Binding *binding, Str name) {
  const Region *region = r->scope->region;
  for (const Op *op = binding->guesser; op && op->block; op = op->block->region->parent) {
    if (op->block->region == region && op->block != region->last)
      mlir_refuse(r, binding->guess_position,
                  "cannot tell whether this operation uses or defines '%.*s'" TRY_GENERIC,
                  STR_ARG(name));
    if (op->block->region == region || is_isolated(op->block->region))
      return;
  }
}

void mlir_note_guess(Reader *r, Str name) {
  Binding *binding = binding_of(r, name);
  binding->guesser = r->state->op;
  binding->guess_position = mlir_position(r, name);
}

void mlir_define(Reader *r, Str name, Value **values, uint32_t count) {
  Binding *binding = binding_of(r, name);
  if (binding->meaning.values && binding->meaning.isolation == r->scope->isolation)
    mlir_refuse(r, mlir_position(r, name), "'%.*s' is defined twice", STR_ARG(name));
  if (binding->guesser)
    check_guess(r, binding, name);
  vec_push(r->arena, &r->shadows, (struct Shadow){binding, binding->meaning});
  binding->meaning = (Meaning){values, count, r->scope->isolation};
  for (uint32_t i = 0; i < count; i++) {
    values[i]->name = name;
    if (count > 1) {
      Text text = {.arena = r->arena};
      text_add(&text, name);
      text_char(&text, '#');
      text_number(&text, i);
      values[i]->name = text_str(&text);
    }
  }
  if (binding->forwards)
    resolve_forwards(r, binding);
}

// Takes the `#1` off a spelling, and returns its number.
static uint32_t split_index(Str *name) {
  const char *end = name->at + name->length, *hash = end - 1;
  while (mlir_is_digit(*hash))
    hash--;
  if (*hash != '#')
    return 0;
  name->length = (size_t)(hash - name->at);
  uint64_t index = 0;
  while (++hash < end && index <= UINT32_MAX)
    index = 10 * index + (uint64_t)(*hash - '0');
  return index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
}

static bool is_visible(const Reader *r, const Binding *binding) {
  return binding->meaning.values && binding->meaning.isolation == r->scope->isolation;
}

bool mlir_is_visible(Reader *r, Str spelling) {
  split_index(&spelling);
  return is_visible(r, binding_of(r, spelling));
}

Value *mlir_lookup(Reader *r, Str spelling) {
  size_t position = mlir_position(r, spelling);
  Str name = spelling;
  uint32_t index = split_index(&name);
  Binding *binding = binding_of(r, name);
  if (is_visible(r, binding)) {
    if (index >= binding->meaning.count)
      refuse_index(r, position, spelling, binding->meaning.count);
    return binding->meaning.values[index];
  }
  void **slot = map_slot(r->arena, &binding->forward_values, index);
  if (*slot)
    return *slot;
  Forward *forward = arena_new(r->arena, Forward);
  *forward = (Forward){binding->forwards, arena_new(r->arena, Value), index, position,
                       binding->guesser && region_holding(binding->guesser, r->state->op->block)};
  forward->value->type = mlir_unknown_type(r);
  forward->value->name = spelling;
  binding->forwards = forward;
  vec_push(r->arena, &r->forwards, forward);
  return *slot = forward->value;
}

Block *mlir_read_block_name(Reader *r) {
  size_t position = r->at;
  if (mlir_peek(r) != '^' || mlir_after_name(r, position) == position + 1)
    mlir_expected(r, "a block such as '^bb1'");
  Str name = mlir_take(r, mlir_after_name(r, position));
  void **slot = strmap_slot(r->arena, &r->scope->blocks, name);
  if (!*slot) {
    Block *block = *slot = block_new(r->ir);
    block->name = name;
    block->position = (uint32_t)position;
    vec_push(r->arena, &r->scope->named_blocks, block);
  }
  return *slot;
}
