// Finds the ways into a program, has all that they lead to scanned, and then settles the calls that
// depend on what pointers point to.
#include "program/call_graph.h"

#include "ir/llvm/globals.h"
#include "memory/environment.h"
#include "program/components.h"
#include "program/library.h"
#include "program/scan.h"

// ---- The ways in ----

// Code generation and the optimizer make calls of these, and of helpers with reserved names.
static bool is_called_by_compiler(Str name) {
  static const char *const names[] = {"memcpy", "memmove", "memset",        "memcmp", "bcmp",
                                      "memchr", "strlen",  "strcpy",        "stpcpy", "strchr",
                                      "puts",   "putchar", "fputs",         "fputc",  "fwrite",
                                      "calloc", "abort",   "_Unwind_Resume"};
  static const char *const of_floats[] = {
      "sqrt",  "fmod", "fma",  "floor", "ceil", "trunc",  "round", "rint",  "nearbyint",
      "fmin",  "fmax", "sin",  "cos",   "tan",  "sincos", "exp",   "exp2",  "exp10",
      "ldexp", "log",  "log2", "log10", "pow",  "lround", "lrint", "frexp", "fabs"};
  bool is_found = str_starts_with(name, "__");
  for (size_t i = 0; i < countof(names) && !is_found; i++)
    is_found = str_is(name, names[i]);
  for (size_t i = 0; i < countof(of_floats) && !is_found; i++) {
    size_t length = strlen(of_floats[i]);
    is_found =
        str_starts_with(name, of_floats[i]) &&
        (name.length == length || (name.length == length + 1 && strchr("fl", name.at[length])));
  }
  return is_found;
}

static bool is_exported(const LinkedSymbol *symbol) {
  return symbol->declared.linkage > LINKAGE_AVAILABLE_EXTERNALLY &&
         symbol->declared.linkage != LINKAGE_LOCAL;
}

// For a variable, each way is one by which unseen code uses it.
static void add_way_in(Scan *scan, LinkedSymbol *symbol, unsigned ways) {
  if (!ways)
    return;
  CallNode *node = call_graph_uses(scan->graph, symbol)->node;
  if (node)
    node->ways_in |= ways;
  if (symbol->declared.kind == SYMBOL_ALIAS)
    scan_add(scan, symbol);
  else
    scan_add_shared(scan, symbol);
}

static void add_ways_in(Scan *scan, LinkedSymbol *symbol) {
  bool has_entries = scan->graph->has_entries;
  if (!symbol_is_defined(symbol))
    return;
  if (!has_entries || symbol->declared.kind == SYMBOL_IFUNC)
    scan_add(scan, symbol);
  add_way_in(scan, symbol, symbol->is_contested ? WAY_CONTESTED : 0);
  bool is_replaced_copy = symbol->declared.linkage <= LINKAGE_ODR && symbol->resolved != symbol;
  add_way_in(scan, is_replaced_copy ? symbol->resolved : symbol,
             symbol->declared.is_kept ? WAY_KEPT : 0);
  if (is_exported(symbol) && symbol_is_defined(symbol->resolved))
    add_way_in(scan, symbol->resolved,
               (has_entries ? 0 : WAY_EXTERNAL) |
                   (is_called_by_compiler(symbol->declared.name) ? WAY_COMPILER : 0));
}

static void add_module_assembly(Scan *scan, const LinkedUnit *unit) {
  StrVec lines = unit->unit->llvm ? llvm_module_assembly(unit->unit->llvm) : (StrVec){0};
  vec_each (line, &lines)
    scan_assembly(scan, unit, *line);
}

static void scan_and_solve(Scan *scan) {
  scan_run(scan);
  points_to_solve(&scan->points);
  vec_each (call, &scan->calls) {
    call->site->is_open = pointee_escape(call->callee) >= ESCAPE_CHOSEN;
    scan->runs_unseen_code |= call->site->is_open;
  }
}

static bool calls_library(const Scan *scan) {
  vec_each (symbol, &scan->graph->link->symbols) {
    bool is_used = call_graph_uses(scan->graph, *symbol)->is_live && !symbol_is_defined(*symbol);
    const LibraryFunction *known = is_used ? library_function((*symbol)->declared.name) : NULL;
    if (known && known->has_state)
      return true;
  }
  return scan->runs_unseen_code;
}

static bool is_library_hook(const LinkedSymbol *symbol) {
  return is_exported(symbol) && symbol->declared.linkage > LINKAGE_ODR &&
         symbol->resolved->declared.definition != NO_DEFINITION &&
         library_has_hook(symbol->declared.name);
}

static bool extends_library(const CallGraph *graph) {
  vec_each (symbol, &graph->link->symbols)
    if (is_library_hook(*symbol) ||
        (call_graph_uses(graph, *symbol)->is_live && !symbol_is_defined(*symbol) &&
         library_keeps_argument((*symbol)->declared.name)))
      return true;
  return false;
}

static void add_library_hooks(Scan *scan) {
  vec_each (symbol, &scan->graph->link->symbols)
    if (is_library_hook(*symbol))
      add_way_in(scan, (*symbol)->resolved, WAY_COMPILER);
  scan_and_solve(scan);
}

