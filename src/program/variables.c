#include "program/variables.h"

#include "base/limits.h"
#include "ir/llvm/globals.h"
#include "memory/pointers.h"

// The ways in that lead to a function: none, one, or SEVERAL.
typedef struct {
  const CallNode *root;
  bool may_interrupt; // one of them may be taken at any time
} Roots;

static const CallNode SEVERAL;

static void join_roots(Roots *roots, Roots more) {
  roots->root = !roots->root || roots->root == more.root ? more.root
                : more.root                              ? &SEVERAL
                                                         : roots->root;
  roots->may_interrupt |= more.may_interrupt;
}

static Roots *roots_by_component(const WholeProgram *program) {
  const CallGraph *graph = program->graph;
  Roots *roots = arena_array(program->scratch, Roots, graph->components.count);
  Roots *of_callees = arena_array(program->scratch, Roots, graph->callees.count);
  for (uint32_t i = graph->components.count; i-- > 0;) {
    const NodeVec *members = &graph->components.at[i]->members;
    vec_each (node, members) {
      if ((*node)->ways_in)
        join_roots(&roots[i], (Roots){*node, !call_node_starts_once(*node)});
      vec_each (callees, &(*node)->called_as)
        join_roots(&roots[i], of_callees[(*callees)->index]);
    }
    vec_each (node, members)
      vec_each (site, &(*node)->calls)
        join_roots(&of_callees[(*site)->targets->index], roots[i]);
  }
  return roots;
}

// By the index of a symbol, the ways in that lead to a function which names it.
static Roots *roots_of_users(const WholeProgram *program, const Roots *roots) {
  const CallGraph *graph = program->graph;
  Roots *users = arena_array(program->scratch, Roots, graph->link->symbols.count);
  vec_each (node, &graph->nodes)
    vec_each (symbol, &call_graph_uses(graph, (*node)->symbol)->mentioned)
      join_roots(&users[(*symbol)->index], roots[(*node)->component->index]);
  return users;
}

static Variable *classify(WholeProgram *program, LinkedSymbol *symbol, const Roots *roots,
                          Roots users) {
  const SymbolUses *uses = call_graph_uses(program->graph, symbol);
  Variable *variable = arena_new(program->arena, Variable);
  *variable = (Variable){symbol, NO_INDEX,
                         .is_private = symbol_is_defined(symbol) && symbol->home->unit->llvm &&
                                       !uses->is_address_taken && !uses->is_shared};
  vec_each (writer, &uses->writers)
    variable->is_exposed |= roots[(*writer)->component->index].may_interrupt;
  variable->is_asynchronous = variable->is_exposed && program->graph->has_entries &&
                              (users.root == &SEVERAL || !variable->is_private);
  variable->is_constant =
      symbol->declared.is_constant ||
      (variable->is_private && !uses->writers.count && symbol->declared.initializer);
  if (variable->is_private && uses->writers.count) {
    variable->index = program->written_privates.count;
    vec_push(program->arena, &program->written_privates, variable);
  }
  return variable;
}

static void describe(Global *global, Variable *variable) {
  const LinkedSymbol *symbol = variable->symbol;
  global->identity = variable;
  global->is_private = variable->is_private;
  global->is_constant |= variable->is_constant;
  // One that is not defined may be the library's, under any name.
  global->is_alias = !symbol_is_defined(symbol) || (global->is_alias && !variable->is_private);
  global->bytes =
      global->bytes || !symbol->declared.initializer ? global->bytes : symbol->declared.bytes;
}

void variables_classify(WholeProgram *program) {
  const Link *link = program->graph->link;
  const Roots *roots = roots_by_component(program), *users = roots_of_users(program, roots);
  program->variables = arena_array(program->arena, Variable *, link->symbols.count);
  program->foreign_globals = arena_array(program->arena, Map, link->units.count);
  vec_each (node, &program->graph->nodes)
    summary_of(program, *node)->runs_beside_main = roots[(*node)->component->index].may_interrupt;
  vec_each (symbol, &link->symbols)
    if ((*symbol)->declared.kind == SYMBOL_VARIABLE && (*symbol)->resolved == *symbol)
      program->variables[(*symbol)->index] =
          classify(program, *symbol, roots, users[(*symbol)->index]);
  // An alias may lie at an offset from its target, so it shares no identity with that.
  vec_each (unit, &link->units)
    vec_each (symbol, &(*unit)->symbols) {
      Variable *variable = program->variables[(*symbol)->resolved->index];
      if (variable && (*symbol)->declared.kind == SYMBOL_ALIAS)
        variable->is_private = false,
        variable->is_constant = variable->symbol->declared.is_constant;
    }
  vec_each (unit, &link->units)
    vec_each (symbol, &(*unit)->symbols) {
      Variable *variable = program->variables[(*symbol)->resolved->index];
      Global *global = variable && (*unit)->unit->llvm
                           ? llvm_global_named((*unit)->loader.reader, (*symbol)->declared.name)
                           : NULL;
      const LinkedSymbol *defined = link_external(link, (*symbol)->declared.name);
      bool is_by_alias = (*symbol)->declared.kind == SYMBOL_ALIAS ||
                         (defined && defined == (*symbol)->resolved &&
                          !str_equal(defined->declared.name, (*symbol)->declared.name));
      if (global && is_by_alias)
        global->is_alias = true;
      else if (global)
        describe(global, variable);
    }
}

