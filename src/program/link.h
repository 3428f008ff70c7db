// Several units as one program: what each global name of each unit stands for, as a linker would
// decide it. Nothing here depends on the order in which the units are given.
#pragma once

#include "ir/linkage.h"
#include "program/subject.h"

typedef struct LinkedSymbol LinkedSymbol;
typedef Vec(LinkedSymbol *) SymbolVec;

typedef struct {
  Unit *unit;
  uint32_t index; // in `Link.units`
  uint32_t pointer_bytes;
  Loader loader; // for one thread at a time
  SymbolVec symbols;
  StrMap by_name;
} LinkedUnit;

// A name as one unit has it.
struct LinkedSymbol {
  Declaration declared;
  LinkedUnit *home;
  uint32_t index; // in `Link.symbols`
  // What a use of the name in this unit comes to, aliases followed: the one definition, or else an
  // undefined symbol that all units share. It is itself for a definition that the linker keeps.
  LinkedSymbol *resolved;
  // One of several definitions that a use may come to. Such a use resolves to an undefined symbol,
  // so this one has callers or writers that are not seen.
  bool is_contested;
};

typedef struct {
  Arena *arena;
  Source *blamed;          // set to the unit that is being read, for the position of a failure
  Vec(LinkedUnit *) units; // by name, and then by text
  SymbolVec symbols;       // unit by unit, in the order of the text; then some undefined ones
  Map by_unit;
  StrMap external;
} Link;

// The units must outlive the link, and must not change. `scratch` is left as it was.
Link *link_new(Arena *arena, Arena *scratch, Source *blamed, Unit *const *units, uint32_t count);
// Fails unless all units are for one architecture and operating system.
void link_check_targets(const Link *link);

// NULL if the unit is not one of the link's.
LinkedUnit *link_unit(const Link *link, const Unit *unit);
// What a name, or a global that was read from the unit, resolves to; NULL if the unit has no such.
LinkedSymbol *link_name(const LinkedUnit *unit, Str name);
LinkedSymbol *link_global(const LinkedUnit *unit, const Global *global);
// Likewise for a name in `user`, which in MLIR may lie in a nested module.
LinkedSymbol *link_name_from(const Link *link, const LinkedSymbol *user, Str name);
// What an external name resolves to for code that does not define it; NULL if no unit has it.
LinkedSymbol *link_external(const Link *link, Str name);

static inline bool symbol_is_defined(const LinkedSymbol *symbol) {
  return symbol->declared.linkage != LINKAGE_UNDEFINED;
}

// The unsigned integer of `bytes` bytes at `offset` in a variable's initializer, if that is known.
// `loader` is the calling thread's, for the variable's own unit. Addresses are in `relocations`.
bool link_initial_value(Loader *loader, Arena *arena, const LinkedSymbol *variable, uint64_t offset,
                        uint32_t bytes, Int *value);