// Unseen code may name any external variable, and so reach the functions in it.
static void scan_program(Scan *scan, const SymbolVec *entries) {
  const Link *link = scan->graph->link;
  vec_each (entry, entries)
    add_way_in(scan, *entry, WAY_ENTRY);
  vec_each (symbol, &link->symbols)
    add_ways_in(scan, *symbol);
  vec_each (unit, &link->units)
    add_module_assembly(scan, *unit);
  scan_and_solve(scan);
  if (entries->count && calls_library(scan))
    add_library_hooks(scan);
  if (!entries->count || !scan->runs_unseen_code)
    return;
  vec_each (symbol, &link->symbols) {
    SymbolKind kind = (*symbol)->resolved->declared.kind;
    if (is_exported(*symbol) && (kind == SYMBOL_VARIABLE || kind == SYMBOL_ALIAS))
      scan_add_shared(scan, (*symbol)->resolved);
  }
  scan_and_solve(scan);
}

// ---- Calls through pointers, and callbacks ----

typedef struct {
  Scan *scan;
  Map by_class; // of SymbolVec: the functions whose address is taken
  // Of Callees: those whose address leaves, by signature and slot. One that only vtables hold, and
  // always in one slot, is under that and under ANY_SLOT. Any other is under 0.
  Map leaving;
  Map targets; // of Callees, by class and number of arguments
} Functions;

static uint64_t group_key(uint64_t signature, Slot slot) {
  return hash_mix(signature, slot) >> 1;
}

static void add_to_group(Functions *functions, LinkedSymbol *function, Slot slot) {
  Scan *scan = functions->scan;
  void **group = map_slot(scan->scratch, &functions->leaving,
                          group_key(scan->states[function->index].signature, slot));
  if (!*group)
    *group = callees_new(scan->graph);
  callees_add(scan->graph, *group, function);
}

static void index_symbol(Functions *functions, LinkedSymbol *symbol) {
  Scan *scan = functions->scan;
  SymbolUses *uses = call_graph_uses(scan->graph, symbol);
  const SymbolState *state = &scan->states[symbol->index];
  if (state->address.class && symbol->declared.kind == SYMBOL_VARIABLE &&
      !symbol_is_defined(symbol))
    *map_slot(scan->arena, &scan->graph->outside, pointee_number(state->address)) = symbol;
  bool has_one_slot = !uses->is_address_taken && state->slot != ANY_SLOT;
  uses->is_address_taken |= state->slot != 0;
  if (!uses->is_address_taken)
    return;
  uses->address_leaves = pointee_escape(state->address);
  vec_each (pointer, &state->pointers) {
    uses->address_leaves |= pointee_escape(*pointer) != ESCAPE_NONE;
    void **slot = map_slot(scan->scratch, &functions->by_class, pointee_number(*pointer));
    SymbolVec *members = *slot = *slot ? *slot : arena_new(scan->scratch, SymbolVec);
    if (!members->count || vec_last(members) != symbol)
      vec_push(scan->scratch, members, symbol);
  }
  if (!uses->address_leaves || !uses->node)
    return;
  uses->node->ways_in |= WAY_ADDRESS;
  add_to_group(functions, symbol, has_one_slot ? state->slot : 0);
  if (has_one_slot)
    add_to_group(functions, symbol, ANY_SLOT);
}

// Programs do cast functions to other types and call them, but they pass what is used.
static Callees *functions_at(Functions *functions, Pointee pointer, uint32_t argument_count) {
  Scan *scan = functions->scan;
  const SymbolVec *all =
      pointer.class ? map_get(&functions->by_class, pointee_number(pointer)) : NULL;
  if (!all)
    return scan->nobody;
  void **slot = map_slot(scan->scratch, &functions->targets,
                         (uint64_t)pointee_number(pointer) << 32 | argument_count);
  if (!*slot) {
    *slot = callees_new(scan->graph);
    vec_each (function, all)
      if (scan->states[(*function)->index].parameter_count <= argument_count)
        callees_add(scan->graph, *slot, *function);
  }
  return *slot;
}

static void add_callbacks(Scan *scan, CallSite *site, Callees *callees) {
  if (callees && callees->nodes.count)
    vec_push(scan->arena, &site->callbacks, callees);
}

static void settle_call(Functions *functions, const PendingCall *call) {
  CallSite *site = call->site;
  if (site->kind == CALL_INDIRECT)
    site->targets = functions_at(functions, call->callee, call->argument_count);
  if (pointee_escape(call->callee) == ESCAPE_UNTRACED) {
    add_callbacks(functions->scan, site,
                  map_get(&functions->leaving, group_key(call->signature, 0)));
    if (call->slot)
      add_callbacks(functions->scan, site,
                    map_get(&functions->leaving, group_key(call->signature, call->slot)));
  }
  if (site->kind == CALL_INDIRECT && !site->is_open && !site->targets->unseen.count)
    return;
  vec_each (argument, &call->arguments)
    add_callbacks(functions->scan, site, functions_at(functions, *argument, UINT32_MAX));
}

