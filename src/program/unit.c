#include "program/unit.h"

#include "ir/llvm/reader.h"
#include "ir/mlir/globals.h"

const DefinitionVec *unit_definitions(Unit *unit) {
  if (unit->definitions.count)
    return &unit->definitions;
  DefinitionVec found = {0};
  OpVec ops = unit->root ? mlir_definitions(unit->arena, unit->root) : (OpVec){0};
  vec_each (op, &ops)
    vec_push(unit->arena, &found, (Definition){mlir_definition_name(*op), .may_loop = true, *op});
  for (uint32_t i = 0; unit->llvm && i < llvm_definition_count(unit->llvm); i++) {
    const LlvmDefinition *d = llvm_definition(unit->llvm, i);
    vec_push(unit->arena, &found, (Definition){d->name, d->end - d->body, d->may_loop, NULL});
  }
  unit->definitions = found;
  return &unit->definitions;
}
