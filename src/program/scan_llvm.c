// Scans a function of LLVM IR, as it is read and before it is prepared.
//
// Only values of pointer type are followed. An address that becomes anything else escapes, and a
// pointer that is made of anything else is untraced.
#include "program/scan.h"

#include "base/limits.h"
#include "ir/llvm/globals.h"
#include "program/library.h"

typedef struct {
  Scan *scan;
  PointsTo *points;
  CallNode *node;
  LinkedUnit *unit;
  Pointee own;          // the function's address
  Pointee *pointees;    // by value id; null until a value is defined or used
  bool *is_scanned;     // by the id of a constant expression
  uint32_t *use_counts; // by value id
  bool has_opaque_constant;
} Scanner;

static bool is_pointer(const Value *value) {
  return value->type->kind == TYPE_POINTER;
}

// ---- Values ----

static Pointee pointee_of(Scanner *s, const Value *value) {
  const Int *constant = value_constant(value);
  if (!is_pointer(value) || (constant && int_is(*constant, 0)) || value_def_if(value, OP_UNDEF) ||
      value_def_if(value, OP_POISON))
    return (Pointee){0};
  Pointee *known = &s->pointees[value->id];
  if (!known->class)
    *known = points_to_new(s->points);
  return *known;
}

static void flow(Scanner *s, const Value *value, Pointee source) {
  Pointee *known = &s->pointees[value->id];
  if (known->class)
    points_to_unify(s->points, *known, source);
  else
    *known = source;
}

static void escape_results(Scanner *s, const Op *op, Escape escape) {
  for (uint32_t i = 0; i < op->result_count; i++)
    points_to_escape(pointee_of(s, op->results[i]), escape);
}

// The pointer that an integer is the address of, or NULL.
static const Value *pointer_behind(const Value *value) {
  const Op *cast = is_pointer(value) ? NULL : value_def_if(value, OP_COPY);
  return cast && is_pointer(cast->operands[0]) ? cast->operands[0] : NULL;
}

static bool is_pointer_difference(const Op *op) {
  return op->code == OP_SUB && pointer_behind(op->operands[0]) && pointer_behind(op->operands[1]);
}

// The symbol that an address plainly lies in, or NULL.
static LinkedSymbol *symbol_behind(const Scanner *s, const Value *address) {
  enum { MOST_STEPS = 32 };
  for (int i = 0; i < MOST_STEPS && address->def && is_pointer(address); i++) {
    const Op *op = address->def;
    if (op->code == OP_GLOBAL)
      return link_global(s->unit, op->data.global);
    if (op->code != OP_COPY && op->code != OP_PTR_ADD)
      break;
    address = op->operands[0];
  }
  return NULL;
}

// For any use but as the address of a direct access.
static void note_taken(Scanner *s, const Value *value) {
  LinkedSymbol *symbol = symbol_behind(s, value);
  if (symbol)
    call_graph_uses(s->scan->graph, symbol)->is_address_taken = true;
}

// ---- Memory ----

static void load(Scanner *s, const Value *result, Pointee address, uint32_t bytes) {
  if (is_pointer(result))
    flow(s, result, points_to_field(s->points, address, bytes));
  else
    points_to_access_data(s->points, address, bytes);
}

static void store(Scanner *s, const Value *value, Pointee address, uint32_t bytes) {
  const Int *constant = value_constant(value);
  if (constant && int_is(*constant, 0))
    return;
  if (is_pointer(value))
    points_to_unify(s->points, points_to_field(s->points, address, bytes), pointee_of(s, value));
  else
    points_to_access_data(s->points, address, bytes);
}

static void note_access(Scanner *s, const Op *op, const Value *address) {
  Pointee pointee = pointee_of(s, address);
  *map_slot(s->scan->arena, &s->scan->graph->accesses, key_in_unit(s->unit, op->position)) =
      arena_copy(s->scan->arena, &pointee, sizeof pointee);
}

static void note_tellable(Scanner *s, const Value *pointer) {
  const LinkedSymbol *symbol = symbol_behind(s, pointer);
  if (pointee_of(s, pointer).class && !(symbol && symbol->declared.kind == SYMBOL_FUNCTION))
    vec_push(s->scan->arena, &s->scan->tellable, pointee_of(s, pointer));
}