static void settle_calls(Scan *scan) {
  Functions functions = {.scan = scan};
  vec_each (symbol, &scan->graph->link->symbols)
    index_symbol(&functions, *symbol);
  vec_each (call, &scan->calls)
    settle_call(&functions, call);
  vec_each (node, &scan->graph->nodes) {
    vec_each (site, &(*node)->calls) {
      Callees *callees;
      for (uint32_t i = 0; (callees = call_site_callees(*site, i)); i++)
        vec_push(scan->arena, &callees->sites, *site);
    }
  }
}

// ---- Regions ----

static uint32_t region_of(const CallGraph *graph, Pointee address) {
  if (!address.class || pointee_escape(address) == ESCAPE_UNTRACED)
    return 0;
  uint32_t number = pointee_number(address);
  return map_get(&graph->outside, number) || pointee_escape(address) == ESCAPE_CHOSEN
             ? REGION_OUTSIDE
             : 2 * (number + 1) + (pointee_escape(address) == ESCAPE_KNOWN);
}

// A volatile store drives a device unless it goes to an object of the program.
static void find_device_regions(Scan *scan) {
  CallGraph *graph = scan->graph;
  bool has_device = false;
  vec_each (target, &scan->volatile_targets)
    has_device |= region_of(graph, *target) <= REGION_OUTSIDE;
  for (uint32_t i = 0; has_device && i < scan->tellable.count; i++)
    vec_push(scan->arena, &graph->device_regions, region_of(graph, scan->tellable.at[i]));
}

// ---- The graph ----

static void add_nodes(CallGraph *graph) {
  Arena *arena = graph->link->arena;
  vec_each (each, &graph->link->symbols) {
    LinkedSymbol *symbol = *each;
    uint32_t definition = symbol->declared.definition;
    if (definition == NO_DEFINITION)
      continue;
    CallNode *node = call_graph_uses(graph, symbol)->node = arena_new(arena, CallNode);
    *node = (CallNode){graph->nodes.count, symbol, symbol->home->unit, .definition = definition};
    vec_push(arena, &graph->nodes, node);
    *map_slot(arena, &graph->definitions, key_in_unit(symbol->home, definition)) = node;
  }
}

// Callers come first in this order, and the members of a component reach each other.
static void mark_reached(CallGraph *graph, Arena *scratch) {
  bool *is_called = arena_array(scratch, bool, graph->callees.count);
  for (uint32_t i = graph->components.count; i--;) {
    const NodeVec *members = &graph->components.at[i]->members;
    bool is_reached = false;
    vec_each (member, members) {
      is_reached |= (*member)->ways_in != 0;
      vec_each (callees, &(*member)->called_as)
        is_reached |= is_called[(*callees)->index];
    }
    for (uint32_t m = 0; is_reached && m < members->count; m++) {
      members->at[m]->is_reached = true;
      vec_each (site, &members->at[m]->calls) {
        const Callees *callees;
        for (uint32_t part = 0; (callees = call_site_callees(*site, part)); part++)
          is_called[callees->index] = true;
      }
    }
  }
}

CallGraph *call_graph_new(Link *link, Arena *scratch, const SymbolVec *entries) {
  Arena *arena = link->arena;
  CallGraph *graph = arena_new(arena, CallGraph);
  *graph = (CallGraph){link, entries->count,
                       .uses = arena_array(arena, SymbolUses, link->symbols.count)};
  add_nodes(graph);
  Scan scan = {graph,
               arena,
               scratch,
               {.arena = arena},
               arena_array(arena, SymbolState, link->symbols.count),
               .nobody = callees_new(graph)};
  scan_program(&scan, entries);
  graph->is_library_extended = extends_library(graph);
  settle_calls(&scan);
  find_device_regions(&scan);
  components_find(graph, scratch);
  mark_reached(graph, scratch);
  arena_reset(scratch);
  return graph;
}

CallNode *call_graph_node(const CallGraph *graph, const Unit *unit, uint32_t definition) {
  return map_get(&graph->definitions, key_in_unit(link_unit(graph->link, unit), definition));
}

const CallSite *call_graph_site(const CallGraph *graph, const Unit *unit, const Op *call) {
  return map_get(&graph->sites, key_in_unit(link_unit(graph->link, unit), call->position));
}

bool call_node_starts_once(const CallNode *node) {
  vec_each (callees, &node->called_as)
    if ((*callees)->sites.count)
      return false;
  return node->ways_in == WAY_ENTRY && str_is(node->symbol->declared.name, "main");
}

Str intrinsic_stem(Str name) {
  Str rest = {name.at + strlen("llvm."), name.length - strlen("llvm.")};
  const char *dot = memchr(rest.at, '.', rest.length);
  return (Str){rest.at, dot ? (size_t)(dot - rest.at) : rest.length};
}

uint32_t call_graph_region(const CallGraph *graph, const Unit *unit, const Op *access) {
  const Pointee *address =
      map_get(&graph->accesses, key_in_unit(link_unit(graph->link, unit), access->position));
  return address ? region_of(graph, *address) : 0;
}
