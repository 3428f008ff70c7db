#include "report/outlined.h"

#include "base/limits.h"
#include "ir/llvm/mentions.h"
#include "prepare/openmp.h"

static bool has_regions(const DefinitionVec *definitions) {
  vec_each (definition, definitions)
    if (openmp_is_outlined(definition->name))
      return true;
  return false;
}

// A region that several functions run, as after inlining, belongs to none of them.
const uint32_t *outlined_callers(Unit *unit) {
  const DefinitionVec *definitions = unit_definitions(unit);
  if (!unit->llvm || !has_regions(definitions))
    return NULL;
  uint32_t *callers = arena_array(unit->arena, uint32_t, definitions->count);
  bool *is_called = arena_array(unit->arena, bool, definitions->count);
  for (uint32_t i = 0; i < definitions->count; i++)
    callers[i] = i;
  for (uint32_t i = 0; i < definitions->count; i++) {
    DefinitionIndexVec mentions = llvm_mentions(unit->llvm, unit->arena, i);
    vec_each (region, &mentions)
      if (openmp_is_outlined(definitions->at[*region].name) && callers[*region] != i) {
        callers[*region] = is_called[*region] ? *region : i;
        is_called[*region] = true;
      }
  }
  return callers;
}

uint32_t outlined_owner(const uint32_t *callers, uint32_t definition) {
  for (int depth = 0; callers && depth < MAX_INLINING_DEPTH; depth++)
    definition = callers[definition];
  return definition;
}

bool outlined_leads_to(const uint32_t *callers, uint32_t region, uint32_t definition) {
  for (int depth = 0; callers && definition != region && depth < MAX_INLINING_DEPTH; depth++)
    definition = callers[definition];
  return definition == region;
}
