// The lists of operands, successors and region parameters that many forms share.
#include "ir/mlir/reader.h"
#include "ir/verify.h"

Str mlir_read_value_name(Reader *r) {
  size_t end = mlir_after_name(r, r->at);
  if (mlir_peek(r) != '%' || end == r->at + 1)
    mlir_expected(r, "a value such as '%x'");
  return mlir_take(r, end);
}

Str mlir_read_value_spelling(Reader *r) {
  Str name = mlir_read_value_name(r);
  if (r->at == r->end && mlir_peek(r) == '#' && mlir_is_digit(mlir_char(r, r->at + 1)))
    name.length += mlir_take(r, mlir_after_name(r, r->at)).length;
  return name;
}

uint32_t mlir_operand_count(const Reader *r) {
  return r->uses.count - r->state->first_use;
}

void mlir_add_operand(Reader *r, Str spelling, const Type *type) {
  Use use = {mlir_lookup(r, spelling), mlir_position(r, spelling)};
  vec_push(r->arena, &r->uses, use);
  if (type)
    mlir_settle(r, use, type);
}

void mlir_read_operand(Reader *r, const Type *type) {
  mlir_add_operand(r, mlir_read_value_spelling(r), type);
}

void mlir_read_operands(Reader *r, const Type *type) {
  if (mlir_peek(r) != '%')
    return;
  do
    mlir_read_operand(r, type);
  while (mlir_accept(r, ","));
}

uint32_t mlir_read_operand_list(Reader *r, const char brackets[2], const Type *type) {
  uint32_t first = r->uses.count;
  mlir_each_item (r, brackets)
    mlir_read_operand(r, type);
  return r->uses.count - first;
}

void mlir_type_operand(Reader *r, uint32_t index, const Type *type) {
  Use use = r->uses.at[r->state->first_use + index];
  if (use.value->type != type)
    mlir_settle(r, use, type);
}

void mlir_type_operands(Reader *r, uint32_t first, const Type *type) {
  for (uint32_t i = first; i < mlir_operand_count(r); i++)
    mlir_type_operand(r, i, type);
}

void mlir_match_operands(Reader *r, uint32_t first, const Type *const *types, uint32_t count) {
  if (mlir_operand_count(r) - first != count)
    mlir_refuse(r, r->state->op->position, "%u operands are given %u types",
                mlir_operand_count(r) - first, count);
  for (uint32_t i = 0; i < count; i++)
    mlir_type_operand(r, first + i, types[i]);
}

void mlir_read_typed_operands(Reader *r) {
  uint32_t first = mlir_operand_count(r);
  mlir_read_operands(r, NULL);
  if (mlir_operand_count(r) == first)
    return;
  mlir_expect(r, ":");
  for (uint32_t i = first; i < mlir_operand_count(r); i++) {
    if (i > first)
      mlir_expect(r, ",");
    mlir_type_operand(r, i, mlir_read_type(r));
  }
}

void mlir_add_results(Reader *r, Op *op, TypeVec types) {
  vec_each (type, &types)
    op_add_result(r->ir, op, *type);
}

void mlir_read_operation_type(Reader *r, Op *op) {
  mlir_expect(r, ":");
  Signature signature = mlir_read_signature(r);
  mlir_match_operands(r, 0, signature.inputs.at, signature.inputs.count);
  // The value of a generic constant has given it its result already.
  if (!op->result_count)
    mlir_add_results(r, op, signature.results);
  else if (signature.results.count != 1 ||
           !types_agree(signature.results.at[0], op_result(op)->type))
    mlir_refuse(r, op->position, "the value and the result of a constant differ in type");
}

MixedVec mlir_read_mixed(Reader *r) {
  MixedVec items = {0};
  mlir_each_item (r, "()") {
    size_t position = r->at;
    bool is_operand = mlir_peek(r) == '%';
    if (is_operand)
      mlir_read_operand(r, ir_index_type(r->ir));
    vec_push(r->arena, &items, is_operand ? DYNAMIC : mlir_read_int64(r));
    if (!is_operand && vec_last(&items) == DYNAMIC)
      mlir_refuse(r, position, "the least 64-bit integer cannot be used here");
  }
  return items;
}

void mlir_read_edge(Reader *r, Op *op) {
  Edge *edge = op_add_edge(r->ir, op, mlir_read_block_name(r));
  if (!mlir_accept(r, "("))
    return;
  uint32_t first = r->uses.count;
  mlir_read_typed_operands(r);
  mlir_expect(r, ")");
  for (uint32_t i = first; i < r->uses.count; i++)
    edge_add_argument(r->ir, op, edge, r->uses.at[i].value);
  r->uses.count = first;
}

TypeVec mlir_read_arrow_types(Reader *r) {
  return mlir_accept(r, "->") ? mlir_read_result_types(r) : (TypeVec){0};
}

void mlir_read_parameter(Reader *r, ParameterVec *parameters, const Type *type) {
  Parameter parameter = {.type = type};
  parameter.name = mlir_read_value_name(r);
  parameter.location = mlir_read_location(r);
  vec_push(r->arena, parameters, parameter);
}

ParameterVec mlir_read_indices(Reader *r) {
  ParameterVec parameters = {0};
  mlir_each_item (r, "()")
    mlir_read_parameter(r, &parameters, ir_index_type(r->ir));
  return parameters;
}

uint32_t mlir_read_assignments(Reader *r, ParameterVec *parameters) {
  uint32_t first = parameters->count;
  mlir_each_item (r, "()") {
    mlir_read_parameter(r, parameters, NULL);
    mlir_expect(r, "=");
    mlir_read_operand(r, NULL);
  }
  return parameters->count - first;
}

void mlir_type_assignments(Reader *r, ParameterVec *parameters, uint32_t count, TypeVec types) {
  if (types.count < count)
    mlir_refuse(r, r->state->op->position, "%u loop-carried values are given %u types", count,
                types.count);
  for (uint32_t i = 1; i <= count; i++) {
    const Type *type = types.at[types.count - i];
    parameters->at[parameters->count - i].type = type;
    mlir_type_operand(r, mlir_operand_count(r) - i, type);
  }
}
