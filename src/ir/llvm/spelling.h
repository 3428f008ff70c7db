// What the source calls a value: a variable, or the members and elements that a load reads.
//
// Results live in the arena of the function, and are empty where the source has no such name.
#pragma once

#include "ir/llvm/debug.h"

// Where names are read. There a parameter is as it was passed, a variable of an enclosing loop as
// its iteration begins, and any other variable or memory as it is on entry to the loop.
typedef struct {
  const Cfg *cfg;
  const Loop *loop; // NULL for the entry to the function
  const Op *moment; // if given, memory is as it is before this operation instead

  void *context;
  // Whether the place of a load or a store has the same contents before these two operations. If
  // `later` is NULL, whether it has those that the function was called with.
  bool (*same_contents)(void *context, const Op *access, const Op *earlier, const Op *later);
  bool (*are_equal)(void *context, const Value *a, const Value *b);
  // A name for a value in an address that has none here. If NULL, the whole has no name either.
  Str (*mark)(void *marker, const Value *value);
  void *marker;
} Viewpoint;

typedef struct {
  Str text; // `n`, `s->len`, `v.size`, `a[3]`, `*p`
  bool knows_signedness;
  Signedness signedness;
  uint64_t stride;   // the bytes that a difference of 1 stands for; 0 for a pointer that hides them
  bool is_borrowed;  // a variable that has a copy, goes on to hold others, or was inlined
  bool is_made_up;   // by the compiler
  bool is_vague;     // it has `[...]`, or is `u.a or u.b`
  bool is_reference; // the value is the address of what `text` stands for
} SourceName;

// False where the compiler was asked for no debug information, or for lines alone.
bool llvm_debug_has_variables(const LlvmDebug *debug);

// With a viewpoint, a name that stands for just that value there. With NULL, the name that it has
// where it is defined, so the values that one variable holds in turn all have the same. A slot or a
// global has the name of the variable that lives there.
SourceName llvm_value_name(LlvmDebug *debug, const Viewpoint *view, const Value *value);
// What a load or a store accesses, whatever is there now. `view` may be NULL.
SourceName llvm_place_name(LlvmDebug *debug, const Viewpoint *view, const Op *access);
// The object of this class at `address`, ready for a member's name: `v.`, `p->`. Or empty.
Str llvm_receiver_name(LlvmDebug *debug, const Viewpoint *view, const Value *address,
                       Str class_name);
// Every name by which a user may know the value: its variables, its place, each member of a union.
StrVec llvm_value_aliases(LlvmDebug *debug, const Value *value);

// A variable that is given a value.
typedef struct {
  Str name;
  uint32_t position; // of the assignment
  bool is_passed;
  bool is_held; // still, on entry to the loop
} SourceAssignment;

SourceAssignment llvm_value_assignment(LlvmDebug *debug, const Viewpoint *view, const Value *value);
