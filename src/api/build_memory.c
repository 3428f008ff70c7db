// The public builder of addresses, accesses and calls, and promises about their values.
#include "api/build.h"

static uint32_t op_flags(const scev_function *function, unsigned flags, unsigned allowed,
                         const char *operation) {
  static const struct {
    unsigned given;
    uint32_t meant;
  } meanings[] = {{SCEV_NUW, FLAG_NUW},           {SCEV_INBOUNDS, FLAG_INBOUNDS | FLAG_NSW},
                  {SCEV_VOLATILE, FLAG_ORDERED},  {SCEV_NO_READ, FLAG_NO_READ},
                  {SCEV_NO_WRITE, FLAG_NO_WRITE}, {SCEV_ONLY_ARGUMENTS, FLAGS_ONLY_ARGUMENTS},
                  {SCEV_RETURNS, FLAG_RETURNS}};
  if (flags & ~allowed)
    context_refuse(function->context, "%s does not take the flags %#x", operation,
                   flags & ~allowed);
  uint32_t meant = 0;
  for (size_t i = 0; i < countof(meanings); i++)
    meant |= flags & meanings[i].given ? meanings[i].meant : 0;
  return meant;
}

scev_value *scev_build_pointer(scev_block *block, scev_value *integer) {
  if (!block || !integer)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  Builder builder = builder_for(block);
  Value *bits = value_of_kind(function, integer, TYPE_INTEGER);
  return value_handle(function,
                      build_cast(&builder, OP_COPY, bits, pointer_of_width(function, bits->width)));
}

scev_value *scev_build_offset(scev_block *block, unsigned flags, scev_value *pointer,
                              scev_value *bytes) {
  if (!block || !pointer || !bytes)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  uint32_t promises = op_flags(function, flags, SCEV_INBOUNDS | SCEV_NUW, "an offset");
  Builder builder = builder_for(block);
  Value *base = value_of_kind(function, pointer, TYPE_POINTER);
  Value *offset = value_of_kind(function, bytes, TYPE_INTEGER);
  const Type *type = type_of_width(function, base->width);
  // Alias analysis tells fields apart by offsets that are plainly constant.
  if (value_constant(offset))
    offset =
        ir_constant(builder.ir, type,
                    int_wrap(builder.ir->arena, *value_constant(offset), offset->width, SIGNED));
  offset = build_resize(&builder, offset, type, SIGNED);
  return value_handle(function, build_binary(&builder, OP_PTR_ADD, base, offset, promises));
}

static uint32_t bytes_of(const scev_function *function, uint32_t width) {
  if (width % 8)
    context_refuse(function->context, "an access must be of whole bytes, not of %u bits", width);
  return width / 8;
}

static const Type *result_type(scev_function *function, unsigned flags, unsigned width) {
  return flags & SCEV_POINTER ? pointer_of_width(function, width) : type_of_width(function, width);
}

scev_value *scev_build_load(scev_block *block, unsigned flags, scev_value *address, unsigned width,
                            const char *name) {
  if (!block || !address)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  uint32_t meant = op_flags(function, flags, SCEV_VOLATILE | SCEV_POINTER, "a load");
  uint32_t bytes = bytes_of(function, width);
  Builder builder = builder_for(block);
  Value *from = value_of_kind(function, address, TYPE_POINTER);
  Value *result = build_value(&builder, OP_LOAD, result_type(function, flags, width), &from, 1);
  result->def->flags = meant;
  result->def->data.access.bytes = bytes;
  return named_handle(function, result, name);
}

scev_value *scev_build_store(scev_block *block, unsigned flags, scev_value *address,
                             scev_value *value) {
  if (!block || !address || !value)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  uint32_t meant = op_flags(function, flags, SCEV_VOLATILE, "a store");
  Value *operands[] = {value_in(function, value), value_of_kind(function, address, TYPE_POINTER)};
  uint32_t bytes = bytes_of(function, operands[0]->width);
  Builder builder = builder_for(block);
  Op *store = build_op(&builder, OP_STORE, operands, 2);
  store->flags = meant;
  store->data.access.bytes = bytes;
  return operation_handle(function, store);
}

// `type` is NULL for a call without a result.
static scev_value *add_call(scev_block *block, unsigned flags, scev_value *const *arguments,
                            size_t count, const Type *type, const char *name) {
  scev_function *function = block->function;
  uint32_t meant =
      op_flags(function, flags, SCEV_PURE | SCEV_ONLY_ARGUMENTS | SCEV_POINTER, "a call");
  Builder builder = builder_for(block);
  Value **operands = arena_array(&function->context->scratch, Value *, count);
  for (size_t i = 0; i < count; i++)
    operands[i] = value_in(function, arguments[i]);
  Op *call = type ? build_value(&builder, OP_CALL, type, operands, (uint32_t)count)->def
                  : build_op(&builder, OP_CALL, operands, (uint32_t)count);
  call->flags = meant;
  return type ? named_handle(function, op_result(call), name) : operation_handle(function, call);
}

static bool are_given(scev_value *const *arguments, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!arguments || !arguments[i])
      return false;
  return true;
}

scev_value *scev_build_call(scev_block *block, unsigned flags, scev_value *const *arguments,
                            size_t count, unsigned width, const char *name) {
  if (!block || !are_given(arguments, count))
    return NULL;
  FUNCTION_GUARD(block->function, NULL);
  bool has_result = width || flags & SCEV_POINTER;
  return add_call(block, flags, arguments, count,
                  has_result ? result_type(block->function, flags, width) : NULL, name);
}

scev_value *scev_build_opaque(scev_block *block, unsigned width, const char *name) {
  if (!block)
    return NULL;
  FUNCTION_GUARD(block->function, NULL);
  return add_call(block, 0, NULL, 0, type_of_width(block->function, width), name);
}

static ValueAttributes *attributes_to_change(scev_value *handle, bool may_be_load) {
  Arena *arena = ir_to_change(handle->function)->arena;
  Value *value = value_in(handle->function, handle);
  if (value->def ? value->def->code != OP_CALL && !(may_be_load && value->def->code == OP_LOAD)
                 : value->owner->previous != NULL)
    context_refuse(handle->function->context,
                   "only a parameter of the entry%s or a call takes this promise",
                   may_be_load ? ", a load" : "");
  ValueAttributes *attributes = arena_new(arena, ValueAttributes);
  if (value->attributes)
    *attributes = *value->attributes;
  return (ValueAttributes *)(value->attributes = attributes);
}

bool scev_value_set_range(scev_value *value, int64_t low, int64_t high) {
  if (!value)
    return false;
  scev_function *function = value->function;
  FUNCTION_GUARD(function, false);
  Arena *arena = function->subject->arena;
  uint32_t width = value_in(function, value)->width;
  Interval range = {int_of(low), int_of(high)};
  if (low > high ||
      !interval_within(range, interval_of_type(arena, width, low < 0 ? SIGNED : UNSIGNED)))
    context_refuse(function->context, "%lld to %lld is no range of %u bits", (long long)low,
                   (long long)high, width);
  ValueAttributes *attributes = attributes_to_change(value, true);
  attributes->first = int_wrap(arena, range.low, width, UNSIGNED);
  attributes->last = int_wrap(arena, range.high, width, UNSIGNED);
  attributes->has_range = attributes->is_defined = true;
  return true;
}

bool scev_value_set_noalias(scev_value *pointer) {
  if (!pointer)
    return false;
  FUNCTION_GUARD(pointer->function, false);
  value_of_kind(pointer->function, pointer, TYPE_POINTER);
  attributes_to_change(pointer, false)->is_noalias = true;
  return true;
}
