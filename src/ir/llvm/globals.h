// What linking needs to know of a module. Results live in the arena of the reader.
#pragma once

#include "ir/linkage.h"
#include "ir/llvm/reader.h"

// All global names, in the order of the text. `scratch` is for what is dropped afterwards.
DeclarationVec llvm_declarations(LlvmReader *reader, Arena *scratch);
// The name as linked of a global that a reader has made.
Str llvm_global_name(const Global *global);
// The reader's own global of this name, which a whole program may add to; NULL if there is none.
Global *llvm_global_named(LlvmReader *reader, Str name);
// A new one, for a variable that the module does not name.
Global *llvm_foreign_global(Arena *arena, Str name);
const Type *llvm_plain_pointer(LlvmReader *reader);
// The unsigned integer of `bytes` bytes at `offset` in a variable's initializer, if that is known.
bool llvm_initial_value(LlvmReader *reader, Arena *arena, const Declaration *variable,
                        uint64_t offset, uint32_t bytes, Int *value);

// The global whose address is the `bytes` bytes at `offset` in a constant; or NULL. `function` is
// any of the module's.
const Global *llvm_stored_address(const Function *function, const Global *constant, uint64_t offset,
                                  uint32_t bytes);

typedef struct {
  Str triple; // empty if the module names none
  uint32_t pointer_width;
  bool is_big_endian;
} LlvmTarget;

LlvmTarget llvm_target(const LlvmModule *module);
// The lines of `module asm`.
StrVec llvm_module_assembly(const LlvmModule *module);

// What the text says of a CALL that has no `callee`.
typedef struct {
  bool is_assembly;
  Str assembly;
  uint32_t argument_count; // the operands of bundles come after these, and then the pointer
} LlvmNamelessCall;

LlvmNamelessCall llvm_nameless_call(LlvmReader *reader, const Op *call);
// At least the globals in those constants of a function that are read as opaque, such as structs.
RelocationVec llvm_opaque_relocations(LlvmReader *reader, uint32_t definition);
