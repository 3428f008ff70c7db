// Binds values to variables, by the debug records of a function and by its stores to slots.
#include "ir/llvm/variable.h"

enum { MAX_SCOPES = 1024 };

// Takes the first argument of a record or an intrinsic, or the address of an assignment. Gives NULL
// unless that is a local value.
static const Value *take_operand(LlvmDebug *debug, Lexer *in) {
  const Value *value = NULL;
  take(in, K_metadata);
  if (!sees(in, '!') && !sees(in, TOKEN_METADATA) && !sees(in, TOKEN_METADATA_NAME)) {
    llvm_read_type(debug->reader, in);
    value = sees(in, TOKEN_LOCAL) ? llvm_local(debug->body, &in->token)->value : NULL;
  }
  llvm_next_item(in);
  return value;
}

static Node take_node(LlvmDebug *debug, Lexer *in) {
  take(in, K_metadata);
  Node node = llvm_take_node(debug->reader, in);
  llvm_next_item(in);
  return node;
}

// An expression that is empty, goes through a pointer, or names a fragment; false for any other.
static bool read_expression(LlvmDebug *debug, Node node, bool *is_address, uint64_t *offset) {
  if (!node)
    return false;
  Lexer in = llvm_open_node(debug->reader, node, NULL);
  if (str_is(in.token.text, "DW_OP_deref") && !*is_address) {
    *is_address = true;
    llvm_next_item(&in);
  }
  if (!str_is(in.token.text, "DW_OP_LLVM_fragment"))
    return sees(&in, ')');
  llvm_next_item(&in);
  *offset = in.token.number / 8;
  return sees(&in, TOKEN_INTEGER) && in.token.number % 8 == 0;
}

static bool is_own(LlvmDebug *debug, const DebugNode *variable) {
  Node subprogram = llvm_symbol_node(debug->reader, debug->symbol), scope = variable->scope;
  for (int i = 0; i < MAX_SCOPES && scope && scope != subprogram; i++)
    scope = llvm_debug_node(debug->reader, scope)->scope;
  return scope == subprogram;
}

// The first variable to claim a value keeps it, unless a later one is a better choice.
static void bind(LlvmDebug *debug, Map *bindings, const Value *value, Binding binding) {
  Binding **slot = (Binding **)map_slot(debug->arena, bindings, value->id);
  if (!*slot || ((*slot)->is_second_choice && !binding.is_second_choice))
    *slot = arena_copy(debug->arena, &binding, sizeof binding);
}

static void read_record(LlvmDebug *debug, const DebugRecord *record) {
  Str kind = {record->kind.at + strlen("dbg"), record->kind.length - strlen("dbg")};
  if (!kind.length)
    return;
  kind = (Str){kind.at + 1, kind.length - 1};
  bool is_address = str_is(kind, "declare") || str_is(kind, "addr");
  if (!is_address && !str_is(kind, "value") && !str_is(kind, "assign"))
    return;
  Lexer in = reader_lexer(debug->reader, record->position + 1);
  const Value *value = take_operand(debug, &in);
  if (!value && !str_is(kind, "assign"))
    return;
  // An old form of dbg.value has an offset here.
  if (sees(&in, TOKEN_INTEGER_TYPE))
    return;
  Binding binding = {.variable = llvm_debug_node(debug->reader, take_node(debug, &in))};
  if (!binding.variable->name.length ||
      !read_expression(debug, take_node(debug, &in), &is_address, &binding.offset))
    return;
  binding.is_second_choice = !is_own(debug, binding.variable);
  if (value)
    bind(debug, is_address ? &debug->homes : &debug->holders, value, binding);
  if (!str_is(kind, "assign"))
    return;
  take_node(debug, &in);
  const Value *address = take_operand(debug, &in);
  if (address && !binding.offset)
    bind(debug, &debug->homes, address, binding);
}

// After `i = s->len`, that value is better called `s->len` if `i` goes on to hold others.
static void bind_stored_values(LlvmDebug *debug) {
  Map last_stores = {0};
  vec_each (store, &debug->body->slot_stores)
    *map_slot(debug->arena, &last_stores, store->slot->id) = store;
  vec_each (store, &debug->body->slot_stores) {
    const Binding *home = map_get(&debug->homes, store->slot->id);
    if (!home || !(store->value->owner || store->value->def->block))
      continue;
    Binding binding = *home;
    binding.offset += store->offset;
    binding.is_second_choice |=
        value_def_if(store->value, OP_LOAD) && map_get(&last_stores, store->slot->id) != store;
    bind(debug, &debug->holders, store->value, binding);
  }
}

static void find_bindings(LlvmDebug *debug) {
  if (debug->has_bindings)
    return;
  debug->has_bindings = true;
  LlvmReader *reader = debug->reader;
  Node unit = llvm_debug_node(reader, llvm_symbol_node(reader, debug->symbol))->unit;
  debug->is_fortran = str_starts_with(llvm_debug_node(reader, unit)->language, "DW_LANG_Fortran");
  vec_each (record, &debug->body->records)
    if (str_starts_with(record->kind, "dbg"))
      read_record(debug, record);
  bind_stored_values(debug);
}

const Binding *llvm_holder(LlvmDebug *debug, const Value *value) {
  find_bindings(debug);
  const Binding *binding = map_get(&debug->holders, value->id);
  return binding || !value->slot ? binding : llvm_resident(debug, value->slot);
}

const Binding *llvm_resident(LlvmDebug *debug, const Value *address) {
  find_bindings(debug);
  const Op *global = value_def_if(address, OP_GLOBAL);
  if (!global)
    return map_get(&debug->homes, address->id);
  Node expression = llvm_symbol_node(debug->reader, (const Symbol *)global->data.global);
  const DebugNode *variable =
      llvm_debug_node(debug->reader, llvm_debug_node(debug->reader, expression)->variable);
  if (!variable->name.length)
    return NULL;
  return arena_copy(debug->arena, &(Binding){.variable = variable}, sizeof(Binding));
}
