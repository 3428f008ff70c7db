#include "program/unit.h"

#include "ir/llvm/reader.h"

// Functions may lie in nested modules, of any dialect.
static void list_mlir_functions(Arena *arena, const Op *op, DefinitionVec *found) {
  if (op->code == OP_FUNC) {
    if (op->regions[0]->first)
      vec_push(arena, found, (Definition){.name = op->data.callee, .may_loop = true, .func = op});
    return;
  }
  for (uint32_t i = 0; i < op->region_count; i++)
    region_each_block (block, op->regions[i]) {
      block_each_op (inner, block)
        list_mlir_functions(arena, inner, found);
    }
}

const DefinitionVec *unit_definitions(Unit *unit) {
  if (unit->definitions.count)
    return &unit->definitions;
  DefinitionVec found = {0};
  if (unit->root)
    list_mlir_functions(unit->arena, unit->root, &found);
  for (uint32_t i = 0; unit->llvm && i < llvm_definition_count(unit->llvm); i++) {
    const LlvmDefinition *d = llvm_definition(unit->llvm, i);
    vec_push(unit->arena, &found, (Definition){d->name, d->end - d->body, d->may_loop, NULL});
  }
  unit->definitions = found;
  return &unit->definitions;
}
