// A global name of a module, as a linker needs to know it.
#pragma once

#include "base/str.h"

#define NO_DEFINITION UINT32_MAX

typedef enum { SYMBOL_FUNCTION, SYMBOL_VARIABLE, SYMBOL_ALIAS, SYMBOL_IFUNC } SymbolKind;

// Of the definitions of one external name, the linker prefers those of a later linkage here.
typedef enum {
  LINKAGE_UNDEFINED,
  LINKAGE_AVAILABLE_EXTERNALLY, // a copy for inlining, such as a C99 `inline` function
  LINKAGE_ODR,                  // linkonce_odr or weak_odr: all definitions mean the same
  LINKAGE_WEAK,
  LINKAGE_COMMON,
  LINKAGE_STRONG,
  LINKAGE_LOCAL,
} Linkage;

// The address of a symbol, as part of a constant.
typedef struct {
  Str name;        // empty for an address that is made of a number
  uint64_t offset; // in the constant
  int64_t addend;
  bool is_exact; // those two are right, and the address is stored as a pointer
} Relocation;

typedef Vec(Relocation) RelocationVec;

typedef struct {
  uint64_t offset, bytes;
} ByteRange;

typedef struct {
  Str name;
  SymbolKind kind;
  Linkage linkage;
  bool is_kept; // for use from outside the program's code: it has a section, or handles interrupts

  uint32_t definition; // of a function: its index among those with a body, or NO_DEFINITION
  bool is_variadic, has_result;

  bool is_constant;     // of a variable
  uint64_t bytes;       // 0 if its size is not fixed
  uint32_t initializer; // its position in the text; 0 if the module does not give the first value

  // Those of a variable's initializer, an alias's target, an ifunc's resolver, or a function's
  // personality and prefix data.
  RelocationVec relocations;
  // Where a variable's initializer has numbers other than zero, which a union may read as pointers.
  Vec(ByteRange) numbers;
} Declaration;

typedef Vec(Declaration) DeclarationVec;
