// The local names of a function. A name may be used before it is defined.
#include "ir/llvm/body.h"

static uint32_t position_of_name(const Body *body, const Token *name) {
  return position_of(&body->in, name->text.at);
}

Local *llvm_find_local(Body *body, const Token *name) {
  uintptr_t entry = name->number != NO_NUMBER
                        ? numbered_get(&body->numbered, name->number)
                        : (uintptr_t)strmap_get(&body->named, llvm_decoded(body->arena, name));
  return entry ? &body->locals.at[entry - 1] : NULL;
}

static inline uint32_t add_local(Body *body, const Token *name) {
  Str spelling = name->kind == TOKEN_LOCAL ? name->text : (Str){0};
  vec_push(body->arena, &body->locals,
           (Local){.spelling = spelling, .first_use = position_of_name(body, name)});
  body->undefined_count++;
  return body->locals.count;
}

static uint32_t named_entry(Body *body, const Token *name) {
  void **slot = strmap_slot(body->arena, &body->named, llvm_decoded(body->arena, name));
  if (!*slot)
    *slot = (void *)(uintptr_t)add_local(body, name);
  return (uint32_t)(uintptr_t)*slot;
}

static uint32_t add_numbered(Body *body, const Token *name) {
  uint32_t entry = add_local(body, name);
  numbered_set(body->arena, &body->numbered, name->number, entry);
  return entry;
}

// Valid until the next name is added.
static inline Local *local_of(Body *body, const Token *name) {
  uint32_t entry = name->number == NO_NUMBER ? named_entry(body, name)
                                             : numbered_get(&body->numbered, name->number);
  if (!entry)
    entry = add_numbered(body, name);
  return &body->locals.at[entry - 1];
}

static _Noreturn void fail_at_name(const Body *body, const Token *name, const Local *local,
                                   const char *complaint) {
  reject(&body->in, position_of_name(body, name), "'%.*s' %s", STR_ARG(local->spelling), complaint);
}

static void check_local_type(const Body *body, uint32_t position, const Local *local,
                             const Type *defined, const Type *used) {
  if (defined != used)
    reject(&body->in, position, "'%.*s' has type %.*s, but is used as %.*s",
           STR_ARG(local->spelling), STR_ARG(defined->text), STR_ARG(used->text));
}

Value *llvm_use_value(Body *body, const Token *name, LlvmType *type) {
  Local *local = local_of(body, name);
  if (local->block)
    fail_at_name(body, name, local, "is a block, not a value");
  if (!local->value) {
    bool has_width = type->type.kind == TYPE_INTEGER || type->type.kind == TYPE_POINTER;
    local->value = arena_new(body->arena, Value);
    *local->value = (Value){.type = &type->type, .width = has_width ? type->type.width : 0};
  }
  check_local_type(body, position_of_name(body, name), local, local->value->type, &type->type);
  return local->value;
}

static Block *block_of(Body *body, const Token *name, Local *local) {
  if (local->value)
    fail_at_name(body, name, local, "is a value, not a block");
  if (!local->block) {
    local->block = block_new(body->ir);
    local->block->name = local->spelling;
  }
  return local->block;
}

Block *llvm_use_block(Body *body, const Token *name) {
  return block_of(body, name, local_of(body, name));
}

static Str spell(Arena *arena, const Token *name) {
  Text text = {.arena = arena};
  text_char(&text, '%');
  if (name->kind == TOKEN_LABEL)
    text_add(&text, name->text);
  else
    text_number(&text, name->number);
  return text_str(&text);
}

// What has no name takes the next number. Numbers may leave gaps, but never go back.
static inline Local *define(Body *body, Token *name) {
  if (name->kind == TOKEN_END)
    name->number = body->next_number;
  Local *local = local_of(body, name);
  if (!local->spelling.length)
    local->spelling = spell(body->arena, name);
  if (local->is_defined)
    fail_at_name(body, name, local, "is defined twice");
  if (name->number < body->next_number)
    fail_at_name(body, name, local, "is out of order: numbers must rise");
  if (name->number != NO_NUMBER)
    body->next_number = name->number + 1;
  local->is_defined = true;
  body->undefined_count--;
  return local;
}

void llvm_define_value(Body *body, Token *name, Value **value) {
  Local *local = define(body, name);
  if (local->block)
    fail_at_name(body, name, local, "is a value, but is used as a block");
  (*value)->name = local->spelling;
  if (local->value) {
    check_local_type(body, local->first_use, local, (*value)->type, local->value->type);
    *local->value = **value;
    *value = local->value;
  }
  local->value = *value;
}

Block *llvm_define_block(Body *body, Token *name) {
  Block *block = block_of(body, name, define(body, name));
  block->position = position_of_name(body, name);
  block_insert(block, body->function->body, NULL);
  return block;
}

void llvm_check_all_defined(Body *body) {
  if (!body->undefined_count)
    return;
  vec_each (local, &body->locals)
    if (!local->is_defined)
      reject(&body->in, local->first_use, "the %s '%.*s' is not defined",
             local->block ? "label" : "value", STR_ARG(local->spelling));
}
