#include "program/link.h"

#include "ir/llvm/globals.h"
#include "ir/mlir/globals.h"

#include <stdlib.h>

// All that the units say of one external name.
typedef struct {
  SymbolVec best;        // the symbols of the most preferred linkage
  LinkedSymbol *outcome; // what a use resolves to, before aliases are followed
} Candidates;

// ---- Reading the units ----

static int compare_text(Str a, Str b) {
  size_t common = a.length < b.length ? a.length : b.length;
  int order = common ? memcmp(a.at, b.at, common) : 0;
  return order ? order : (a.length > b.length) - (a.length < b.length);
}

static int by_name_and_text(const void *left, const void *right) {
  const Source *a = &(*(LinkedUnit *const *)left)->unit->source;
  const Source *b = &(*(LinkedUnit *const *)right)->unit->source;
  int order = compare_text(a->name, b->name);
  return order ? order : compare_text(a->text, b->text);
}

static LinkedSymbol *add_symbol(Link *link, LinkedUnit *home, const Declaration *declared) {
  LinkedSymbol *symbol = arena_new(link->arena, LinkedSymbol);
  *symbol = (LinkedSymbol){*declared, home, link->symbols.count, .resolved = symbol};
  vec_push(link->arena, &link->symbols, symbol);
  return symbol;
}

// A leading byte 1 only tells LLVM not to decorate the name.
static Str external_name(Str name) {
  return str_starts_with(name, "\1") ? (Str){name.at + 1, name.length - 1} : name;
}

static Candidates *candidates_of(const Link *link, Str name) {
  return strmap_get(&link->external, external_name(name));
}

static void offer(Link *link, LinkedSymbol *symbol) {
  void **slot = strmap_slot(link->arena, &link->external, external_name(symbol->declared.name));
  if (!*slot)
    *slot = arena_new(link->arena, Candidates);
  SymbolVec *best = &((Candidates *)*slot)->best;
  Linkage linkage = symbol->declared.linkage;
  if (best->count && linkage > best->at[0]->declared.linkage)
    best->count = 0;
  if (!best->count || (symbol_is_defined(symbol) && linkage == best->at[0]->declared.linkage))
    vec_push(link->arena, best, symbol);
}

static void read_unit(Link *link, Arena *scratch, LinkedUnit *linked) {
  Unit *unit = linked->unit;
  *link->blamed = unit->source;
  unit_definitions(unit);
  linked->loader = (Loader){.unit = unit, .arena = link->arena};
  if (unit->llvm) {
    linked->loader.reader = llvm_reader_new(link->arena, unit->llvm);
    linked->pointer_bytes = llvm_target(unit->llvm).pointer_width / 8;
  }
  DeclarationVec declarations = unit->llvm ? llvm_declarations(linked->loader.reader, scratch)
                                           : mlir_declarations(link->arena, unit->root);
  vec_each (declared, &declarations) {
    LinkedSymbol *symbol = add_symbol(link, linked, declared);
    vec_push(link->arena, &linked->symbols, symbol);
    *strmap_slot(link->arena, &linked->by_name, declared->name) = symbol;
    if (declared->linkage != LINKAGE_LOCAL)
      offer(link, symbol);
  }
}

// ---- Resolving names ----

// Which of several weak definitions wins depends on the order of the objects, and several strong
// ones belong to different programs. Common blocks merge into the largest.
static LinkedSymbol *choose(Link *link, const SymbolVec *best) {
  LinkedSymbol *chosen = best->at[0];
  Linkage linkage = chosen->declared.linkage;
  if (best->count > 1 && (linkage == LINKAGE_WEAK || linkage == LINKAGE_STRONG)) {
    bool is_variable = chosen->declared.kind == SYMBOL_VARIABLE;
    return add_symbol(link, chosen->home,
                      &(Declaration){chosen->declared.name,
                                     is_variable ? SYMBOL_VARIABLE : SYMBOL_FUNCTION,
                                     LINKAGE_UNDEFINED, .definition = NO_DEFINITION});
  }
  vec_each (other, best)
    if (linkage == LINKAGE_COMMON && (*other)->declared.bytes > chosen->declared.bytes)
      chosen = *other;
  return chosen;
}

static void resolve(Link *link, LinkedSymbol *symbol) {
  Linkage linkage = symbol->declared.linkage;
  if (linkage == LINKAGE_LOCAL)
    return;
  Candidates *candidates = candidates_of(link, symbol->declared.name);
  if (!candidates->outcome)
    candidates->outcome = choose(link, &candidates->best);
  if (linkage == LINKAGE_STRONG)
    return;
  symbol->resolved = candidates->outcome;
  bool is_open = candidates->best.count > 1 && !symbol_is_defined(candidates->outcome);
  if (is_open && !candidates->best.at[0]->is_contested)
    vec_each (rival, &candidates->best)
      (*rival)->is_contested = true;
}

// An alias stands for the body in its own unit, even if a weak name of that body is overridden.
static LinkedSymbol *aliasee(const LinkedSymbol *alias) {
  const RelocationVec *targets = &alias->declared.relocations;
  if (alias->declared.kind != SYMBOL_ALIAS || targets->count != 1 || !targets->at[0].is_exact ||
      targets->at[0].addend)
    return NULL;
  LinkedSymbol *target = strmap_get(&alias->home->by_name, targets->at[0].name);
  return target && target->declared.linkage <= LINKAGE_ODR ? target->resolved : target;
}