static void scan_store(Scanner *s, const Op *op) {
  if (op->flags & FLAG_ORDERED && !(op->flags & FLAG_ATOMIC)) {
    vec_push(s->scan->arena, &s->scan->volatile_targets, pointee_of(s, op->operands[1]));
    note_tellable(s, op->operands[0]);
  }
  note_access(s, op, op->operands[1]);
  store(s, op->operands[0], pointee_of(s, op->operands[1]), op->data.access.bytes);
  LinkedSymbol *variable = symbol_behind(s, op->operands[1]);
  NodeVec *writers = variable ? &call_graph_uses(s->scan->graph, variable)->writers : NULL;
  if (writers && (!writers->count || vec_last(writers) != s->node))
    vec_push(s->scan->arena, writers, s->node);
}

static int64_t signed_bits(const Scanner *s, const Value *constant) {
  return (int64_t)int_wrap(s->scan->scratch, *value_constant(constant), constant->width, SIGNED)
      .low;
}

static Pointee added(Scanner *s, const Op *op) {
  Pointee base = pointee_of(s, op->operands[0]);
  const Value *offset = op->operands[1];
  if (!base.class) { // an integer in the guise of an offset from null
    base = points_to_new_memory(s->points);
    points_to_escape(base, ESCAPE_UNTRACED);
  }
  if (value_constant(offset))
    return points_to_add(s->points, base, signed_bits(s, offset), 0);
  const Op *product = value_def_if(offset, OP_MUL);
  bool is_scaled = product && product->flags & FLAG_NSW && value_constant(product->operands[1]);
  int64_t scale = is_scaled ? signed_bits(s, product->operands[1]) : 1;
  return points_to_add(s->points, base, 0, scale < 0 ? -(uint64_t)scale : (uint64_t)scale);
}

// ---- Calls ----

static uint64_t signature_of(Value *const *parameters, uint32_t count, bool has_result) {
  uint64_t hash = 2 * (uint64_t)count + has_result + 1;
  for (uint32_t i = 0; i < count; i++)
    hash = hash_mix(hash, (uint64_t)parameters[i]->type->kind << 32 | parameters[i]->type->width);
  return hash;
}

static void pass_arguments(Scanner *s, const Op *call, Pointee callee, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    store(s, call->operands[i], scan_frame_slot(s->scan, callee, i + 1), 1);
  if (call->result_count)
    load(s, op_result(call), scan_frame_slot(s->scan, callee, 0), 1);
}

static PendingCall *postpone(Scanner *s, CallSite *site, const Op *op, uint32_t count) {
  PendingCall call = {site, .argument_count = count,
                      signature_of(op->operands, count, op->result_count), .slot = ANY_SLOT};
  for (uint32_t i = 0; i < count; i++)
    if (is_pointer(op->operands[i]))
      vec_push(s->scan->arena, &call.arguments, pointee_of(s, op->operands[i]));
  vec_push(s->scan->arena, &s->scan->calls, call);
  return &vec_last(&s->scan->calls);
}

static void scan_unknown_op(Scanner *s, const Op *op, Escape of_results) {
  for (uint32_t i = 0; i < op->operand_count; i++)
    points_to_escape(pointee_of(s, op->operands[i]), ESCAPE_KNOWN);
  escape_results(s, op, of_results);
}

// An address that `%p` has printed can be read back by `scanf`.
static bool may_print_address(const Scanner *s, const Value *format) {
  LinkedSymbol *text = symbol_behind(s, format);
  if (!text || !symbol_is_defined(text) || !text->declared.is_constant || !text->home->unit->llvm)
    return true;
  bool is_in_conversion = false;
  for (uint64_t i = 0; i < text->declared.bytes; i++) {
    Int byte;
    if (i == MAX_LITERAL_BYTES ||
        !link_initial_value(&text->home->loader, s->scan->scratch, text, i, 1, &byte))
      return true;
    char c = (char)byte.low;
    if (is_in_conversion && c == 'p')
      return true;
    is_in_conversion = c == '%' || (is_in_conversion && c && strchr("0123456789$*.#+-' ", c));
  }
  return false;
}

