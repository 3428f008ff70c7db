// What a client may ask of one block or value.
#include "api/function.h"

#include "prepare/prepare.h"
#include "scev/accesses.h"

scev_block *scev_function_nth_block(scev_function *function, size_t index) {
  if (!scev_function_analyze(function))
    return NULL;
  FUNCTION_GUARD(function, NULL);
  const BlockVec *blocks = &function->same->evolution.input.blocks;
  return index < blocks->count ? block_handle(function->same, blocks->at[index]) : NULL;
}

scev_value *scev_function_nth_value(scev_function *function, size_t index) {
  if (!scev_function_analyze(function))
    return NULL;
  FUNCTION_GUARD(function, NULL);
  const ValueVec *values = &function->same->evolution.input.values;
  return index < values->count ? value_handle(function->same, values->at[index]) : NULL;
}

static const char *terminated(scev_function *function, const char **kept, Str name) {
  FUNCTION_GUARD(function, NULL);
  if (!*kept)
    *kept = name.length ? str_copy(function->subject->arena, name).at : "";
  return *kept;
}

const char *scev_value_name(scev_value *value) {
  if (!value || !value->value)
    return value ? "" : NULL;
  const Op *global = value_def_if(value->value, OP_GLOBAL);
  return terminated(value->function, &value->name,
                    global ? global->data.global->name : value->value->name);
}

const char *scev_block_name(scev_block *block) {
  return block ? terminated(block->function, &block->name, block->block->name) : NULL;
}

unsigned scev_value_width(const scev_value *value) {
  return value && value->value ? value->value->width : 0;
}

scev_block *scev_value_block(scev_value *value) {
  if (!value)
    return NULL;
  FUNCTION_GUARD(value->function, NULL);
  Block *block = value->value ? value_block(value->value) : value->op->block;
  return block ? block_handle(value->function, block) : NULL;
}

scev_loop *scev_block_loop(scev_block *block) {
  if (!block || !scev_function_analyze(block->function))
    return NULL;
  return loop_handle(block->function, cfg_info(block->function->subject->cfg, block->block)->loop);
}

void scev_value_set_data(scev_value *value, void *data) {
  if (value)
    value->data = data;
}

void *scev_value_data(const scev_value *value) {
  return value ? value->data : NULL;
}

void scev_block_set_data(scev_block *block, void *data) {
  if (block)
    block->data = data;
}

void *scev_block_data(const scev_block *block) {
  return block ? block->data : NULL;
}

static scev_origin origin_of(scev_function *function, const Value *value) {
  const Cfg *cfg = function->evolution.cfg;
  if (!value || !value_block(value) || !prepared_is_made(cfg, value))
    return (scev_origin){.kind = SCEV_ORIGIN_INPUT};
  Value *read = prepared_original(value);
  if (!prepared_is_made(cfg, read))
    return (scev_origin){SCEV_ORIGIN_READ, .read = value_handle(function, read)};
  Contents contents = contents_of(&function->evolution, value);
  if (!contents.address)
    return (scev_origin){.kind = SCEV_ORIGIN_INTERNAL};
  return (scev_origin){SCEV_ORIGIN_MEMORY, function_publish(function, contents.address),
                       block_handle(function, value_block(value)),
                       .after = contents.after ? operation_handle(function, contents.after) : NULL};
}

const scev_origin *scev_value_origin(scev_value *value) {
  if (!value || !scev_function_analyze(value->function))
    return NULL;
  FUNCTION_GUARD(value->function, NULL);
  if (!value->origin) {
    scev_origin origin = origin_of(value->function, value->value);
    value->origin = arena_copy(value->function->subject->arena, &origin, sizeof origin);
  }
  return value->origin;
}
