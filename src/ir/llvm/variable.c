// Binds values to variables: by the debug records of a function, by the stores to its slots, and by
// what promotion has noted of the stores that it removed.
#include "ir/llvm/variable.h"

enum { MAX_SCOPES = 1024, MAX_SHIFTS = 8 };

// Something that may tie a value to a variable. It is looked into only on demand.
typedef struct Candidate {
  enum { RECORD_OF_VALUE, RECORD_OF_ADDRESS, RECORD_OF_TARGET, PROMOTED, STORED } kind;
  const Value *value;
  const DebugRecord *record;
  uint32_t position; // of the record's variable
  Timeline *timeline;
  const Assignment *assignment;
  const Op *store;
  struct Candidate *earlier;
} Candidate;

typedef Vec(const Candidate *) CandidateVec;
typedef Vec(const DebugNode *) DebugNodeVec;

typedef struct VariableIndex {
  Map candidates, holders, residents, stores, fills; // by value id
  CandidateVec records;

  // These are made when first needed.
  Map originals;    // of ValueVec, by the position of the definition
  Map records_of;   // of CandidateVec, by the address of a variable's node
  StrMap namesakes; // of DebugNodeVec
  DebugNodeVec parameters;
  Map timelines; // of those that are made from records, by variable and offset
  bool has_originals, has_variables;
} VariableIndex;

#define list_in(arena, slot, T) ((T *)(*(slot) ? *(slot) : (*(slot) = arena_new(arena, T))))

// ---- Debug records ----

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

// The variable and the part of it. False if the record says more than that, or has no use here.
static bool read_record(LlvmDebug *debug, const Candidate *candidate, Binding *binding,
                        bool *is_address) {
  Lexer in = reader_lexer(debug->reader, candidate->position);
  const DebugNode *variable = llvm_debug_node(debug->reader, take_node(debug, &in));
  bool belongs = is_own(debug, variable);
  *binding = (Binding){variable, .is_parameter = belongs && variable->argument,
                       .position = candidate->position};
  // The iterator of Rust's `for` has this name, and no mark.
  belongs &= variable->argument || !str_is(variable->name, "iter") ||
             !llvm_language_is(debug, "DW_LANG_Rust");
  binding->choice = variable->flags & DEBUG_ARTIFICIAL && !variable->argument ? CHOICE_LAST
                    : belongs                                                 ? CHOICE_FIRST
                                                                              : CHOICE_INLINED;
  *is_address = candidate->kind == RECORD_OF_ADDRESS;
  bool is_plain = read_expression(debug, take_node(debug, &in), is_address, &binding->offset);
  *is_address |= candidate->kind == RECORD_OF_TARGET;
  return is_plain && variable->name.length &&
         !(candidate->kind == RECORD_OF_TARGET && binding->offset);
}

// ---- The index ----

const Value *llvm_without_shift(const Value *address, int64_t *shift) {
  for (int i = 0; i < MAX_SHIFTS; i++) {
    address = value_without_copies(address);
    const Op *step = value_def_if(address, OP_PTR_ADD);
    const Int *bytes = step ? value_constant(value_without_copies(step->operands[1])) : NULL;
    if (!bytes || int_bit_length(*bytes) > 32)
      break;
    *shift += int_to_int64(*bytes);
    address = step->operands[0];
  }
  return value_without_copies(address);
}

static bool is_function_parameter(const Value *value) {
  return !value->def && !value->owner->previous;
}

static void file_under(LlvmDebug *debug, const Value *value, Candidate candidate) {
  void **slot = map_slot(debug->arena, &debug->variables->candidates, value->id);
  candidate.earlier = *slot;
  *slot = arena_copy(debug->arena, &candidate, sizeof candidate);
}

// A variable with an address in an object also tells what lies around that address.
static void add_candidate(LlvmDebug *debug, Candidate candidate) {
  const Value *value = candidate.value ? value_without_copies(candidate.value) : NULL;
  if (!value || value_constant(value))
    return;
  file_under(debug, value, candidate);
  const Value *base = llvm_without_shift(value, &(int64_t){0});
  if (base != value)
    file_under(debug, base, candidate);
}

