#include "program/scan.h"

#include "ir/mlir/globals.h"

#include <ctype.h>

Callees *callees_new(CallGraph *graph) {
  Callees *callees = arena_new(graph->link->arena, Callees);
  callees->index = graph->callees.count;
  vec_push(graph->link->arena, &graph->callees, callees);
  return callees;
}

void callees_add(CallGraph *graph, Callees *callees, LinkedSymbol *function) {
  Arena *arena = graph->link->arena;
  CallNode *node = call_graph_uses(graph, function)->node;
  if (node) {
    vec_push(arena, &callees->nodes, node);
    vec_push(arena, &node->called_as, callees);
  } else {
    vec_push(arena, &callees->unseen, function);
  }
}

// ---- Symbols ----

void scan_add(Scan *scan, LinkedSymbol *symbol) {
  SymbolUses *uses = call_graph_uses(scan->graph, symbol);
  if (!uses->is_live)
    vec_push(scan->arena, &scan->unread, symbol);
  uses->is_live = true;
}

Pointee scan_frame_slot(Scan *scan, Pointee function, uint32_t index) {
  return points_to_add(&scan->points, points_to_frame(&scan->points, function), index, 0);
}

// The resolver's result. One that is itself no function gives anything.
static Pointee address_of_ifunc(Scan *scan, const LinkedSymbol *ifunc) {
  const RelocationVec *named = &ifunc->declared.relocations;
  LinkedSymbol *resolver = named->count ? link_name(ifunc->home, named->at[0].name) : NULL;
  CallNode *node = resolver ? call_graph_uses(scan->graph, resolver)->node : NULL;
  if (node)
    node->ways_in |= WAY_KEPT;
  Pointee result = node ? scan_frame_slot(scan, scan_address(scan, resolver), 0) : (Pointee){0};
  return points_to_field(&scan->points, result, 1);
}

Pointee scan_address(Scan *scan, LinkedSymbol *symbol) {
  const Declaration *declared = &symbol->declared;
  Pointee *address = &scan->states[symbol->index].address;
  if (address->class)
    return *address;
  scan_add(scan, symbol);
  if (declared->kind == SYMBOL_IFUNC)
    return *address = address_of_ifunc(scan, symbol);
  bool is_fixed =
      declared->kind == SYMBOL_FUNCTION || (declared->is_constant && declared->initializer);
  *address = is_fixed ? points_to_new(&scan->points) : points_to_new_memory(&scan->points);
  if (declared->kind == SYMBOL_FUNCTION)
    vec_push(scan->arena, &scan->states[symbol->index].pointers, *address);
  if (declared->kind == SYMBOL_ALIAS)
    points_to_escape(*address, ESCAPE_UNTRACED);
  if (!symbol_is_defined(symbol)) {
    scan->runs_unseen_code |= declared->kind == SYMBOL_FUNCTION;
    scan_add_shared(scan, symbol);
  }
  return *address;
}

Pointee scan_take_address(Scan *scan, LinkedSymbol *symbol) {
  PointsTo *points = &scan->points;
  Pointee address = scan_address(scan, symbol);
  if (symbol->declared.kind != SYMBOL_FUNCTION)
    return address;
  Pointee pointer = points_to_new(points);
  points_to_unify(points, points_to_frame(points, pointer), points_to_frame(points, address));
  vec_push(scan->arena, &scan->states[symbol->index].pointers, pointer);
  return pointer;
}

// To call a function by its name is to share its frame.
void scan_add_shared(Scan *scan, LinkedSymbol *symbol) {
  Pointee address = scan_address(scan, symbol);
  bool is_function = symbol->declared.kind == SYMBOL_FUNCTION;
  call_graph_uses(scan->graph, symbol)->is_shared = true;
  points_to_escape(is_function ? points_to_frame(&scan->points, address) : address, ESCAPE_KNOWN);
}

static void scan_add_leaving(Scan *scan, LinkedSymbol *symbol) {
  call_graph_uses(scan->graph, symbol)->is_address_taken = true;
  points_to_escape(scan_address(scan, symbol), ESCAPE_KNOWN);
}

void scan_mention(Scan *scan, const LinkedSymbol *user, LinkedSymbol *symbol) {
  SymbolState *state = &scan->states[symbol->index];
  if (state->last_user != user)
    vec_push(scan->arena, &call_graph_uses(scan->graph, user)->mentioned, symbol);
  state->last_user = user;
  scan_add(scan, symbol);
}

static void mention_opaquely(Scan *scan, const LinkedSymbol *user, Str name) {
  LinkedSymbol *symbol = link_name_from(scan->graph->link, user, name);
  if (symbol) {
    scan_mention(scan, user, symbol);
    scan_add_leaving(scan, symbol);
  }
}

void scan_mention_opaquely(Scan *scan, const LinkedSymbol *user, const RelocationVec *relocations) {
  vec_each (relocation, relocations)
    mention_opaquely(scan, user, relocation->name);
}

SymbolVec scan_assembly(Scan *scan, const LinkedUnit *unit, Str text) {
  SymbolVec named = {0};
  for (size_t start = 0, end = 0; start < text.length; start = ++end) {
    while (end < text.length && (isalnum((unsigned char)text.at[end]) || text.at[end] == '_'))
      end++;
    Str word = {text.at + start, end - start};
    LinkedSymbol *symbol = link_name(unit, word);
    symbol = symbol ? symbol : link_external(scan->graph->link, word);
    if (symbol) {
      scan_add_leaving(scan, symbol);
      vec_push(scan->arena, &named, symbol);
    }
  }
  return named;
}

