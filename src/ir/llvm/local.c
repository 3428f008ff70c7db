// The local names of a function. A name may be used before it is defined.
#include "ir/llvm/body.h"

// These size the tables. A function with more than a few names is taken to name every value.
enum { BYTES_PER_NUMBER = 48, BYTES_PER_NAME = 128, FEW_NAMES = 16 };

void llvm_start_locals(Body *body, uint32_t text_bytes) {
  body->number_limit = text_bytes / BYTES_PER_NUMBER + FEW_NAMES;
  body->numbered = arena_array(body->arena, Local, body->number_limit);
  body->likely_names = text_bytes / BYTES_PER_NAME;
}

Local *llvm_hashed_local(Body *body, const Token *name) {
  Arena *arena = body->arena;
  if (body->named.count == FEW_NAMES)
    strmap_reserve(arena, &body->named, body->likely_names);
  void **slot = name->number == NO_NUMBER
                    ? strmap_slot(arena, &body->named, llvm_decoded(arena, name))
                    : map_slot(arena, &body->far_numbered, name->number);
  if (!*slot)
    *slot = arena_new(arena, Local);
  return *slot;
}

static bool is_defined(const Local *local) {
  return local->value ? local->value->def || local->value->owner
                      : local->block && local->block->region;
}

// Until its definition, a value or a block has the name that its first use spells.
static Str spelling_of(const Local *local) {
  return local->value ? local->value->name : local->block->name;
}

static _Noreturn void fail_at_name(const Body *body, const Token *name, Str spelling,
                                   const char *complaint) {
  reject(&body->in, position_of(&body->in, name->text.at), "'%.*s' %s", STR_ARG(spelling),
         complaint);
}

static void check_use(const Body *body, Str use, const Type *defined, const Type *used) {
  if (defined != used)
    reject(&body->in, position_of(&body->in, use.at), "'%.*s' has type %.*s, but is used as %.*s",
           STR_ARG(use), STR_ARG(defined->text), STR_ARG(used->text));
}

static void use_value_early(Body *body, const Token *name, Local *local, const Type *type) {
  if (local->block)
    fail_at_name(body, name, name->text, "is a block, not a value");
  bool has_width = type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER;
  local->value = arena_new(body->arena, Value);
  local->value->type = type;
  local->value->width = has_width ? type->width : 0;
  local->value->name = name->text;
  vec_push(body->arena, &body->early_uses, local);
}

Value *llvm_use_unchecked(Body *body, const Token *name, Local *local, LlvmType *type) {
  if (!local->value)
    use_value_early(body, name, local, &type->type);
  check_use(body, name->text, local->value->type, &type->type);
  return local->value;
}

Block *llvm_read_block_name(Body *body) {
  const Token *name = &body->in.token;
  if (name->kind != TOKEN_LOCAL)
    llvm_fail_expected_kind(&body->in, TOKEN_LOCAL);
  Local *local = llvm_local(body, name);
  if (local->value)
    fail_at_name(body, name, name->text, "is a value, not a block");
  if (!local->block) {
    local->block = block_new(body->ir);
    local->block->name = name->text;
    vec_push(body->arena, &body->early_uses, local);
  }
  next_likely_comma(&body->in);
  return local->block;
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
static inline Local *define(Body *body, Token *name, Str *spelling) {
  if (name->kind == TOKEN_END)
    name->number = body->next_number;
  Local *local = llvm_local(body, name);
  *spelling = local->value || local->block ? spelling_of(local)
              : name->kind == TOKEN_LOCAL  ? name->text
                                           : spell(body->arena, name);
  if (is_defined(local))
    fail_at_name(body, name, *spelling, "is defined twice");
  if (name->number < body->next_number)
    fail_at_name(body, name, *spelling, "is out of order: numbers must rise");
  if (name->number != NO_NUMBER)
    body->next_number = name->number + 1;
  return local;
}

__attribute__((noinline)) static void define_any_value(Body *body, Token *name, Value **value) {
  Local *local = define(body, name, &(*value)->name);
  if (local->block)
    fail_at_name(body, name, local->block->name, "is a value, but is used as a block");
  if (local->value) {
    check_use(body, local->value->name, (*value)->type, local->value->type);
    *local->value = **value;
    *value = local->value;
  }
  local->value = *value;
}

void llvm_define_value(Body *body, Token *name, Value **value) {
  bool is_next = name->number == body->next_number && name->number < body->number_limit;
  Local *local = is_next ? &body->numbered[name->number] : NULL;
  if (!local || local->value || local->block) {
    define_any_value(body, name, value);
    return;
  }
  body->next_number++;
  local->value = *value;
  local->value->name = name->text;
}

Block *llvm_define_block(Body *body, Token *name) {
  Str spelling;
  Local *local = define(body, name, &spelling);
  if (local->value)
    fail_at_name(body, name, spelling, "is a value, not a block");
  Block *block = local->block = local->block ? local->block : block_new(body->ir);
  block->name = spelling;
  block->position = position_of(&body->in, name->text.at);
  block_insert(block, body->function->body, NULL);
  return block;
}

void llvm_check_all_defined(Body *body) {
  vec_each (local, &body->early_uses) {
    if (is_defined(*local))
      continue;
    Str use = spelling_of(*local);
    reject(&body->in, position_of(&body->in, use.at), "the %s '%.*s' is not defined",
           (*local)->block ? "label" : "value", STR_ARG(use));
  }
}