void variables_expose_escaped(WholeProgram *program) {
  const CallGraph *graph = program->graph;
  uint32_t ways_in = 0;
  bool has_wild_writer = false;
  vec_each (node, &graph->nodes) {
    const Effects *effects = &summary_of(program, *node)->effects;
    ways_in += (*node)->ways_in != 0;
    if (!(*node)->ways_in || call_node_starts_once(*node))
      continue;
    has_wild_writer |= effects->writes_escaped;
    vec_each (write, &effects->writes) {
      has_wild_writer |= !write->variable;
      if (write->variable && !write->variable->is_private) {
        write->variable->is_exposed = true;
        write->variable->is_asynchronous |= graph->has_entries;
      }
    }
  }
  for (uint32_t i = 0; has_wild_writer && i < graph->link->symbols.count; i++) {
    Variable *variable = program->variables[i];
    if (variable && !variable->is_private && !variable->is_constant) {
      variable->is_exposed = true;
      variable->is_asynchronous |= graph->has_entries && ways_in > 1;
    }
  }
}

Variable *variable_at(const Value *address) {
  const Op *global = value_def_if(address, OP_GLOBAL);
  return global ? global->data.global->identity : NULL;
}

const Global *variable_global(WholeProgram *program, const LinkedUnit *unit, Variable *variable) {
  Str name = variable->symbol->declared.name;
  const Global *own = llvm_global_named(unit->loader.reader, name);
  if (own && own->identity == variable)
    return own;
  void **slot =
      map_slot(program->arena, &program->foreign_globals[unit->index], (uintptr_t)variable);
  if (!*slot)
    describe(*slot = llvm_foreign_global(program->arena, name), variable);
  return *slot;
}

bool variable_initial_value(const Variable *variable, Arena *arena, uint64_t offset, uint32_t bytes,
                            Int *value) {
  LinkedSymbol *symbol = variable->symbol;
  return link_initial_value(&symbol->home->loader, arena, symbol, offset, bytes, value);
}

Variable *variable_initial_pointer(const WholeProgram *program, const Variable *variable,
                                   int64_t *offset) {
  const LinkedSymbol *symbol = variable->symbol;
  vec_each (relocation, &symbol->declared.relocations) {
    if (!symbol->declared.initializer || !relocation->is_exact ||
        relocation->offset != (uint64_t)*offset)
      continue;
    const LinkedSymbol *target = link_name(symbol->home, relocation->name);
    *offset = relocation->addend;
    return target && str_equal(target->declared.name, relocation->name)
               ? program->variables[target->index]
               : NULL;
  }
  return NULL;
}

// ---- The values of cells ----

static uint64_t gcd(uint64_t a, uint64_t b) {
  return b ? gcd(b, a % b) : a;
}

static uint64_t scale_of(const Value *offset) {
  const Op *product = value_def_if(offset, OP_MUL);
  const Int *scale =
      product && product->flags & FLAG_NSW ? value_constant(product->operands[1]) : NULL;
  return scale && int_sign(*scale) > 0 && int_bit_length(*scale) < offset->width / 2 ? scale->low
                                                                                     : 1;
}

Variable *variable_accessed(const Op *access, Cells *cells) {
  const Value *address = *access_address(access);
  *cells = (Cells){.bytes = access->data.access.bytes};
  for (; address->def && address->def->operand_count && address->def->result_count &&
         op_moves_address(address->def);
       address = address->def->operands[0]) {
    int64_t offset = 0;
    if (address->def->code == OP_PTR_ADD && !op_constant_offset(address->def, &offset))
      cells->stride = gcd(cells->stride, scale_of(address->def->operands[1]));
    else
      cells->offset += offset;
  }
  return variable_at(address);
}

