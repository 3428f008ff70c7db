#include "ir/mlir/nests.h"

#include "ir/edit.h"
#include "ir/mlir/syntax.h"

// Each dimension takes a frame of the stack. A deeper nest is an unknown region.
enum { MAX_SHARED_RANK = 64 };

static bool is_of_openmp(const Op *op) {
  return str_is(mlir_op_name(op), "omp.loop_nest");
}

// The custom form of an acc.loop has its clauses first.
SharedNest mlir_shared_nest(const Op *op) {
  if (op->code != OP_OTHER || op->region_count != 1 || !op_body(op, 0) ||
      !(is_of_openmp(op) || str_is(mlir_op_name(op), "acc.loop")))
    return (SharedNest){0};
  uint32_t rank = op_body(op, 0)->parameters.count;
  if (rank > MAX_SHARED_RANK || op->operand_count < 3 * rank)
    return (SharedNest){0};
  uint32_t first = mlir_own_syntax(op)->is_verbatim ? op->operand_count - 3 * rank : 0;
  for (uint32_t i = 0; i < 3 * rank; i++) {
    const Type *type = op->operands[first + i]->type;
    if (!type_is_integer_or_index(type) || type != op->operands[first + i % rank]->type)
      return (SharedNest){0};
  }
  // The custom form leaves the type of a variable to its uses.
  for (uint32_t i = 0; i < rank; i++) {
    const Type *type = op_body(op, 0)->parameters.at[i]->type;
    if (type->text.length && type != op->operands[first + i]->type)
      return (SharedNest){0};
  }
  return (SharedNest){rank, first};
}

bool mlir_includes_upper_bound(const Op *nest, uint32_t dimension) {
  if (is_of_openmp(nest)) {
    bool is_inclusive = mlir_find_in_text(nest, NULL, "inclusive");
    const AttributeVec *lists[] = {&nest->syntax->properties, &nest->syntax->attributes};
    for (size_t i = 0; i < countof(lists); i++)
      vec_each (attribute, lists[i])
        is_inclusive |= str_is(attribute->name, "loop_inclusive");
    return is_inclusive;
  }
  // As in `array<i1: true, false>`.
  Str list = mlir_attribute_text(nest, "inclusiveUpperbound");
  uint32_t separators = 0;
  for (size_t i = 0; i < list.length && list.at[i] != '>'; i++) {
    separators += list.at[i] == ':' || list.at[i] == ',';
    if (separators == dimension + 1 && (list.at[i] == 't' || list.at[i] == '1'))
      return true;
  }
  return false;
}
