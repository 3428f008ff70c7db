// The handles of functions, blocks and values, and finding them by name.
#include "api/function.h"

scev_function *function_handle(scev_context *context, Subject *subject) {
  scev_function *function = arena_new(subject->arena, scev_function);
  function->context = context;
  function->subject = subject;
  return function;
}

scev_block *block_handle(scev_function *function, Block *block) {
  Arena *arena = function->subject->arena;
  void **slot = map_slot(arena, &function->blocks, block->id);
  if (!*slot)
    *slot = arena_copy(arena, &(scev_block){function, .block = block}, sizeof(scev_block));
  return *slot;
}

scev_value *value_handle(scev_function *function, Value *value) {
  Arena *arena = function->subject->arena;
  void **slot = map_slot(arena, &function->values, value->id);
  if (!*slot)
    *slot = arena_copy(arena, &(scev_value){function, .value = value}, sizeof(scev_value));
  return *slot;
}

scev_value *operation_handle(scev_function *function, const Op *op) {
  if (op->result_count)
    return value_handle(function, op_result(op));
  Arena *arena = function->subject->arena;
  void **slot = map_slot(arena, &function->values, UINT64_C(1) << 32 | op->id);
  if (!*slot)
    *slot = arena_copy(arena, &(scev_value){function, .op = op}, sizeof(scev_value));
  return *slot;
}

const Block *reachable_block(const scev_block *block) {
  if (!cfg_is_reachable(block->function->subject->cfg, block->block))
    context_refuse(block->function->context, "no path leads to '%.*s'",
                   STR_ARG(block->block->name));
  return block->block;
}

Value *value_in(const scev_function *function, const scev_value *value) {
  if (value->function != function)
    context_refuse(function->context, "a value of another function is used");
  if (!value->value)
    context_refuse(function->context, "an operation without a result is used as a value");
  if (!value->value->width)
    context_refuse(function->context, "%.*s is no integer", STR_ARG(value->value->name));
  return value->value;
}

void values_in_pair(const scev_function *function, const scev_value *left, const scev_value *right,
                    Value *pair[2]) {
  pair[0] = value_in(function, left);
  pair[1] = value_in(function, right);
  if (pair[0]->width != pair[1]->width)
    context_refuse(function->context, "the operands have different widths, %u and %u",
                   pair[0]->width, pair[1]->width);
}

_Static_assert((int)SCEV_CMP_SLT == CMP_SLT && (int)SCEV_CMP_UGE == CMP_UGE, "numbered alike");

Predicate predicate_from_public(const scev_function *function, scev_predicate predicate) {
  if ((unsigned)predicate > SCEV_CMP_UGE)
    context_refuse(function->context, "there is no predicate %d", (int)predicate);
  return (Predicate)predicate;
}

static void index_definitions(scev_module *module, const DefinitionVec *definitions) {
  StrMap index = {0};
  for (uint32_t i = definitions->count; i--;)
    *strmap_slot(&module->arena, &index, definitions->at[i].name) = arena_copy(
        &module->arena, &(Origin){module, .index = i, definitions->at[i].name}, sizeof(Origin));
  module->definitions_by_name = index;
}

static Origin *origin_named(scev_module *module, Str name) {
  const DefinitionVec *definitions = unit_definitions(module_to_analyze(module));
  if (!module->definitions_by_name.count)
    index_definitions(module, definitions);
  Origin *origin = strmap_get(&module->definitions_by_name, name);
  if (!origin)
    context_refuse(module->context, "no function called '%.*s' has a body here", STR_ARG(name));
  return origin;
}

static scev_function *handle_of(Origin *origin, Subject *subject) {
  scev_function *function = function_handle(origin->module->context, subject);
  function->source = origin->module->unit.source;
  function->origin = origin;
  return function;
}

static void load(Origin *origin) {
  scev_module *module = origin->module;
  if (!module->loader) {
    Loader loader = {.unit = &module->unit, .arena = &module->arena};
    module->loader = arena_copy(&module->arena, &loader, sizeof loader);
  }
  origin->latest = handle_of(origin, subject_load(module->loader, &module->arena, origin->index));
}

scev_function *function_shared(scev_function *function) {
  Origin *origin = function->origin;
  uint32_t version = function->context->given_version;
  FunctionState state = origin->latest->state;
  if (state == FUNCTION_FAILED ||
      (state == FUNCTION_ANALYZED && origin->given_version != version)) {
    origin = origin_named(origin->module, origin->name); // a pass may have moved it
    load(origin);
  }
  origin->given_version = version;
  return origin->latest;
}

scev_function *scev_module_function(scev_module *module, const char *name) {
  if (!module || !name)
    return NULL;
  MODULE_GUARD(module, NULL);
  Origin *origin = origin_named(module, str_from(name));
  if (!origin->latest)
    load(origin);
  return handle_of(origin, origin->latest->subject);
}

static Value *value_named(const Block *block, const char *name) {
  vec_each (parameter, &block->parameters) {
    if (str_is((*parameter)->name, name))
      return *parameter;
  }
  block_each_op (op, block) {
    for (uint32_t i = 0; i < op->result_count; i++)
      if (str_is(op->results[i]->name, name))
        return op->results[i];
  }
  return NULL;
}

// Preparation takes some of the input's values out of the body, and puts some of its own in.
static scev_value *find_value(scev_function *function, const char *name) {
  vec_each (value, &function->evolution.input.values)
    if (*name && str_is((*value)->name, name))
      return value_handle(function, *value);
  region_each_block (block, function->subject->function->body) {
    Value *value = *name ? value_named(block, name) : NULL;
    if (value)
      return value_handle(function, value);
  }
  context_refuse(function->context, "the function has no value called '%s'", name);
}

scev_value *scev_function_value(scev_function *function, const char *name) {
  if (!name || !scev_function_analyze(function))
    return NULL;
  FUNCTION_GUARD(function, NULL);
  return find_value(function->same, name);
}

static scev_block *find_block(scev_function *function, const char *name) {
  region_each_block (block, function->subject->function->body) {
    if (*name && str_is(block->name, name))
      return block_handle(function, block);
  }
  context_refuse(function->context, "the function has no block called '%s'", name);
}

scev_block *scev_function_block(scev_function *function, const char *name) {
  if (!name || !scev_function_analyze(function))
    return NULL;
  FUNCTION_GUARD(function, NULL);
  return find_block(function->same, name);
}