// An alias of the middle of something, or in a ring or a very long chain, stays an alias.
static LinkedSymbol *without_aliases(LinkedSymbol *symbol) {
  enum { LONGEST_CHAIN = 64 };
  LinkedSymbol *last = symbol;
  for (int i = 0; last && last->declared.kind == SYMBOL_ALIAS && i < LONGEST_CHAIN; i++)
    last = aliasee(last);
  return last && last->declared.kind != SYMBOL_ALIAS ? last : symbol;
}

Link *link_new(Arena *arena, Arena *scratch, Source *blamed, Unit *const *units, uint32_t count) {
  Link *link = arena_copy(arena, &(Link){arena, .blamed = blamed}, sizeof(Link));
  for (uint32_t i = 0; i < count; i++) {
    void **slot = map_slot(arena, &link->by_unit, (uintptr_t)units[i]);
    if (*slot)
      continue;
    *slot = arena_copy(arena, &(LinkedUnit){.unit = units[i]}, sizeof(LinkedUnit));
    vec_push(arena, &link->units, *slot);
  }
  if (count)
    qsort(link->units.at, link->units.count, sizeof *link->units.at, by_name_and_text);
  for (uint32_t i = 0; i < link->units.count; i++) {
    link->units.at[i]->index = i;
    read_unit(link, scratch, link->units.at[i]);
  }
  *blamed = (Source){0};
  for (uint32_t i = 0, declared = link->symbols.count; i < declared; i++)
    resolve(link, link->symbols.at[i]);
  vec_each (symbol, &link->symbols)
    (*symbol)->resolved = without_aliases((*symbol)->resolved);
  return link;
}

// ---- Targets ----

// Compilers spell one target in several ways, and the variants of an architecture link together.
static Str architecture(Str triple) {
  static const char *const families[][2] = {
      {"arm64", "aarch64"},  {"aarch64", "aarch64"}, {"arm", "arm"},     {"thumb", "arm"},
      {"x86_64", "x86_64"},  {"amd64", "x86_64"},    {"i386", "x86"},    {"i486", "x86"},
      {"i586", "x86"},       {"i686", "x86"},        {"riscv", "riscv"}, {"ppc", "powerpc"},
      {"powerpc", "powerpc"}};
  for (size_t i = 0; i < countof(families); i++)
    if (str_starts_with(triple, families[i][0]))
      return str_from(families[i][1]);
  const char *end = memchr(triple.at, '-', triple.length);
  return (Str){triple.at, end ? (size_t)(end - triple.at) : triple.length};
}

// From 1; 0 for a bare machine or one that is not listed.
static size_t operating_system(Str triple) {
  static const char *const systems[] = {"-linux", "-windows", "-apple", "-freebsd", "-wasi"};
  for (size_t i = 0; i < countof(systems); i++)
    if (str_contains(triple, systems[i]))
      return i + 1;
  return 0;
}

static bool are_compatible(LlvmTarget a, LlvmTarget b) {
  return str_equal(architecture(a.triple), architecture(b.triple)) &&
         operating_system(a.triple) == operating_system(b.triple) &&
         a.pointer_width == b.pointer_width && a.is_big_endian == b.is_big_endian;
}

void link_check_targets(const Link *link) {
  const Unit *first = NULL;
  vec_each (linked, &link->units) {
    const Unit *unit = (*linked)->unit;
    if (!unit->llvm || !llvm_target(unit->llvm).triple.length)
      continue;
    first = first ? first : unit;
    LlvmTarget wanted = llvm_target(first->llvm), found = llvm_target(unit->llvm);
    if (are_compatible(wanted, found))
      continue;
    *link->blamed = unit->source;
    fail(link->arena->failure, FAILURE_INPUT, NO_POSITION,
         "one program cannot have different targets: this is for %.*s, but %s is for %.*s",
         STR_ARG(found.triple), first->source.name.at, STR_ARG(wanted.triple));
  }
}

// ---- Questions ----

LinkedUnit *link_unit(const Link *link, const Unit *unit) {
  return map_get(&link->by_unit, (uintptr_t)unit);
}

LinkedSymbol *link_name(const LinkedUnit *unit, Str name) {
  const LinkedSymbol *symbol = strmap_get(&unit->by_name, name);
  return symbol ? symbol->resolved : NULL;
}

LinkedSymbol *link_global(const LinkedUnit *unit, const Global *global) {
  return link_name(unit, llvm_global_name(global));
}

LinkedSymbol *link_name_from(const Link *link, const LinkedSymbol *user, Str name) {
  Str path = user->home->unit->llvm ? (Str){0} : user->declared.name;
  for (size_t end = path.length; end >= strlen("::"); end--) {
    if (path.at[end - 1] != ':' || path.at[end - 2] != ':')
      continue;
    Text nested = {.arena = link->arena};
    text_format(&nested, "%.*s%.*s", (int)end, path.at, STR_ARG(name));
    LinkedSymbol *symbol = link_name(user->home, text_str(&nested));
    if (symbol)
      return symbol;
  }
  return link_name(user->home, name);
}

LinkedSymbol *link_external(const Link *link, Str name) {
  const Candidates *candidates = candidates_of(link, name);
  return candidates ? candidates->outcome->resolved : NULL;
}

bool link_initial_value(Loader *loader, Arena *arena, const LinkedSymbol *variable, uint64_t offset,
                        uint32_t bytes, Int *value) {
  if (!variable->declared.initializer)
    return false;
  if (!loader->reader)
    loader->reader = llvm_reader_new(loader->arena, loader->unit->llvm);
  return llvm_initial_value(loader->reader, arena, &variable->declared, offset, bytes, value);
}
