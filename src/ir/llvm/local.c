// The local names of a function. A name may be used before it is defined.
#include "ir/llvm/body.h"

// The tables are sized by the length of the body. That bounds the number of names, so the hash
// table never grows.
enum { BYTES_PER_NUMBER = 48, BYTES_PER_LIST = 32, SPARE_NUMBERS = 16 };

typedef struct NamedLocal {
  Local local;
  Str name;
  struct NamedLocal *next;
} NamedLocal;

void llvm_start_locals(Body *body, uint32_t text_bytes) {
  body->number_limit = text_bytes / BYTES_PER_NUMBER + SPARE_NUMBERS;
  body->numbered = arena_array(body->arena, Local, body->number_limit);
  body->name_bits = 31 - (uint32_t)__builtin_clz(text_bytes / BYTES_PER_LIST | 2);
}

NEVER_INLINE Local *add_named_local(Body *body, NamedLocal **list, Str name) {
  NamedLocal *added = arena_new(body->arena, NamedLocal);
  added->name = name;
  added->next = *list;
  *list = added;
  return &added->local;
}

// A chunk can be read at each byte of `name`, and at its end.
ALWAYS_INLINE Local *named_local(Body *body, Str name) {
  NamedLocal **list = &body->named[padded_hash(name) >> (64 - body->name_bits)];
  for (NamedLocal *known = *list; known; known = known->next)
    if (padded_equal(known->name, name))
      return &known->local;
  return add_named_local(body, list, name);
}

NEVER_INLINE Local *any_hashed_local(Body *body, const Token *name) {
  Arena *arena = body->arena;
  if (name->number != NO_NUMBER) {
    void **slot = map_slot(arena, &body->far_numbered, name->number);
    if (!*slot)
      *slot = arena_new(arena, Local);
    return *slot;
  }
  if (!body->named)
    body->named = arena_array(arena, NamedLocal *, (size_t)1 << body->name_bits);
  Str decoded = llvm_decoded(arena, name);
  if (decoded.at + decoded.length != name->text.at + name->text.length ||
      name->text.at >= body->in.source->lookahead_end)
    decoded.at =
        memcpy(arena_zeroed(arena, decoded.length + CHUNK_SIZE), decoded.at, decoded.length);
  return named_local(body, decoded);
}

Local *llvm_hashed_local(Body *body, const Token *name) {
  size_t sigil = name->kind == TOKEN_LOCAL;
  Str bare = {name->text.at + sigil, name->text.length - sigil};
  bool is_plain = name->number == NO_NUMBER && bare.length <= CHUNK_SIZE && *bare.at != '"' &&
                  bare.at < body->in.source->lookahead_end;
  return is_plain && body->named ? named_local(body, bare) : any_hashed_local(body, name);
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

Value *llvm_use_value(Body *body, const Token *name, LlvmType *type) {
  Local *local = llvm_local(body, name);
  if (!local->value)
    use_value_early(body, name, local, &type->type);
  check_use(body, name->text, local->value->type, &type->type);
  return local->value;
}

Block *llvm_use_block(Body *body, const Token *name) {
  Local *local = llvm_local(body, name);
  if (local->value)
    fail_at_name(body, name, name->text, "is a value, not a block");
  if (!local->block) {
    local->block = block_new(body->ir);
    local->block->name = name->text;
    vec_push(body->arena, &body->early_uses, local);
  }
  return local->block;
}

Block *llvm_read_block_name(Body *body) {
  if (!sees(&body->in, TOKEN_LOCAL))
    llvm_fail_expected_kind(&body->in, TOKEN_LOCAL);
  Block *block = llvm_use_block(body, &body->in.token);
  llvm_next(&body->in);
  return block;
}

static Str spell(Arena *arena, const Token *name) {
  if (name->kind == TOKEN_LABEL) {
    char *text = arena_take(arena, name->text.length + 1);
    *text = '%';
    memcpy(text + 1, name->text.at, name->text.length);
    return (Str){text, name->text.length + 1};
  }
  Text text = {.arena = arena};
  text_char(&text, '%');
  text_number(&text, name->number);
  return text_str(&text);
}

// What has no name takes the next number.
ALWAYS_INLINE Local *local_to_define(Body *body, Token *name) {
  if (name->kind == TOKEN_END)
    name->number = body->next_number;
  return llvm_local(body, name);
}

static inline void pass_number(Body *body, const Token *name) {
  body->next_number = name->number == NO_NUMBER ? body->next_number : name->number + 1;
}

// Gives the spelling of the name. Numbers may leave gaps, but never go back.
ALWAYS_INLINE Str define(Body *body, const Token *name, const Local *local) {
  Str spelling = local->value || local->block ? spelling_of(local)
                 : name->kind == TOKEN_LOCAL  ? name->text
                                              : spell(body->arena, name);
  if (is_defined(local))
    fail_at_name(body, name, spelling, "is defined twice");
  if (name->number < body->next_number)
    fail_at_name(body, name, spelling, "is out of order: numbers must rise");
  pass_number(body, name);
  return spelling;
}

NEVER_INLINE void define_any_value(Body *body, const Token *name, Local *local, Value **value) {
  (*value)->name = define(body, name, local);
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
  Local *local = local_to_define(body, name);
  if (local->value || local->block || name->kind == TOKEN_END || name->number < body->next_number) {
    define_any_value(body, name, local, value);
    return;
  }
  pass_number(body, name);
  local->value = *value;
  local->value->name = name->text;
}

Block *llvm_define_block(Body *body, Token *name) {
  Local *local = local_to_define(body, name);
  Str spelling = define(body, name, local);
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
