// The public interface for building a function in memory. Each step is checked as it is taken.
#include "api/build.h"

static Str kept_name(Arena *arena, const char *name) {
  return name ? str_copy(arena, str_from(name)) : (Str){0};
}

scev_function *scev_function_new(scev_context *context, const char *name) {
  if (!context)
    return NULL;
  API_GUARD(context, NULL);
  Arena *arena = &context->arena;
  Subject *subject = arena_new(arena, Subject);
  subject->arena = arena;
  subject->function = arena_new(arena, Function);
  *subject->function = (Function){
      .ir = ir_new(arena), .name = kept_name(arena, name), .body = arena_new(arena, Region)};
  return function_handle(context, subject);
}

Ir *ir_to_change(const scev_function *function) {
  if (function->state != FUNCTION_OPEN || function->subject->loader)
    context_refuse(function->context,
                   "a function cannot change once it is queried, or if it was read");
  return function->subject->function->ir;
}

// A recurrence is named after its loop's header, so no two blocks may share a name.
static Str block_name(scev_function *function, const char *wanted) {
  Text name = {.arena = function->subject->arena};
  text_put(&name, wanted && *wanted ? wanted : "block");
  while (strmap_get(&function->block_names, text_str(&name)))
    text_number(&name, function->block_names.count);
  *strmap_slot(name.arena, &function->block_names, text_str(&name)) = function;
  return text_str(&name);
}

scev_block *scev_block_new(scev_function *function, const char *name) {
  if (!function)
    return NULL;
  FUNCTION_GUARD(function, NULL);
  Block *block = block_new(ir_to_change(function));
  block->name = block_name(function, name);
  block_insert(block, function->subject->function->body, NULL);
  return block_handle(function, block);
}

const Type *type_of_width(const scev_function *function, unsigned width) {
  if (!width || width > MAX_INTEGER_WIDTH)
    context_refuse(function->context, "a width must be from 1 to %d bits, not %u",
                   MAX_INTEGER_WIDTH, width);
  return ir_integer_type(function->subject->function->ir, width);
}

const Type *pointer_of_width(scev_function *function, unsigned width) {
  Arena *arena = function->subject->arena;
  Type type = {
      .kind = TYPE_POINTER, .width = type_of_width(function, width)->width, .text = STR("ptr")};
  void **slot = map_slot(arena, &function->pointer_types, width);
  return *slot = *slot ? *slot : arena_copy(arena, &type, sizeof type);
}

Value *value_of_kind(const scev_function *function, const scev_value *value, TypeKind kind) {
  Value *inside = value_in(function, value);
  if (inside->type->kind != kind)
    context_refuse(function->context, kind == TYPE_POINTER ? "an integer is used as a pointer"
                                                           : "a pointer is used as an integer");
  return inside;
}

scev_value *named_handle(scev_function *function, Value *value, const char *name) {
  value->name = kept_name(function->subject->arena, name);
  return value_handle(function, value);
}

static scev_value *add_parameter(scev_block *block, TypeKind kind, unsigned width,
                                 const char *name) {
  if (!block)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  Ir *ir = ir_to_change(function);
  if (block->is_target)
    context_refuse(function->context, "'%s' must get its parameters before an edge leads to it",
                   block->block->name.at);
  const Type *type =
      kind == TYPE_POINTER ? pointer_of_width(function, width) : type_of_width(function, width);
  return named_handle(function, block_add_parameter(ir, block->block, type), name);
}

scev_value *scev_block_parameter(scev_block *block, unsigned width, const char *name) {
  return add_parameter(block, TYPE_INTEGER, width, name);
}

scev_value *scev_block_pointer_parameter(scev_block *block, unsigned width, const char *name) {
  return add_parameter(block, TYPE_POINTER, width, name);
}

bool scev_block_set_position(scev_block *block, const char *file, unsigned line, unsigned column) {
  if (!block || !file)
    return false;
  FUNCTION_GUARD(block->function, false);
  Arena *arena = ir_to_change(block->function)->arena;
  block->position = (scev_position){kept_name(arena, file).at, line, column};
  return true;
}

Builder builder_for(const scev_block *block) {
  Builder builder = {.ir = ir_to_change(block->function)};
  const Op *last = block->block->last;
  if (last && op_traits(last) & TRAIT_TERMINATOR)
    context_refuse(block->function->context, "the block '%s' has already ended",
                   block->block->name.at);
  builder_at_end(&builder, block->block);
  return builder;
}

scev_value *scev_build_constant(scev_block *block, unsigned width, int64_t value) {
  if (!block)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  const Type *type = type_of_width(function, width);
  return value_handle(function, ir_constant(function->subject->function->ir, type, int_of(value)));
}

