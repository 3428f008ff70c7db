// Who calls whom in a linked program, where control enters it, and who touches its variables.
//
// It is built by one reading of each function, takes space linear in the program, and is read-only
// afterwards. No list depends on the order in which the units were given.
#pragma once

#include "program/link.h"

typedef struct CallNode CallNode;
typedef struct CallSite CallSite;
typedef Vec(CallNode *) NodeVec;

// A strongly connected component, over the targets and the callbacks of calls.
typedef struct {
  uint32_t index; // in `CallGraph.components`
  NodeVec members;
  bool is_recursive;
} Component;

// The functions that a call may come to. Calls share these, or the graph could be quadratic.
typedef struct {
  uint32_t index; // in `CallGraph.callees`
  NodeVec nodes;
  SymbolVec unseen;           // those that are not defined
  Vec(CallSite *) sites;      // of which these are the targets or callbacks
  const Component *component; // if they lie on a cycle
} Callees;

typedef Vec(Callees *) CalleesVec;

typedef enum {
  CALL_DIRECT,
  CALL_INDIRECT, // through a pointer or an ifunc
  CALL_INTRINSIC,
  CALL_ASSEMBLY,
} CallKind;

struct CallSite {
  CallNode *caller;
  uint32_t position; // of the operation
  CallKind kind;
  Str name; // of a direct callee or an intrinsic; the text of assembly
  bool returns_twice;
  // The pointer may come from outside the program. It may then be any unseen function, or any
  // function whose address leaves, as well as one of the targets.
  bool is_open;
  Callees *targets; // never NULL
  // Where unseen code that is called here would plainly come back to: the functions that are handed
  // to it, and those of the call's type that the program may have left behind an unknown pointer.
  CalleesVec callbacks;
};

// How control may come to a function other than by the calls that are seen.
typedef enum {
  WAY_ENTRY = 1 << 0,     // it is named as an entry
  WAY_EXTERNAL = 1 << 1,  // no entry is named, and other code may link to it
  WAY_KEPT = 1 << 2,      // it has a section, handles interrupts, or resolves an ifunc
  WAY_COMPILER = 1 << 3,  // the compiler may call it, as it does memcpy; or the C library
  WAY_ADDRESS = 1 << 4,   // its address leaves, as that of a constructor or a `used` function does
  WAY_CONTESTED = 1 << 5, // see `LinkedSymbol.is_contested`
} WayIn;

// A function with a body.
struct CallNode {
  uint32_t index; // in `CallGraph.nodes`
  LinkedSymbol *symbol;
  Unit *unit;
  uint32_t definition;   // for `subject_load`
  Vec(CallSite *) calls; // none if it is not live
  CalleesVec called_as;  // all that hold it, whose `sites` are its callers
  unsigned ways_in;
  bool is_reached; // from a way in
  const Component *component;
};

// What is done with a function or a variable by the live part of the program.
typedef struct {
  CallNode *node; // of a function with a body
  // It is a way in, or something live names it. Without entries, every definition is live.
  bool is_live;
  // It is used other than by direct calls, loads and stores. Those may go to a part of it.
  bool is_address_taken;
  bool address_leaves; // and unseen code may come to know that address
  // Unseen code may use it by name: it is external and such code runs, or it is kept or contested.
  bool is_shared;
  NodeVec writers;     // the functions that store to it directly
  SymbolVec mentioned; // the symbols other than direct callees that its body or initializer names
} SymbolUses;

typedef struct {
  const Link *link;
  bool has_entries;
  NodeVec nodes;
  CalleesVec callees;
  Vec(Component *) components; // callees first
  SymbolUses *uses;            // by the index of a symbol
  // The C library may call the program, or write memory that it was given earlier.
  bool is_library_extended;
  Map sites, definitions, accesses;
  Vec(uint32_t) device_regions; // those that a device may be told to write; some may be 0
  Map outside;                  // the numbers of the classes that hold an undefined variable
} CallGraph;

// `entries` are functions. If there are none, any external function is one. The graph lives in the
// link's arena, and `scratch` is reset.
CallGraph *call_graph_new(Link *link, Arena *scratch, const SymbolVec *entries);

// The node of one of a unit's definitions. The linker may have dropped it for another, which is
// then `symbol->resolved`.
CallNode *call_graph_node(const CallGraph *graph, const Unit *unit, uint32_t definition);
// The site of a call that was read from the unit; NULL if its function is not live.
const CallSite *call_graph_site(const CallGraph *graph, const Unit *unit, const Op *call);

// The region (see memory/environment.h) that a load, a store, or a call that fills memory goes to;
// or 0 if its address may come from outside the program.
uint32_t call_graph_region(const CallGraph *graph, const Unit *unit, const Op *access);

static inline SymbolUses *call_graph_uses(const CallGraph *graph, const LinkedSymbol *symbol) {
  return &graph->uses[symbol->index];
}

// The one function that the call is sure to come to, or NULL.
static inline CallNode *call_site_callee(const CallSite *site) {
  const Callees *targets = site->targets;
  return !site->is_open && targets->nodes.count == 1 && !targets->unseen.count
             ? targets->nodes.at[0]
             : NULL;
}

// The targets for 0, and then each of the callbacks; NULL after the last.
static inline Callees *call_site_callees(const CallSite *site, uint32_t i) {
  return !i ? site->targets : i <= site->callbacks.count ? site->callbacks.at[i - 1] : NULL;
}

// For `qsort` and `bsearch` on a NodeVec: by index.
int call_nodes_compare(const void *left, const void *right);

// Whether it is `main`, and runs only once, at the start. Constructors may still run before it.
bool call_node_starts_once(const CallNode *node);
// What an intrinsic may be compiled to a call of: `memcpy` for `llvm.memcpy.p0.p0.i64`.
Str intrinsic_stem(Str name);