static bool are_same_cells(Cells a, Cells b) {
  return a.offset == b.offset && a.stride == b.stride && a.bytes == b.bytes;
}

static CellValues *find_cells(const CellValuesVec *list, Cells cells) {
  vec_each (known, list)
    if (are_same_cells(known->cells, cells))
      return known;
  return NULL;
}

// The ends are copied, since they may lie in an arena that does not last.
static void widen(Arena *arena, CellValues *values, const Interval more[2]) {
  for (Signedness s = UNSIGNED; s <= SIGNED; s++)
    values->range[s] = interval_hull(
        values->range[s], (Interval){int_copy(arena, more[s].low), int_copy(arena, more[s].high)});
}

static CellValues no_values(Cells cells) {
  Interval nothing = {INT_INFINITY, INT_MINUS_INFINITY};
  return (CellValues){cells, {nothing, nothing}};
}

void variable_note_store(WholeProgram *program, Variable *variable, CellValues values) {
  CellValues *known = find_cells(&variable->stored, values.cells);
  variable->is_untracked |=
      !values.cells.bytes || (!known && variable->stored.count == MAX_STORED_CELLS);
  if (variable->is_untracked)
    return;
  if (!known)
    vec_push(program->arena, &variable->stored, no_values(values.cells));
  widen(program->arena, known ? known : &vec_last(&variable->stored), values.range);
}

static CellValues initial_values(WholeProgram *program, const Variable *variable, Cells cells) {
  Arena *arena = program->arena;
  CellValues values = no_values(cells), unknown = {cells, {INTERVAL_ALL, INTERVAL_ALL}};
  uint64_t size = variable->symbol->declared.bytes, stride = cells.stride ? cells.stride : size;
  if (!size || size / stride > MAX_INITIAL_CELLS)
    return unknown;
  int64_t first = cells.stride
                      ? (cells.offset % (int64_t)stride + (int64_t)stride) % (int64_t)stride
                      : cells.offset;
  for (uint64_t offset = (uint64_t)first; offset < size && offset + cells.bytes <= size;
       offset += stride) {
    Int bits;
    if (!variable_initial_value(variable, arena, offset, cells.bytes, &bits))
      return unknown;
    Int number = int_wrap(arena, bits, 8 * cells.bytes, SIGNED);
    widen(arena, &values, (Interval[]){{bits, bits}, {number, number}});
  }
  return interval_is_empty(values.range[UNSIGNED]) ? unknown : values;
}

// Whether some cell of one overlaps some cell of the other; and whether they then coincide.
static bool cells_overlap(Cells a, Cells b, bool *coincide) {
  int64_t period = (int64_t)gcd(a.stride, b.stride), distance = a.offset - b.offset;
  if (period)
    distance = (distance % period + period) % period;
  *coincide = !distance && a.bytes == b.bytes && (!period || period >= a.bytes);
  return ranges_overlap(distance, a.bytes, 0, b.bytes) ||
         (period && ranges_overlap(distance, a.bytes, period, b.bytes));
}

bool variable_values(WholeProgram *program, Variable *variable, CellValues *values) {
  variable->is_asked_for = true;
  if (!variable->is_constant && !variable->has_held)
    return false;
  Cells cells = values->cells;
  if (!find_cells(&variable->initial, cells)) {
    CellValues initial = initial_values(program, variable, cells);
    vec_push(program->arena, &variable->initial, initial);
  }
  *values = *find_cells(&variable->initial, cells);
  vec_each (held, &variable->held) {
    bool coincide;
    if (!cells_overlap(cells, held->cells, &coincide))
      continue;
    if (!coincide)
      return false;
    widen(program->arena, values, held->range);
  }
  return true;
}

bool variables_keep_stores(WholeProgram *program) {
  bool has_news = false;
  vec_each (entry, &program->written_privates) {
    Variable *variable = *entry;
    bool is_usable = variable->is_private && !variable->is_untracked;
    bool is_same = variable->has_held && variable->held.count == variable->stored.count &&
                   (!variable->held.count || !memcmp(variable->held.at, variable->stored.at,
                                                     variable->held.count * sizeof(CellValues)));
    vec_each (stored, &variable->stored)
      has_news |= is_usable && variable->is_asked_for && !is_same &&
                  range_is_telling(stored->range[SIGNED]);
    has_news |= is_usable && variable->is_asked_for && !is_same && !variable->stored.count;
    variable->has_held = is_usable;
    variable->held = variable->stored;
    variable->stored = (CellValuesVec){0};
  }
  return has_news;
}
