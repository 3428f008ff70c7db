#include "report/coverage.h"

#include "report/names.h"

#include <fnmatch.h>
#include <stdio.h>

typedef struct {
  Coverage *coverage;
  const CallGraph *graph;
  const CoverageRules *rules;
  Arena *arena, *scratch;
  bool *is_followed; // by the index of a symbol
  Vec(struct Step) pending;
  uint32_t done;
} Walk;

// A function, or a variable that may hold the addresses of some.
typedef struct Step {
  const LinkedSymbol *symbol;
  const CallNode *origin;
} Step;

bool waivers_match(const StrVec *waivers, Arena *scratch, Str linked_name) {
  if (!waivers->count)
    return false;
  Str scoped = demangled(scratch, linked_name, false);
  bool is_decorated = linked_name.length > 1 && linked_name.at[linked_name.length - 1] == '_';
  Str spellings[] = {linked_name,
                     scoped,
                     without_template_arguments(scratch, scoped),
                     demangled(scratch, linked_name, true),
                     {linked_name.at, linked_name.length - is_decorated}};
  vec_each (pattern, waivers)
    for (size_t i = 0; i < countof(spellings); i++)
      if (str_equal(*pattern, spellings[i]) ||
          !fnmatch(pattern->at, str_copy(scratch, spellings[i]).at, 0))
        return true;
  return false;
}

bool is_resumed_part(Str linked_name) {
  return str_contains(linked_name, ".resume");
}

// ---- Following calls ----

static void follow(Walk *walk, const LinkedSymbol *symbol, const CallNode *origin) {
  if (!walk->is_followed[symbol->index])
    vec_push(walk->arena, &walk->pending, (Step){symbol, origin});
  walk->is_followed[symbol->index] = true;
}

static void follow_callees(Walk *walk, const Callees *callees, const CallNode *origin) {
  if (walk->coverage->is_called[callees->index])
    return;
  walk->coverage->is_called[callees->index] = true;
  vec_each (node, &callees->nodes)
    follow(walk, (*node)->symbol, origin);
  vec_each (symbol, &callees->unseen)
    vec_push(walk->arena, &walk->coverage->unseen, (*symbol)->declared.name);
}

static bool follow_if_defined(Walk *walk, Str name, const CallNode *origin) {
  const LinkedSymbol *function = link_external(walk->graph->link, name);
  bool is_defined = function && symbol_is_defined(function);
  if (is_defined)
    follow(walk, function, origin);
  return is_defined;
}

// An intrinsic may become a call of the C library's function of that name, in any precision. Those
// of memory always loop, so they are named if no input defines them.
static void follow_intrinsic(Walk *walk, Str stem, const CallNode *origin) {
  bool is_of_memory = str_is(stem, "memcpy") || str_is(stem, "memmove") || str_is(stem, "memset");
  if (!follow_if_defined(walk, stem, origin) && is_of_memory)
    vec_push(walk->arena, &walk->coverage->unseen, stem);
  for (const char *suffix = "fl"; *suffix; suffix++) {
    char name[32];
    snprintf(name, sizeof name, "%.*s%c", (int)stem.length, stem.at, *suffix);
    follow_if_defined(walk, str_from(name), origin);
  }
}

static void cover_call(Walk *walk, const CallSite *site, const CallNode *origin) {
  vec_push(walk->arena, &walk->coverage->functions[site->caller->index].calls, site);
  const Callees *callees;
  for (uint32_t i = 0; (callees = call_site_callees(site, i)); i++)
    follow_callees(walk, callees, origin);
  if (site->kind == CALL_INTRINSIC)
    follow_intrinsic(walk, intrinsic_stem(site->name), origin);
}

// To let the address of a function leave is to have it run, for all that can be seen.
static void follow_addresses(Walk *walk, const SymbolUses *uses, const CallNode *origin) {
  vec_each (symbol, &uses->mentioned) {
    const SymbolUses *its = call_graph_uses(walk->graph, *symbol);
    if (!its->node || its->address_leaves || is_resumed_part((*symbol)->declared.name))
      follow(walk, *symbol, origin);
  }
}