// False unless the library's table has the function.
static bool scan_known_call(Scanner *s, const Op *op, Str name) {
  const LibraryFunction *function = library_function(name);
  if (!function ||
      op->operand_count < (function->copies ? 2 : function->result >= LIBRARY_RESULT_IS_FIRST))
    return false;
  if (function->writes == 1 && op->operand_count)
    note_access(s, op, op->operands[0]);
  if (function->copies)
    points_to_unify(s->points, pointee_of(s, op->operands[0]), pointee_of(s, op->operands[1]));
  for (uint32_t i = 0; function->moves_bytes && i < op->operand_count; i++)
    points_to_access_data(s->points, pointee_of(s, op->operands[i]), 0);
  if (function->printed && op->operand_count > function->printed &&
      may_print_address(s, op->operands[function->printed - 1]))
    for (uint32_t i = function->printed; i < op->operand_count; i++)
      points_to_escape(pointee_of(s, op->operands[i]), ESCAPE_KNOWN);
  if (!op->result_count)
    return true;
  if (function->result == LIBRARY_RESULT_IS_NEW || function->result == LIBRARY_RESULT_IS_REALLOC)
    flow(s, op_result(op), points_to_new_memory(s->points));
  if (function->result >= LIBRARY_RESULT_IS_FIRST) {
    bool is_anywhere =
        function->result == LIBRARY_RESULT_IS_FIRST && !function->copies && function->writes != 1;
    flow(s, op_result(op),
         points_to_add(s->points, pointee_of(s, op->operands[0]), 0,
                       is_anywhere || function->moves_bytes));
  }
  return true;
}

static void scan_intrinsic(Scanner *s, const Op *op) {
  Str name = op->data.callee;
  scan_new_site(s->scan, s->node, op, CALL_INTRINSIC)->name = name;
  if (!scan_known_call(s, op, intrinsic_stem(name)))
    scan_unknown_op(s, op, ESCAPE_UNTRACED);
}

static const Value *without_casts(const Value *pointer) {
  const Op *cast = value_def_if(pointer, OP_COPY);
  return cast && is_pointer(cast->operands[0]) ? cast->operands[0] : pointer;
}

// A virtual call loads its callee from a constant distance to the pointer in its object.
static Slot slot_of(const Value *callee) {
  const Op *load = value_def_if(without_casts(callee), OP_LOAD);
  const Value *address = load ? without_casts(load->operands[0]) : NULL;
  const Op *step = address ? value_def_if(address, OP_PTR_ADD) : NULL;
  const Int *offset = step ? value_constant(step->operands[1]) : &INT_ZERO;
  if (!address || !offset ||
      !value_def_if(without_casts(step ? step->operands[0] : address), OP_LOAD))
    return ANY_SLOT;
  return slot_at(offset->low);
}

static PendingCall *scan_indirect_call(Scanner *s, const Op *op, Pointee callee, uint32_t count) {
  pass_arguments(s, op, callee, count);
  PendingCall *call = postpone(s, scan_new_site(s->scan, s->node, op, CALL_INDIRECT), op, count);
  call->callee = callee;
  return call;
}

static void scan_direct_call(Scanner *s, const Op *op, LinkedSymbol *callee, uint32_t count) {
  if (callee->declared.kind != SYMBOL_FUNCTION) {
    scan_mention(s->scan, s->node->symbol, callee);
    Pointee address = scan_address(s->scan, callee);
    if (callee->declared.kind != SYMBOL_IFUNC)
      points_to_escape(address, ESCAPE_CHOSEN);
    scan_indirect_call(s, op, address, count);
    return;
  }
  CallSite *site = scan_new_direct_site(s->scan, s->node, op, callee);
  if (symbol_is_defined(callee)) {
    pass_arguments(s, op, scan_address(s->scan, callee), count);
  } else if (!scan_known_call(s, op, site->name)) {
    s->scan->runs_unseen_code = true;
    scan_unknown_op(s, op, ESCAPE_CHOSEN);
    postpone(s, site, op, count);
  }
}

