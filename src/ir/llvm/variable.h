// Which variables of the source a value belongs to.
#pragma once

#include "ir/llvm/description.h"
#include "ir/timeline.h"

// How well a variable's name says what a value is.
typedef enum {
  CHOICE_FIRST,
  CHOICE_SECOND, // it has a copy, or only starts with the value
  CHOICE_INLINED,
  CHOICE_LAST, // the compiler made it up
} Choice;

typedef struct {
  const DebugNode *variable;
  uint64_t offset; // in bytes, of the part of the variable that is meant
  Choice choice;
  bool is_parameter; // of the function itself

  // The rest is of a variable that is given a value.
  const Value *value;
  bool is_passed;     // by the caller
  bool is_copy;       // from another variable
  int64_t shift;      // `value` is an address this much further on than the one asked about
  uint32_t position;  // of the assignment
  Timeline *timeline; // NULL if the variable stays in memory, or is known by debug records
  const Op *store;    // if it stays in memory
} Binding;

typedef Vec(Binding) BindingVec;

// The variables that are given `value` somewhere, the best names first.
const BindingVec *llvm_holders(LlvmDebug *debug, const Value *value);
// The variable that lives at that address, or NULL.
const Binding *llvm_resident(LlvmDebug *debug, const Value *address);
// Whether the function is that scope, or is declared within it.
bool llvm_lies_in_scope(LlvmDebug *debug, Node wanted);
// The variable that lies `offset` bytes into a global, which may hold several or a part of one. The
// binding is that of the global's start, and has no variable if there is none.
Binding llvm_global_variable(LlvmDebug *debug, const Op *global, int64_t offset);
// The stores of `value` that preparation has left, or NULL.
const OpVec *llvm_stores_of(LlvmDebug *debug, const Value *value);
// Flang builds a descriptor of its own for an assumed-shape argument, which nothing changes. What
// it put in the place that `load` reads; or NULL.
const Value *llvm_reboxed(LlvmDebug *debug, const Op *load);
// The Fortran string whose length the compiler keeps in this variable; empty if there is none.
Str llvm_string_of_length(LlvmDebug *debug, const DebugNode *length);
// The values of variables that `copy`, which preparation made, may be a copy of; or NULL.
const ValueVec *llvm_originals(LlvmDebug *debug, const Value *copy);

// Of a holder that is not in memory.
Timeline *llvm_timeline(LlvmDebug *debug, const Binding *holder);
// Whether a reader at `loop`, which may be NULL, takes the variable's name for that variable.
bool llvm_owns_name(LlvmDebug *debug, const Binding *binding, const Loop *loop);

// `address` without the constants that are added to it last, whose sum is added to `*shift`.
const Value *llvm_without_shift(const Value *address, int64_t *shift);