// A C99 inline function need not be like the external one, and the compiler may use either.
static void follow_inline_copy(Walk *walk, const CallSite *site, const CallNode *origin) {
  const LinkedSymbol *own = strmap_get(&site->caller->symbol->home->by_name, site->name);
  if (own && own->declared.linkage == LINKAGE_AVAILABLE_EXTERNALLY)
    follow(walk, own, origin);
}

static void cover_pending(Walk *walk) {
  while (walk->done < walk->pending.count) {
    Step step = walk->pending.at[walk->done++];
    const SymbolUses *uses = call_graph_uses(walk->graph, step.symbol);
    follow_addresses(walk, uses, step.origin);
    if (!uses->node)
      continue;
    FunctionCoverage *function = &walk->coverage->functions[uses->node->index];
    function->is_whole = true;
    function->origin = step.origin == uses->node ? NULL : step.origin;
    function->calls.count = 0;
    vec_each (site, &uses->node->calls) {
      cover_call(walk, *site, step.origin);
      follow_inline_copy(walk, *site, step.origin);
    }
  }
}

// ---- Where to start ----

static Subject *load(const Walk *walk, const CallNode *node) {
  arena_reset(walk->scratch);
  *walk->graph->link->blamed = node->unit->source;
  return subject_load(&node->symbol->home->loader, walk->scratch, node->definition);
}

static void select_whole(Walk *walk, const CallNode *node) {
  walk->coverage->functions[node->index].is_selected = true;
  follow(walk, node->symbol, node);
}

static bool *selected_loops(const Walk *walk, Subject *subject) {
  bool *is_selected = arena_array(walk->scratch, bool, subject->cfg->loops.count);
  Findings ignored = {0};
  vec_each (each, &subject->cfg->loops) {
    const Loop *loop = *each;
    is_selected[loop->index] =
        (loop->parent && is_selected[loop->parent->index]) ||
        selection_has_loop(walk->rules->selection, place_to_show(subject, loop), walk->scratch,
                           &ignored);
  }
  return is_selected;
}

// Preparing a function removes some calls, so their blocks are noted first.
static void select_loops(Walk *walk, const CallNode *node) {
  Subject *subject = load(walk, node);
  Map blocks = {0};
  region_each_block (block, subject->function->body)
    block_each_op (op, block)
      if (op->code == OP_CALL || op->code == OP_OTHER)
        *map_slot(walk->scratch, &blocks, op->position) = block;
  subject_prepare(subject);
  const bool *is_selected = selected_loops(walk, subject);
  for (uint32_t i = 0; i < subject->cfg->loops.count; i++)
    walk->coverage->functions[node->index].is_selected |= is_selected[i];
  vec_each (site, &node->calls) {
    const Block *block = map_get(&blocks, (*site)->position);
    const Loop *loop = block ? cfg_info(subject->cfg, block)->loop : NULL;
    if (loop && is_selected[loop->index])
      cover_call(walk, *site, node);
  }
}

static bool may_run(const Walk *walk, const CallNode *node) {
  return node->is_reached || !walk->graph->has_entries;
}

// The routines that a back end calls in place of an instruction, as libgcc and the ARM ABI name
// them. The IR shows no call, so any code may run those that the inputs define.
static bool stands_for_instruction(Arena *scratch, Str name) {
  static const char *const patterns[] = {"__*[qhsdtxb][ifc][2-4]",
                                         "__fix*",
                                         "__float*",
                                         "fmod*",
                                         "__aeabi_*",
                                         "__gnu_*",
                                         "__sync_*",
                                         "__atomic_*"};
  for (size_t i = 0; i < countof(patterns); i++)
    if (!fnmatch(patterns[i], str_copy(scratch, name).at, 0))
      return true;
  return false;
}

static void start_from_selection(Walk *walk) {
  const Selection *selection = walk->rules->selection;
  vec_each (each, &walk->graph->nodes) {
    const CallNode *node = *each;
    const Definition *definition = &node->unit->definitions.at[node->definition];
    arena_reset(walk->scratch);
    if (!may_run(walk, node) ||
        !selection_has_function(selection, definition->name, walk->scratch, &(Findings){0}))
      continue;
    if (!selection->loops.count)
      select_whole(walk, node);
    else if (definition->may_loop)
      select_loops(walk, node);
  }
  vec_each (node, &walk->graph->nodes)
    if ((*node)->ways_in & WAY_COMPILER &&
        stands_for_instruction(walk->scratch, (*node)->symbol->declared.name))
      follow(walk, (*node)->symbol, *node);
  cover_pending(walk);
}