static void scan_assembly_call(Scanner *s, const Op *op, Str text) {
  CallSite *site = scan_new_site(s->scan, s->node, op, CALL_ASSEMBLY);
  site->name = text;
  scan_unknown_op(s, op, ESCAPE_UNTRACED);
  PendingCall *call = postpone(s, site, op, op->operand_count);
  SymbolVec named = scan_assembly(s->scan, s->unit, text);
  vec_each (symbol, &named) {
    scan_mention(s->scan, s->node->symbol, *symbol);
    vec_push(s->scan->arena, &call->arguments, scan_address(s->scan, *symbol));
  }
}

// With typed pointers, a call of a function that is declared with another type goes through a cast.
static void scan_call(Scanner *s, const Op *op) {
  Str name = op->data.callee;
  uint32_t count = op->operand_count;
  LinkedSymbol *callee = name.length ? link_name(s->unit, name) : NULL;
  LlvmNamelessCall call = {0};
  if (!name.length)
    call = llvm_nameless_call(s->unit->loader.reader, op);
  const Value *pointer = name.length || call.is_assembly ? NULL : op->operands[--count];
  const Op *cast = pointer ? value_def_if(pointer, OP_COPY) : NULL;
  if (cast && value_def_if(cast->operands[0], OP_GLOBAL))
    callee = symbol_behind(s, pointer);
  for (uint32_t i = 0; i < count; i++)
    note_taken(s, op->operands[i]);
  if (str_starts_with(name, "llvm.")) {
    scan_intrinsic(s, op);
  } else if (callee) {
    scan_direct_call(s, op, callee, count);
  } else if (pointer) {
    note_taken(s, pointer);
    scan_indirect_call(s, op, pointee_of(s, pointer), call.argument_count)->slot = slot_of(pointer);
  } else {
    scan_assembly_call(s, op, call.assembly);
  }
}

// ---- Operations ----

static void scan_op(Scanner *s, const Op *op);

// `keeps_address` if the user can make nothing of an address that was cast to an integer.
static void scan_operand(Scanner *s, const Value *value, bool keeps_address) {
  const Op *def = value->def;
  s->use_counts[value->id]++;
  if (def && !def->block && !s->is_scanned[def->id]) {
    s->is_scanned[def->id] = true;
    s->has_opaque_constant |= def->code == OP_OTHER && !def->operand_count;
    scan_op(s, def);
  }
  if (!keeps_address && pointer_behind(value)) {
    points_to_escape(pointee_of(s, pointer_behind(value)), ESCAPE_KNOWN);
    note_tellable(s, pointer_behind(value));
  }
}

// Whether that operand serves only as the address of an access, or as the base of one.
static bool is_direct_use(const Scanner *s, const Op *op, uint32_t operand) {
  if (op->code == OP_COPY || op->code == OP_PTR_ADD)
    return symbol_behind(s, op_result(op));
  return op->code == OP_CALL || op->code == OP_LOAD || (op->code == OP_STORE && operand == 1);
}

static void scan_cast(Scanner *s, const Op *op) {
  const Value *from = op->operands[0], *to = op_result(op);
  if (is_pointer(from) && is_pointer(to))
    flow(s, to, pointee_of(s, from));
  else if (is_pointer(to))
    escape_results(s, op, value_constant(from) ? ESCAPE_CHOSEN : ESCAPE_UNTRACED);
}

static void scan_effect(Scanner *s, const Op *op) {
  switch (op->code) {
  case OP_GLOBAL: {
    LinkedSymbol *symbol = link_global(s->unit, op->data.global);
    if (symbol) {
      scan_mention(s->scan, s->node->symbol, symbol);
      flow(s, op_result(op), scan_take_address(s->scan, symbol));
    }
    return;
  }
  case OP_SLOT:
    flow(s, op_result(op), points_to_new_memory(s->points));
    return;
  case OP_COPY:
    scan_cast(s, op);
    return;
  case OP_PTR_ADD:
    flow(s, op_result(op), added(s, op));
    return;
  case OP_SELECT:
    flow(s, op_result(op), pointee_of(s, op->operands[1]));
    flow(s, op_result(op), pointee_of(s, op->operands[2]));
    return;
  case OP_LOAD:
    note_access(s, op, op->operands[0]);
    load(s, op_result(op), pointee_of(s, op->operands[0]), op->data.access.bytes);
    return;
  case OP_STORE:
    scan_store(s, op);
    return;
  case OP_CALL:
    scan_call(s, op);
    return;
  case OP_RETURN:
    if (op->operand_count)
      store(s, op->operands[0], scan_frame_slot(s->scan, s->own, 0), 1);
    return;
  case OP_ICMP:
  case OP_LIFETIME:
    return;
  default:
    scan_unknown_op(s, op, ESCAPE_UNTRACED);
  }
}