static void index_record(LlvmDebug *debug, const DebugRecord *record) {
  Str kind = {record->kind.at + strlen("dbg_"), record->kind.length - strlen("dbg_")};
  bool is_address = str_is(kind, "declare") || str_is(kind, "addr");
  if (!is_address && !str_is(kind, "value") && !str_is(kind, "assign"))
    return;
  Lexer in = reader_lexer(debug->reader, record->position + 1);
  Candidate candidate = {is_address ? RECORD_OF_ADDRESS : RECORD_OF_VALUE, take_operand(debug, &in),
                         .record = record};
  // An old form of dbg.value has an offset here.
  if (sees(&in, TOKEN_INTEGER_TYPE))
    return;
  candidate.position = here(&in);
  add_candidate(debug, candidate);
  vec_push(debug->arena, &debug->variables->records,
           arena_copy(debug->arena, &candidate, sizeof candidate));
  if (!str_is(kind, "assign"))
    return;
  for (int i = 0; i < 3; i++)
    llvm_next_item(&in);
  candidate.kind = RECORD_OF_TARGET;
  candidate.value = take_operand(debug, &in);
  add_candidate(debug, candidate);
}

static void index_store(LlvmDebug *debug, const Op *store) {
  const Value *value = value_without_copies(store->operands[0]);
  if (value_constant(value))
    return;
  const Value *target = value_without_copies(store->operands[1]);
  if (!value->width && value_def_if(target, OP_SLOT)) {
    void **fills = map_slot(debug->arena, &debug->variables->fills, target->id);
    OpVec *list = list_in(debug->arena, fills, OpVec);
    vec_push(debug->arena, list, (Op *)store);
  }
  void **slot = map_slot(debug->arena, &debug->variables->stores, value->id);
  OpVec *stores = list_in(debug->arena, slot, OpVec);
  vec_push(debug->arena, stores, (Op *)store);
  if (value_def_if(llvm_without_shift(store->operands[1], &(int64_t){0}), OP_SLOT))
    add_candidate(debug, (Candidate){STORED, value, .store = store});
}

// Clang keeps the address of an object that is passed or returned in memory in a slot, and declares
// the variable through that. So the variable lives at the one value that the slot is given.
static void index_indirect(LlvmDebug *debug, const Timeline *timeline) {
  const Value *address = timeline->assignments.count == 1 ? timeline->assignments.at->value : NULL;
  if (!address || !is_function_parameter(address) || address->type->kind != TYPE_POINTER)
    return;
  const Candidate *declared = map_get(&debug->variables->candidates, timeline->slot->id);
  if (!declared || declared->kind != RECORD_OF_ADDRESS)
    return;
  Lexer in = reader_lexer(debug->reader, declared->position);
  take_node(debug, &in);
  bool is_indirect = false;
  if (read_expression(debug, take_node(debug, &in), &is_indirect, &(uint64_t){0}) && is_indirect)
    add_candidate(debug, (Candidate){RECORD_OF_VALUE, address, declared->record,
                                     .position = declared->position});
}

static VariableIndex *index_of(LlvmDebug *debug) {
  if (debug->variables)
    return debug->variables;
  const Body *body = debug->body;
  debug->variables = arena_new(debug->arena, VariableIndex);
  map_reserve(debug->arena, &debug->variables->candidates, 2 * body->records.count);
  vec_each (record, &body->records)
    if (str_starts_with(record->kind, "dbg") && record->kind.length > strlen("dbg_"))
      index_record(debug, record);
  vec_each (timeline, &body->function->promoted)
    index_indirect(debug, *timeline);
  vec_each (timeline, &body->function->promoted)
    vec_each (assignment, &(*timeline)->assignments)
      if (!assignment->is_merge || !assignment->value->def)
        add_candidate(debug, (Candidate){PROMOTED, assignment->value, .timeline = *timeline,
                                         .assignment = assignment});
  region_each_block (block, body->function->body)
    block_each_op (op, block)
      if (op->code == OP_STORE)
        index_store(debug, op);
  return debug->variables;
}

static VariableIndex *index_with_variables(LlvmDebug *debug) {
  VariableIndex *index = index_of(debug);
  Arena *arena = debug->arena;
  for (uint32_t i = 0; !index->has_variables && i < index->records.count; i++) {
    Lexer in = reader_lexer(debug->reader, index->records.at[i]->position);
    const DebugNode *variable = llvm_debug_node(debug->reader, take_node(debug, &in));
    void **slot = map_slot(arena, &index->records_of, (uintptr_t)variable);
    CandidateVec *records = list_in(arena, slot, CandidateVec);
    vec_push(arena, records, index->records.at[i]);
    if (records->count > 1 || !variable->name.length)
      continue;
    if (variable->argument && is_own(debug, variable))
      vec_push(arena, &index->parameters, variable);
    slot = strmap_slot(arena, &index->namesakes, variable->name);
    DebugNodeVec *namesakes = list_in(arena, slot, DebugNodeVec);
    vec_push(arena, namesakes, variable);
  }
  index->has_variables = true;
  return index;
}