scev_value *scev_build_binary(scev_block *block, scev_opcode opcode, unsigned flags,
                              scev_value *left, scev_value *right) {
  static const struct {
    OpCode code;
    bool may_overflow;
  } operations[] = {[SCEV_OP_ADD] = {OP_ADD, true},    [SCEV_OP_SUB] = {OP_SUB, true},
                    [SCEV_OP_MUL] = {OP_MUL, true},    [SCEV_OP_SHL] = {OP_SHL, true},
                    [SCEV_OP_UDIV] = {OP_UDIV, false}, [SCEV_OP_SDIV] = {OP_SDIV, false},
                    [SCEV_OP_UREM] = {OP_UREM, false}, [SCEV_OP_SREM] = {OP_SREM, false},
                    [SCEV_OP_AND] = {OP_AND, false},   [SCEV_OP_OR] = {OP_OR, false},
                    [SCEV_OP_XOR] = {OP_XOR, false},   [SCEV_OP_LSHR] = {OP_LSHR, false},
                    [SCEV_OP_ASHR] = {OP_ASHR, false}, [SCEV_OP_UMIN] = {OP_UMIN, false},
                    [SCEV_OP_UMAX] = {OP_UMAX, false}, [SCEV_OP_SMIN] = {OP_SMIN, false},
                    [SCEV_OP_SMAX] = {OP_SMAX, false}};
  if (!block || !left || !right)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  if ((size_t)opcode >= countof(operations))
    context_refuse(function->context, "there is no operation %d", (int)opcode);
  if (flags & ~(operations[opcode].may_overflow ? (unsigned)(SCEV_NSW | SCEV_NUW) : 0))
    context_refuse(function->context, "only add, sub, mul and shl take flags: nsw and nuw");
  Value *pair[2];
  values_in_pair(function, left, right, pair);
  value_of_kind(function, left, TYPE_INTEGER);
  value_of_kind(function, right, TYPE_INTEGER);
  Builder builder = builder_for(block);
  uint32_t promises = (flags & SCEV_NSW ? FLAG_NSW : 0) | (flags & SCEV_NUW ? FLAG_NUW : 0);
  return value_handle(function,
                      build_binary(&builder, operations[opcode].code, pair[0], pair[1], promises));
}

scev_value *scev_build_compare(scev_block *block, scev_predicate predicate, scev_value *left,
                               scev_value *right) {
  if (!block || !left || !right)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  Value *pair[2];
  values_in_pair(function, left, right, pair);
  value_of_kind(function, right, pair[0]->type->kind);
  Builder builder = builder_for(block);
  return value_handle(function, build_compare(&builder, predicate_from_public(function, predicate),
                                              pair[0], pair[1]));
}

static Value *condition_in(const scev_function *function, const scev_value *condition) {
  Value *value = value_of_kind(function, condition, TYPE_INTEGER);
  if (value->width != 1)
    context_refuse(function->context, "a condition has 1 bit, not %u", value->width);
  return value;
}

scev_value *scev_build_select(scev_block *block, scev_value *condition, scev_value *then,
                              scev_value *otherwise) {
  if (!block || !condition || !then || !otherwise)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  Value *arms[2];
  values_in_pair(function, then, otherwise, arms);
  value_of_kind(function, otherwise, arms[0]->type->kind);
  Builder builder = builder_for(block);
  return value_handle(function,
                      build_select(&builder, condition_in(function, condition), arms[0], arms[1]));
}

scev_value *scev_build_cast(scev_block *block, scev_value *value, unsigned width,
                            scev_signedness signedness) {
  if (!block || !value)
    return NULL;
  scev_function *function = block->function;
  FUNCTION_GUARD(function, NULL);
  Builder builder = builder_for(block);
  const Type *type = type_of_width(function, width);
  Value *bits = value_in(function, value);
  if (bits->type->kind == TYPE_POINTER)
    bits = build_cast(&builder, OP_COPY, bits, type_of_width(function, bits->width));
  return value_handle(
      function, build_resize(&builder, bits, type, signedness == SCEV_SIGNED ? SIGNED : UNSIGNED));
}

bool scev_build_assume(scev_block *block, scev_value *condition) {
  if (!block || !condition)
    return false;
  FUNCTION_GUARD(block->function, false);
  Builder builder = builder_for(block);
  return build_op(&builder, OP_ASSUME, (Value *[]){condition_in(block->function, condition)}, 1);
}

