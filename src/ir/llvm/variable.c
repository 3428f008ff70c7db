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
  Node subprogram = llvm_symbol_node(debug->reader, debug->body->symbol), scope = variable->scope;
  for (int i = 0; i < MAX_SCOPES && scope && scope != subprogram; i++)
    scope = llvm_debug_node(debug->reader, scope)->scope;
  return scope == subprogram;
}

// A debug record or a store that may tie a value to a variable. It is parsed only on demand.
typedef struct Candidate {
  uint32_t position; // of the record's variable, or else 0
  bool is_address;   // the record says so by its kind
  bool is_assigned;  // it is the address of an assignment
  const SlotStore *store;
  struct Candidate *earlier;
} Candidate;

static void add_candidate(LlvmDebug *debug, const Value *value, Candidate candidate) {
  if (!value)
    return;
  void **slot = map_slot(debug->arena, &debug->candidates, value->id);
  candidate.earlier = *slot;
  *slot = arena_copy(debug->arena, &candidate, sizeof candidate);
}

static void index_record(LlvmDebug *debug, const DebugRecord *record) {
  Str kind = {record->kind.at + strlen("dbg_"), record->kind.length - strlen("dbg_")};
  bool is_address = str_is(kind, "declare") || str_is(kind, "addr");
  if (!is_address && !str_is(kind, "value") && !str_is(kind, "assign"))
    return;
  Lexer in = reader_lexer(debug->reader, record->position + 1);
  const Value *value = take_operand(debug, &in);
  // An old form of dbg.value has an offset here.
  if (sees(&in, TOKEN_INTEGER_TYPE))
    return;
  uint32_t position = here(&in);
  add_candidate(debug, value, (Candidate){position, .is_address = is_address});
  if (!str_is(kind, "assign"))
    return;
  for (int i = 0; i < 3; i++)
    llvm_next_item(&in);
  add_candidate(debug, take_operand(debug, &in), (Candidate){position, .is_assigned = true});
}

static void index_candidates(LlvmDebug *debug) {
  if (debug->has_candidates)
    return;
  debug->has_candidates = true;
  LlvmReader *reader = debug->reader;
  Node unit = llvm_debug_node(reader, llvm_symbol_node(reader, debug->body->symbol))->unit;
  debug->is_fortran = str_starts_with(llvm_debug_node(reader, unit)->language, "DW_LANG_Fortran");
  uint32_t stores = debug->body->slot_stores.count;
  map_reserve(debug->arena, &debug->candidates, debug->body->records.count + stores);
  map_reserve(debug->arena, &debug->last_stores, stores);
  vec_each (record, &debug->body->records)
    if (str_starts_with(record->kind, "dbg") && record->kind.length > strlen("dbg_"))
      index_record(debug, record);
  vec_each (store, &debug->body->slot_stores) {
    *map_slot(debug->arena, &debug->last_stores, store->slot->id) = store;
    if (store->value->owner || store->value->def->block)
      add_candidate(debug, store->value, (Candidate){.store = store});
  }
}

static bool read_record(LlvmDebug *debug, const Candidate *candidate, bool wants_address,
                        Binding *binding) {
  Lexer in = reader_lexer(debug->reader, candidate->position);
  bool is_address = candidate->is_address;
  *binding = (Binding){.variable = llvm_debug_node(debug->reader, take_node(debug, &in))};
  if (!binding->variable->name.length ||
      !read_expression(debug, take_node(debug, &in), &is_address, &binding->offset))
    return false;
  binding->is_second_choice = !is_own(debug, binding->variable);
  return candidate->is_assigned ? wants_address && !binding->offset : wants_address == is_address;
}

static const Binding *binding_of(LlvmDebug *debug, const Value *value, bool wants_address);

// After `i = s->len`, that value is better called `s->len` if `i` goes on to hold others.
static bool read_store(LlvmDebug *debug, const SlotStore *store, Binding *binding) {
  const Binding *home = binding_of(debug, store->slot, true);
  if (!home)
    return false;
  *binding = *home;
  binding->offset += store->offset;
  bool has_own_spelling =
      value_def_if(store->value, OP_LOAD) || value_def_if(store->value, OP_CALL);
  binding->is_second_choice |=
      has_own_spelling && map_get(&debug->last_stores, store->slot->id) != store;
  return true;
}

// Of the variables that hold a value, the first is taken, unless it is only a second choice.
static const Binding *binding_of(LlvmDebug *debug, const Value *value, bool wants_address) {
  index_candidates(debug);
  uint64_t key = 2 * (uint64_t)value->id + wants_address;
  Binding *best = map_get(&debug->bindings, key), binding;
  if (best)
    return best->variable ? best : NULL;
  best = arena_new(debug->arena, Binding);
  for (const Candidate *candidate = map_get(&debug->candidates, value->id); candidate;
       candidate = candidate->earlier) {
    bool binds = candidate->store ? !wants_address && read_store(debug, candidate->store, &binding)
                                  : read_record(debug, candidate, wants_address, &binding);
    if (binds && (!best->variable || best->is_second_choice || !binding.is_second_choice))
      *best = binding;
  }
  *map_slot(debug->arena, &debug->bindings, key) = best;
  return best->variable ? best : NULL;
}

const Binding *llvm_holder(LlvmDebug *debug, const Value *value) {
  const Binding *binding = binding_of(debug, value, false);
  bool is_of_slot = value->slot && !value_def_if(value->slot, OP_LOAD);
  return binding || !is_of_slot ? binding : llvm_resident(debug, value->slot);
}

const Binding *llvm_resident(LlvmDebug *debug, const Value *address) {
  index_candidates(debug);
  const Op *global = value_def_if(address, OP_GLOBAL);
  if (!global)
    return binding_of(debug, address, true);
  Node expression = llvm_symbol_node(debug->reader, (const Symbol *)global->data.global);
  const DebugNode *variable =
      llvm_debug_node(debug->reader, llvm_debug_node(debug->reader, expression)->variable);
  if (!variable->name.length)
    return NULL;
  return arena_copy(debug->arena, &(Binding){.variable = variable}, sizeof(Binding));
}