// The difference of two pointers leads from one to the other, so they point into one class.
static void scan_op(Scanner *s, const Op *op) {
  bool is_difference = is_pointer_difference(op);
  for (uint32_t i = 0; i < op->operand_count; i++) {
    scan_operand(s, op->operands[i], is_difference || op->code == OP_ICMP);
    if (is_pointer(op->operands[i]) && !is_direct_use(s, op, i))
      note_taken(s, op->operands[i]);
  }
  if (is_difference)
    points_to_unify(s->points, pointee_of(s, pointer_behind(op->operands[0])),
                    pointee_of(s, pointer_behind(op->operands[1])));
  scan_effect(s, op);
}

static void scan_edge(Scanner *s, const Edge *edge) {
  for (uint32_t i = 0; i < edge->arguments.count; i++) {
    const Value *argument = edge->arguments.at[i];
    scan_operand(s, argument, false);
    note_taken(s, argument);
    flow(s, edge->to->parameters.at[i], pointee_of(s, argument));
  }
}

// Unoptimized code stores an unused parameter in a slot, and `(void)unused` loads it from there.
static uint32_t needed_parameters(Scanner *s, const Region *body) {
  uint32_t *uses = s->use_counts;
  region_each_block (block, body)
    block_each_op (op, block)
      if (op->code == OP_LOAD && !uses[op_result(op)->id] && value_def_if(op->operands[0], OP_SLOT))
        uses[op->operands[0]->id]--;
  block_each_op (op, body->first)
    if (op->code == OP_STORE && value_def_if(op->operands[1], OP_SLOT) &&
        uses[op->operands[1]->id] == 1)
      uses[op->operands[0]->id]--;
  uint32_t count = body->first->parameters.count;
  while (count && !uses[body->first->parameters.at[count - 1]->id])
    count--;
  return count;
}

void scan_llvm_function(Scan *scan, CallNode *node) {
  LinkedSymbol *symbol = node->symbol;
  LlvmReader *reader = symbol->home->loader.reader;
  const Function *function = llvm_read_function(reader, scan->scratch, node->definition);
  Scanner s = {scan,
               &scan->points,
               node,
               symbol->home,
               scan_address(scan, symbol),
               arena_array(scan->scratch, Pointee, function->ir->value_count),
               .is_scanned = arena_array(scan->scratch, bool, function->ir->op_count),
               .use_counts = arena_array(scan->scratch, uint32_t, function->ir->value_count)};
  const ValueVec *parameters = &function->body->first->parameters;
  scan->states[symbol->index].signature =
      signature_of(parameters->at, parameters->count, symbol->declared.has_result);
  for (uint32_t i = 0; i < parameters->count; i++)
    load(&s, parameters->at[i], scan_frame_slot(scan, s.own, i + 1), 1);
  // Further arguments are read through a va_list, which is not followed.
  if (symbol->declared.is_variadic)
    points_to_escape(points_to_frame(s.points, s.own), ESCAPE_CHOSEN);
  region_each_block (block, function->body) {
    block_each_op (op, block)
      scan_op(&s, op);
    block_each_edge (edge, block)
      scan_edge(&s, edge);
  }
  scan->states[symbol->index].parameter_count = needed_parameters(&s, function->body);
  if (s.has_opaque_constant) {
    RelocationVec hidden = llvm_opaque_relocations(reader, node->definition);
    scan_mention_opaquely(scan, symbol, &hidden);
  }
}