// In the Itanium ABI, the address point of each part of a vtable follows its pointer to type_info.
static void note_holder(Scan *scan, const LinkedSymbol *variable, const Relocation *relocation,
                        LinkedSymbol *target, uint64_t *address_point) {
  if (!str_starts_with(variable->declared.name, "_ZTV") ||
      target->declared.kind != SYMBOL_FUNCTION) {
    call_graph_uses(scan->graph, target)->is_address_taken = true;
    if (str_starts_with(relocation->name, "_ZTI"))
      *address_point = relocation->offset + variable->home->pointer_bytes;
    return;
  }
  Slot *known = &scan->states[target->index].slot;
  Slot slot = *address_point ? slot_at(relocation->offset - *address_point) : ANY_SLOT;
  *known = !*known || *known == slot ? slot : ANY_SLOT;
}

static void scan_variable(Scan *scan, LinkedSymbol *variable) {
  PointsTo *points = &scan->points;
  Pointee start = scan_address(scan, variable);
  vec_each (range, &variable->declared.numbers)
    points_to_access_data(points, points_to_add(points, start, (int64_t)range->offset, 0),
                          range->bytes < UINT32_MAX ? (uint32_t)range->bytes : 0);
  uint64_t address_point = 0;
  vec_each (relocation, &variable->declared.relocations) {
    Pointee place = points_to_add(points, start, (int64_t)relocation->offset, 0);
    if (!relocation->name.length) {
      points_to_escape(points_to_field(points, place, variable->home->pointer_bytes),
                       ESCAPE_CHOSEN);
      continue;
    }
    LinkedSymbol *target = link_name(variable->home, relocation->name);
    if (!target || !relocation->is_exact) {
      mention_opaquely(scan, variable, relocation->name);
      points_to_access_data(points, start, 0);
      continue;
    }
    scan_mention(scan, variable, target);
    note_holder(scan, variable, relocation, target, &address_point);
    Pointee address = points_to_add(points, scan_take_address(scan, target), relocation->addend, 0);
    points_to_unify(points, points_to_field(points, place, variable->home->pointer_bytes), address);
  }
}

// ---- Calls ----

CallSite *scan_new_site(Scan *scan, CallNode *caller, const Op *op, CallKind kind) {
  CallSite *site = arena_new(scan->arena, CallSite);
  *site = (CallSite){caller, op->position, kind, .returns_twice = op->flags & FLAG_RETURNS_TWICE,
                     .targets = scan->nobody};
  vec_push(scan->arena, &caller->calls, site);
  *map_slot(scan->arena, &scan->graph->sites, key_in_unit(caller->symbol->home, op->position)) =
      site;
  return site;
}

CallSite *scan_new_direct_site(Scan *scan, CallNode *caller, const Op *op, LinkedSymbol *callee) {
  Callees **alone = &scan->states[callee->index].alone;
  if (!*alone)
    callees_add(scan->graph, *alone = callees_new(scan->graph), callee);
  scan_add(scan, callee);
  CallSite *site = scan_new_site(scan, caller, op, CALL_DIRECT);
  site->name = callee->declared.name;
  site->targets = *alone;
  return site;
}

// ---- MLIR ----
//
// Its pointers are not followed: every address that it takes or is given leaves. An unknown
// operation that names a function may call it.

typedef struct {
  Scan *scan;
  CallNode *node;
} MlirScan;

static void scan_mlir_op(void *context, const Op *op) {
  Scan *scan = ((MlirScan *)context)->scan;
  CallNode *node = ((MlirScan *)context)->node;
  RelocationVec references = {0};
  mlir_add_references(scan->scratch, op, &references);
  bool has_callee = false;
  vec_each (reference, &references) {
    LinkedSymbol *symbol = link_name_from(scan->graph->link, node->symbol, reference->name);
    if (symbol && symbol->declared.kind == SYMBOL_FUNCTION && !mlir_takes_address(op)) {
      scan_new_direct_site(scan, node, op, symbol);
      points_to_escape(points_to_frame(&scan->points, scan_address(scan, symbol)), ESCAPE_KNOWN);
      has_callee = true;
    } else {
      mention_opaquely(scan, node->symbol, reference->name);
    }
  }
  if (!has_callee && mlir_is_call(op)) {
    PendingCall call = {scan_new_site(scan, node, op, CALL_INDIRECT),
                        .callee = points_to_new(&scan->points)};
    points_to_escape(call.callee, ESCAPE_UNTRACED);
    vec_push(scan->arena, &scan->calls, call);
  }
}

static void scan_mlir_function(Scan *scan, CallNode *node) {
  points_to_escape(points_to_frame(&scan->points, scan_address(scan, node->symbol)), ESCAPE_KNOWN);
  mlir_each_op(node->unit->definitions.at[node->definition].func, scan_mlir_op,
               &(MlirScan){scan, node});
}

static void scan_symbol(Scan *scan, LinkedSymbol *symbol) {
  CallNode *node = call_graph_uses(scan->graph, symbol)->node;
  *scan->graph->link->blamed = symbol->home->unit->source;
  if (symbol->declared.kind == SYMBOL_VARIABLE)
    scan_variable(scan, symbol);
  else if (symbol->declared.kind == SYMBOL_IFUNC)
    scan_address(scan, symbol);
  else
    scan_mention_opaquely(scan, symbol, &symbol->declared.relocations);
  if (node && node->unit->llvm)
    scan_llvm_function(scan, node);
  else if (node)
    scan_mlir_function(scan, node);
  arena_reset(scan->scratch);
}

void scan_run(Scan *scan) {
  for (uint32_t i = 0; i < scan->unread.count; i++)
    scan_symbol(scan, scan->unread.at[i]);
  scan->unread.count = 0;
  *scan->graph->link->blamed = (Source){0};
}