// A compiler emits these only where they are used, so they are all that a header can give.
static bool may_be_of_header(const CallNode *node) {
  Linkage linkage = node->symbol->declared.linkage;
  return node->unit->llvm && (linkage <= LINKAGE_ODR || linkage == LINKAGE_LOCAL);
}

static void start_from_everything(Walk *walk) {
  const CallGraph *graph = walk->graph;
  vec_each (node, &graph->nodes)
    if (graph->has_entries ? (*node)->ways_in & ~WAY_ADDRESS : !may_be_of_header(*node))
      select_whole(walk, *node);
  cover_pending(walk);
  vec_each (each, &graph->nodes) {
    const CallNode *node = *each;
    if (walk->is_followed[node->symbol->index] || !may_run(walk, node))
      continue;
    bool counts = walk->rules->includes_system || node->ways_in & ~WAY_EXTERNAL;
    Subject *subject = counts ? NULL : load(walk, node);
    if (counts || !place_of_block(subject, subject->function->body->first).is_system)
      select_whole(walk, node);
    cover_pending(walk);
  }
  vec_each (node, &graph->nodes) {
    FunctionCoverage *function = &walk->coverage->functions[(*node)->index];
    function->is_selected = function->is_whole;
  }
}

// ---- Recursion ----

// A search by breadth within the component, until it comes back to `start`.
static void find_cycle(Walk *walk, CallNode *start) {
  Map arrivals = {0}, seen = {0}; // the call that first led to a node; sets of callees
  NodeVec queue = {0};
  vec_push(walk->scratch, &queue, start);
  for (uint32_t i = 0; !map_get(&arrivals, start->index); i++) {
    vec_each (site, &queue.at[i]->calls) {
      Callees *callees;
      for (uint32_t part = 0; (callees = call_site_callees(*site, part)); part++) {
        if (callees->component != start->component || map_get(&seen, callees->index))
          continue;
        *map_slot(walk->scratch, &seen, callees->index) = callees;
        vec_each (node, &callees->nodes) {
          if ((*node)->component == start->component && !map_get(&arrivals, (*node)->index)) {
            *map_slot(walk->scratch, &arrivals, (*node)->index) = *site;
            vec_push(walk->scratch, &queue, *node);
          }
        }
      }
    }
  }
  FunctionCoverage *function = &walk->coverage->functions[start->index];
  NodeVec backwards = {0};
  function->is_cycle_direct = true;
  for (CallNode *node = start; node != start || !backwards.count;
       node = function->recursive_call->caller) {
    vec_push(walk->scratch, &backwards, node);
    const CallSite *site = function->recursive_call = map_get(&arrivals, node->index);
    function->is_cycle_direct &= site->kind == CALL_DIRECT && !site->callbacks.count;
  }
  while (backwards.count)
    vec_push(walk->arena, &function->cycle, vec_pop(&backwards));
}

static void name_recursion(Walk *walk, const Component *component) {
  CallNode *named = component->members.at[0];
  if (!component->is_recursive || !walk->coverage->functions[named->index].is_whole)
    return;
  arena_reset(walk->scratch);
  vec_each (member, &component->members) {
    if (!waivers_match(walk->rules->waivers, walk->scratch, (*member)->symbol->declared.name)) {
      named = *member;
      break;
    }
  }
  find_cycle(walk, named);
}

Coverage *coverage_new(const CallGraph *graph, const CoverageRules *rules, Arena *scratch) {
  Arena *arena = graph->link->arena;
  Coverage *coverage = arena_new(arena, Coverage);
  *coverage = (Coverage){graph, arena_array(arena, FunctionCoverage, graph->nodes.count),
                         .is_called = arena_array(arena, bool, graph->callees.count)};
  Walk walk = {coverage, graph,
               rules,    arena,
               scratch,  .is_followed = arena_array(arena, bool, graph->link->symbols.count)};
  if (rules->selection->functions.count || rules->selection->loops.count)
    start_from_selection(&walk);
  else
    start_from_everything(&walk);
  *graph->link->blamed = (Source){0};
  vec_each (component, &graph->components)
    name_recursion(&walk, *component);
  arena_reset(scratch);
  return coverage;
}
