#include "report/library_calls.h"

#include "base/limits.h"
#include "ir/llvm/mentions.h"
#include "report/place.h"

typedef enum { NOT_ASKED, NO, YES } Answer;

typedef struct KnownFunction {
  Answer is_system, is_loop;
  bool was_scanned;
  DefinitionIndexVec mentions;
} KnownFunction;

static const LlvmModule *module_of(const LibraryCalls *library) {
  return library->loader->unit->llvm;
}

static KnownFunction *known(LibraryCalls *library, uint32_t definition) {
  if (!library->functions)
    library->functions = arena_array(library->loader->arena, KnownFunction,
                                     llvm_definition_count(module_of(library)));
  return &library->functions[definition];
}

bool is_system_definition(LibraryCalls *library, uint32_t definition) {
  KnownFunction *function = known(library, definition);
  Loader *loader = library->loader;
  if (!function->is_system) {
    const SourcePlace *place =
        llvm_definition_place(loader_reader(loader), loader->arena, definition);
    function->is_system = place && source_is_system(loader->unit, loader->arena, place) ? YES : NO;
  }
  return function->is_system == YES;
}

bool library_has_loops(LibraryCalls *library) {
  const LlvmModule *module = module_of(library);
  for (uint32_t i = 0; module && i < llvm_definition_count(module); i++)
    if (llvm_definition(module, i)->may_loop && is_system_definition(library, i))
      return true;
  return false;
}

static const DefinitionIndexVec *mentions_of(LibraryCalls *library, uint32_t definition) {
  KnownFunction *function = known(library, definition);
  if (!function->was_scanned)
    function->mentions = llvm_mentions(module_of(library), library->loader->arena, definition);
  function->was_scanned = true;
  return &function->mentions;
}

static bool is_among(const uint32_t *definitions, uint32_t count, uint32_t definition) {
  for (uint32_t i = 0; i < count; i++)
    if (definitions[i] == definition)
      return true;
  return false;
}

static bool comes_to_loop(LibraryCalls *library, uint32_t definition) {
  uint32_t reached[MAX_LIBRARY_FUNCTIONS] = {definition}, count = 1;
  bool may_loop = false;
  for (uint32_t i = 0; i < count; i++) {
    may_loop |= llvm_definition(module_of(library), reached[i])->may_loop;
    const DefinitionIndexVec *callees = mentions_of(library, reached[i]);
    vec_each (callee, callees) {
      if (is_among(reached, count, *callee) || !is_system_definition(library, *callee))
        continue;
      if (count == MAX_LIBRARY_FUNCTIONS)
        return false;
      reached[count++] = *callee;
    }
  }
  return may_loop;
}

bool is_library_loop(LibraryCalls *library, uint32_t definition) {
  KnownFunction *function = known(library, definition);
  if (!function->is_loop)
    function->is_loop =
        is_system_definition(library, definition) && comes_to_loop(library, definition) ? YES : NO;
  return function->is_loop == YES;
}

bool calls_library_loop(LibraryCalls *library, uint32_t definition) {
  if (is_system_definition(library, definition))
    return false;
  const DefinitionIndexVec *callees = mentions_of(library, definition);
  vec_each (callee, callees)
    if (is_library_loop(library, *callee))
      return true;
  return false;
}