// ---- Globals ----

bool llvm_lies_in_scope(LlvmDebug *debug, Node wanted) {
  Node scope = llvm_symbol_node(debug->reader, debug->body->symbol);
  for (int i = 0; i < MAX_SCOPES && scope && scope != wanted; i++)
    scope = llvm_debug_node(debug->reader, scope)->scope;
  return scope && scope == wanted;
}

// Each procedure has names of its own for what lies in a common block.
static bool is_visible(LlvmDebug *debug, const DebugNode *variable) {
  const DebugNode *block = llvm_debug_node(debug->reader, variable->scope);
  return !str_is(block->kind, "!DICommonBlock") || llvm_lies_in_scope(debug, block->scope);
}

// Where the variable starts, in bytes from the global: before it, if an optimizer has split the
// variable. False if the global holds it in some other form.
static bool read_start(LlvmDebug *debug, Node expression, int64_t *start) {
  *start = 0;
  if (!expression)
    return true;
  Lexer in = llvm_open_node(debug->reader, expression, NULL);
  if (str_is(in.token.text, "DW_OP_plus_uconst") && llvm_next_item(&in)) {
    *start = (int64_t)in.token.number;
    return sees(&in, TOKEN_INTEGER) && *start >= 0 && !llvm_next_item(&in);
  }
  uint64_t fragment = 0;
  bool is_plain = read_expression(debug, expression, &(bool){true}, &fragment);
  *start = -(int64_t)fragment;
  return is_plain;
}

Binding llvm_global_variable(LlvmDebug *debug, const Op *global, int64_t offset) {
  const Symbol *symbol = (const Symbol *)global->data.global;
  Binding best = {0};
  int64_t best_start = INT64_MIN, start;
  if (!symbol->debug)
    return best;
  Lexer in = reader_lexer(debug->reader, symbol->debug);
  do {
    const DebugNode *entry = llvm_debug_node(debug->reader, llvm_take_node(debug->reader, &in));
    const DebugNode *variable = llvm_debug_node(debug->reader, entry->variable);
    if (variable->name.length && is_visible(debug, variable) &&
        read_start(debug, entry->expression, &start) && (start <= offset || start <= 0) &&
        start >= best_start) {
      best = (Binding){variable, .offset = -(uint64_t)start};
      best_start = start;
    }
  } while (take(&in, ',') && in.token.number == K_dbg && take(&in, TOKEN_METADATA_NAME));
  return best;
}

// ---- Holders and residents ----

static bool is_better(const Binding *a, const Binding *b) {
  return a->is_passed != b->is_passed ? a->is_passed
         : a->choice != b->choice     ? a->choice < b->choice
                                      : a->position < b->position;
}

const Binding *llvm_resident(LlvmDebug *debug, const Value *address) {
  VariableIndex *index = index_of(debug);
  Binding *best = map_get(&index->residents, address->id), binding;
  if (best)
    return best->variable ? best : NULL;
  best = arena_new(debug->arena, Binding);
  const Op *global = value_def_if(address, OP_GLOBAL);
  if (global)
    *best = llvm_global_variable(debug, global, 0);
  bool is_address;
  for (const Candidate *c = map_get(&index->candidates, address->id); c; c = c->earlier)
    if (c->record && value_without_copies(c->value) == address &&
        read_record(debug, c, &binding, &is_address) && is_address &&
        (!best->variable || is_better(&binding, best)))
      *best = binding;
  *map_slot(debug->arena, &index->residents, address->id) = best;
  return best->variable ? best : NULL;
}

// After `i = s->len`, that value is better called `s->len` if `i` goes on to hold others.
static bool read_assignment(LlvmDebug *debug, const Candidate *candidate, Binding *binding) {
  const Timeline *timeline = candidate->timeline;
  const Assignment *assignment = candidate->assignment;
  const Binding *home = llvm_resident(debug, timeline->slot);
  if (!home)
    return false;
  const Value *value = value_without_copies(assignment->value);
  *binding = *home;
  binding->offset += timeline->offset;
  binding->timeline = candidate->timeline;
  binding->position = assignment->position;
  binding->is_passed =
      home->is_parameter && assignment == timeline->assignments.at && !assignment->block->previous;
  binding->is_copy = assignment->value->def && op_is_erased(assignment->value->def);
  bool has_own_spelling = value_def_if(value, OP_LOAD) || value_def_if(value, OP_CALL);
  bool is_part = assignment->is_merge && !value->slot;
  if (!binding->choice && !binding->is_passed &&
      (binding->is_copy || is_part || (has_own_spelling && timeline->assignments.count > 1)))
    binding->choice = CHOICE_SECOND;
  return true;
}

