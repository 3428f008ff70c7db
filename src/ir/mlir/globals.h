// The functions of a file, in any dialect, and the symbols that its operations name.
//
// Of most dialects only the text is known, so these go by the conventions for names.
#pragma once

#include "ir/ir.h"
#include "ir/linkage.h"

// Whether `op` holds functions: a module of any dialect.
bool mlir_is_symbol_table(const Op *op);
// Whether `op` lies in a symbol table, and is a function or the like and no code of that table.
bool mlir_is_member(const Op *op);
// The symbol that `op` defines, or else the name of the operation.
Str mlir_definition_name(const Op *op);

// The operations that have code to analyze, in the order of the text: functions with a body, and
// any other member or symbol table whose own code has regions or branches.
OpVec mlir_definitions(Arena *arena, const Op *root);
// All members. One of a nested table has a path for a name, as in `kernels::sum`.
DeclarationVec mlir_declarations(Arena *arena, const Op *root);

// Adds the symbols that the operation itself names, as paths.
void mlir_add_references(Arena *arena, const Op *op, RelocationVec *references);
// Whether the operation calls something, be that named or a pointer.
bool mlir_is_call(const Op *op);
// Whether it only takes the address of the symbol that it names.
bool mlir_takes_address(const Op *op);
// Whether it may run one of its regions repeatedly, in a way that `flatten` does not show.
bool mlir_may_hide_loop(const Op *op);

// Visits the operations of a definition in the order of the text, without its members.
void mlir_each_op(const Op *definition, void (*visit)(void *context, const Op *op), void *context);
