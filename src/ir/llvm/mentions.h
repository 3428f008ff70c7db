// What can be told of a function without parsing its body.
#pragma once

#include "ir/linkage.h"
#include "ir/llvm/debug.h"

typedef Vec(uint32_t) DefinitionIndexVec;

// The definitions whose names occur in the body of this one, some maybe more than once. A name with
// an escape in it is missed.
DefinitionIndexVec llvm_mentions(const LlvmModule *module, Arena *arena, uint32_t definition);
// NO_DEFINITION if the module does not define it.
uint32_t llvm_definition_named(const LlvmModule *module, Str name);
// The one whose text holds this position, which must be in one.
uint32_t llvm_definition_at(const LlvmModule *module, uint32_t position);
// Where the source defines it; NULL if that is unknown.
const SourcePlace *llvm_definition_place(LlvmReader *reader, Arena *arena, uint32_t definition);