static bool read_store(LlvmDebug *debug, const Op *store, Binding *binding) {
  int64_t offset = 0;
  const Binding *home = llvm_resident(debug, llvm_without_shift(store->operands[1], &offset));
  if (!home)
    return false;
  *binding = *home;
  binding->offset += (uint64_t)offset;
  binding->store = store;
  binding->position = store->position;
  binding->is_passed = home->is_parameter && !store->block->previous &&
                       is_function_parameter(value_without_copies(store->operands[0]));
  binding->choice = binding->choice || binding->is_passed ? binding->choice : CHOICE_SECOND;
  return true;
}

// The variable that a parameter of the IR is passed for: that of its name, or that of its place if
// the calling convention has added and removed none. NULL if neither tells.
static const DebugNode *variable_passed_as(LlvmDebug *debug, const Value *parameter) {
  const DebugNode *in_place = NULL;
  uint64_t count = 0;
  Str name = parameter->name;
  vec_each (own, &index_with_variables(debug)->parameters) {
    if (name.length && str_equal((*own)->name, (Str){name.at + 1, name.length - 1}))
      return *own;
    count = (*own)->argument > count ? (*own)->argument : count;
    in_place = (*own)->argument == parameter->index + 1 ? *own : in_place;
  }
  return count == parameter->owner->parameters.count ? in_place : NULL;
}

// Any calling convention keeps the parameters in their order. If the first values of two variables
// are not, one of them has been assigned since it was passed.
static bool is_out_of_order(LlvmDebug *debug, const DebugNode *variable, const Value *parameter) {
  vec_each (other, &index_with_variables(debug)->parameters) {
    const Timeline *timeline = llvm_timeline(debug, &(Binding){*other, .offset = 0});
    const Value *first = timeline->assignments.count ? timeline->assignments.at->value : NULL;
    if ((*other)->argument != variable->argument && first && is_function_parameter(first) &&
        ((*other)->argument < variable->argument ? first->index >= parameter->index
                                                 : first->index <= parameter->index))
      return true;
  }
  return false;
}

static bool read_holder(LlvmDebug *debug, const Candidate *candidate, Binding *binding) {
  if (candidate->kind == PROMOTED)
    return read_assignment(debug, candidate, binding);
  if (candidate->kind == STORED)
    return read_store(debug, candidate->store, binding);
  bool is_address;
  if (!read_record(debug, candidate, binding, &is_address) || is_address)
    return false;
  binding->is_passed = binding->is_parameter && is_function_parameter(candidate->value) &&
                       llvm_timeline(debug, binding)->assignments.count &&
                       llvm_timeline(debug, binding)->assignments.at->value == candidate->value;
  // After `a = b; b = 0;` an optimizer keeps only the last record of each, so `a` seems to be
  // passed the value of `b`.
  const DebugNode *passed = binding->is_passed ? variable_passed_as(debug, candidate->value) : NULL;
  if (passed && passed != binding->variable) {
    binding->variable = passed;
    binding->offset = 0;
  }
  if (binding->is_passed && !passed)
    binding->is_passed = !is_out_of_order(debug, binding->variable, candidate->value);
  return true;
}

const BindingVec *llvm_holders(LlvmDebug *debug, const Value *value) {
  enum { MAX_HOLDERS = 16 };
  VariableIndex *index = index_of(debug);
  BindingVec *holders = map_get(&index->holders, value->id);
  if (holders)
    return holders;
  holders = arena_new(debug->arena, BindingVec);
  Binding binding;
  for (const Candidate *c = map_get(&index->candidates, value->id); c; c = c->earlier) {
    if (!read_holder(debug, c, &binding))
      continue;
    binding.value = value_without_copies(c->value);
    if (binding.value != value)
      llvm_without_shift(c->value, &binding.shift);
    vec_push(debug->arena, holders, binding);
    for (Binding *at = &vec_last(holders); at != holders->at && is_better(&binding, at - 1); at--) {
      at[0] = at[-1];
      at[-1] = binding;
    }
    holders->count -= holders->count > MAX_HOLDERS;
  }
  return *map_slot(debug->arena, &index->holders, value->id) = holders;
}

const OpVec *llvm_stores_of(LlvmDebug *debug, const Value *value) {
  return map_get(&index_of(debug)->stores, value->id);
}