// A missing argument is an earlier call's failure, whose error is kept.
static bool has_arguments(const scev_block *target, scev_value *const *arguments) {
  for (uint32_t i = 0; target && arguments && i < target->block->parameters.count; i++)
    if (!arguments[i])
      return false;
  return target;
}

static Value **edge_arguments(const scev_function *function, scev_block *target,
                              scev_value *const *arguments) {
  const Block *to = target->block;
  if (target->function != function || !to->previous)
    context_refuse(function->context, "no edge may lead to the entry, or to another function");
  if (to->parameters.count && !arguments)
    context_refuse(function->context, "'%s' needs %u arguments", to->name.at, to->parameters.count);
  Value **values = arena_array(function->subject->arena, Value *, to->parameters.count);
  for (uint32_t i = 0; i < to->parameters.count; i++) {
    values[i] = value_of_kind(function, arguments[i], to->parameters.at[i]->type->kind);
    if (values[i]->width != to->parameters.at[i]->width)
      context_refuse(function->context, "argument %u of '%s' has %u bits, not %u", i + 1,
                     to->name.at, values[i]->width, to->parameters.at[i]->width);
  }
  target->is_target = true;
  return values;
}

bool scev_build_jump(scev_block *block, scev_block *target, scev_value *const *arguments) {
  if (!block || !has_arguments(target, arguments))
    return false;
  FUNCTION_GUARD(block->function, false);
  Builder builder = builder_for(block);
  return build_jump(&builder, target->block, edge_arguments(block->function, target, arguments));
}

bool scev_build_branch(scev_block *block, scev_value *condition, scev_block *then,
                       scev_value *const *then_arguments, scev_block *otherwise,
                       scev_value *const *otherwise_arguments) {
  if (!block || !condition || !has_arguments(then, then_arguments) ||
      !has_arguments(otherwise, otherwise_arguments))
    return false;
  const scev_function *function = block->function;
  FUNCTION_GUARD(function, false);
  Builder builder = builder_for(block);
  Value *test = condition_in(function, condition);
  Value **if_true = edge_arguments(function, then, then_arguments);
  Value **if_false = edge_arguments(function, otherwise, otherwise_arguments);
  return build_branch(&builder, test, then->block, if_true, otherwise->block, if_false);
}

static IntVec case_values(const scev_function *function, uint32_t width, const scev_case *cases,
                          size_t count) {
  Arena *arena = function->subject->arena, *scratch = &function->context->scratch;
  IntVec values = {0};
  StrMap seen = {0};
  for (size_t i = 0; i < count; i++) {
    Int bits = int_wrap(arena, int_of(cases[i].value), width, UNSIGNED);
    Text key = {.arena = scratch};
    int_print(&key, bits);
    void **slot = strmap_slot(scratch, &seen, text_str(&key));
    if (*slot)
      context_refuse(function->context, "the switch has two cases for %s", key.at);
    *slot = &seen;
    vec_push(arena, &values, bits);
  }
  return values;
}

static bool add_switch(scev_block *block, scev_value *selector, const scev_case *cases,
                       size_t count, scev_case otherwise) {
  const scev_function *function = block->function;
  FUNCTION_GUARD(function, false);
  Builder builder = builder_for(block);
  Value *chooser = value_of_kind(function, selector, TYPE_INTEGER);
  IntVec values = case_values(function, chooser->width, cases, count);
  Value ***arguments = arena_array(&function->context->scratch, Value **, count);
  for (size_t i = 0; i < count; i++)
    arguments[i] = edge_arguments(function, cases[i].target, cases[i].arguments);
  Value **by_default = edge_arguments(function, otherwise.target, otherwise.arguments);
  Op *op = build_op(&builder, OP_SWITCH, &chooser, 1);
  op->data.cases = values;
  build_edge(&builder, op, otherwise.target->block, by_default);
  for (size_t i = 0; i < count; i++)
    build_edge(&builder, op, cases[i].target->block, arguments[i]);
  return true;
}

bool scev_build_switch(scev_block *block, scev_value *selector, const scev_case *cases,
                       size_t count, scev_block *otherwise,
                       scev_value *const *otherwise_arguments) {
  bool is_given =
      block && selector && (cases || !count) && has_arguments(otherwise, otherwise_arguments);
  for (size_t i = 0; is_given && i < count; i++)
    is_given = has_arguments(cases[i].target, cases[i].arguments);
  return is_given &&
         add_switch(block, selector, cases, count, (scev_case){0, otherwise, otherwise_arguments});
}

bool scev_build_return(scev_block *block) {
  if (!block)
    return false;
  FUNCTION_GUARD(block->function, false);
  Builder builder = builder_for(block);
  return build_op(&builder, OP_RETURN, NULL, 0);
}