const Value *llvm_reboxed(LlvmDebug *debug, const Op *load) {
  int64_t offset = 0;
  const Value *slot = llvm_without_shift(load->operands[0], &offset);
  const OpVec *fills = map_get(&index_of(debug)->fills, slot->id);
  if (!fills || fills->count > 1 || llvm_resident(debug, slot) ||
      !llvm_language_is(debug, "DW_LANG_Fortran"))
    return NULL;
  InsertedPartVec parts = llvm_nested_parts(debug->arena, fills->at[0]->operands[0]);
  vec_each (part, &parts)
    if (part->offset == (uint64_t)offset && part->value->type == op_result(load)->type)
      return part->value;
  return NULL;
}

Str llvm_string_of_length(LlvmDebug *debug, const DebugNode *length) {
  LlvmReader *reader = debug->reader;
  vec_each (record, &index_of(debug)->records) {
    Lexer in = reader_lexer(reader, (*record)->position);
    const DebugNode *string = llvm_debug_node(reader, take_node(debug, &in));
    if (llvm_debug_node(reader, llvm_debug_node(reader, string->type)->variable) == length)
      return string->name;
  }
  return (Str){0};
}

// A copy has the position of the operation that it is modelled on.
const ValueVec *llvm_originals(LlvmDebug *debug, const Value *copy) {
  VariableIndex *index = index_of(debug);
  for (uint32_t i = 0; !index->has_originals && i < index->candidates.capacity; i++) {
    const Candidate *candidate = index->candidates.entries[i].value;
    const Value *value = candidate ? llvm_without_shift(candidate->value, &(int64_t){0}) : NULL;
    if (!value || value->id + 1 != index->candidates.entries[i].tag || !value->def ||
        !value->def->block || op_is_erased(value->def))
      continue;
    void **slot = map_slot(debug->arena, &index->originals, value->def->position);
    ValueVec *values = list_in(debug->arena, slot, ValueVec);
    vec_push(debug->arena, values, (Value *)value);
  }
  index->has_originals = true;
  return map_get(&index->originals, copy->def->position);
}

// ---- What a name stands for ----

// A record that is not understood gives the variable an unknown value.
Timeline *llvm_timeline(LlvmDebug *debug, const Binding *holder) {
  if (holder->timeline)
    return holder->timeline;
  VariableIndex *index = index_with_variables(debug);
  uint64_t key = hash_mix((uintptr_t)holder->variable, holder->offset) >> 1;
  Timeline *timeline = map_get(&index->timelines, key);
  if (timeline)
    return timeline;
  timeline = arena_new(debug->arena, Timeline);
  const CandidateVec *records = map_get(&index->records_of, (uintptr_t)holder->variable);
  vec_each (candidate, records) {
    Binding binding;
    bool is_address, is_plain = read_record(debug, *candidate, &binding, &is_address);
    const Value *value = is_plain && !is_address ? (*candidate)->value : NULL;
    const Block *block = (*candidate)->record->block;
    if (block && (!is_plain || binding.offset == holder->offset))
      vec_push(debug->arena, &timeline->assignments,
               (Assignment){value, block, binding.position,
                            value && value->owner == block && block->previous, .is_copy = true});
  }
  return *map_slot(debug->arena, &index->timelines, key) = timeline;
}

static const DebugNode *location_of(LlvmDebug *debug, const Loop *loop) {
  Node location = 0;
  for (const Op *op = loop->header->last; op && !location; op = op->previous)
    location = llvm_attached(&debug->body->locations, op->position);
  return llvm_debug_node(debug->reader, location);
}

// A parameter keeps its name throughout. Any other goes to the innermost variable in scope.
bool llvm_owns_name(LlvmDebug *debug, const Binding *binding, const Loop *loop) {
  const DebugNode *own = binding->variable;
  const DebugNodeVec *namesakes =
      binding->is_parameter ? NULL : strmap_get(&index_with_variables(debug)->namesakes, own->name);
  if (!namesakes || (namesakes->count == 1 && namesakes->at[0] == own))
    return true;
  vec_each (other, namesakes)
    if ((*other)->argument && is_own(debug, *other))
      return false;
  const DebugNode *location = loop ? location_of(debug, loop) : NULL;
  Node scope = location ? location->scope : 0;
  for (int i = 0; i < MAX_SCOPES && scope; i++) {
    const DebugNode *found = NULL;
    vec_each (other, namesakes)
      if ((*other)->scope == scope && (*other)->line <= location->line && found != own)
        found = *other;
    if (found)
      return found == own;
    scope = llvm_debug_node(debug->reader, scope)->scope;
  }
  return !map_get(&debug->variables->records_of, (uintptr_t)own);
}
