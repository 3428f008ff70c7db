// Sizes that are known: those of memrefs and tensors, and those of a GPU launch.
#include "ir/mlir/shapes.h"
#include "canon/pattern.h"

// Only a verbatim operation knows the type of its result, until a use shows it.
static Value *with_type(Value *value, const Type *type) {
  if (!value->type->text.length) {
    value->type = type;
    value->width = type->kind == TYPE_INDEX ? type->width : 0;
  }
  return value;
}

static bool fold_dim(Builder *b, Op *op) {
  DimSize size = mlir_dim_size(op);
  const Type *index = op_result(op)->type;
  if (size.literal != DYNAMIC)
    return op_replace_with(b, op, build_index(b, size.literal));
  if (size.value)
    return with_type(size.value, index)->type == index && op_replace_with(b, op, size.value);
  if (size.source == op->operands[0])
    return false;
  op_set_operand(b, op, 0, with_type(size.source, size.source_type));
  return true;
}

static bool replace_if_fixed(Builder *b, Value *value) {
  const ValueAttributes *range = value->attributes;
  if (!range || !value->use_count || !int_equal(range->first, range->last))
    return false;
  if (!value->def)
    builder_at_start(b, value->owner);
  value_replace(b, value, build_constant(b, value->type, range->first));
  return true;
}

// An id along an axis of size 1 is 0, and a size that the launch fixes is that constant.
static bool fold_fixed_ids(Builder *b, Op *op) {
  bool changed = op->result_count && replace_if_fixed(b, op_result(op));
  if (op->region_count && op_body(op, 0))
    vec_each (parameter, &op_body(op, 0)->parameters)
      changed |= replace_if_fixed(b, *parameter);
  return changed;
}

const Pattern shape_patterns[] = {
    PATTERN(fold_dim, OP_MEMREF_DIM, OP_TENSOR_DIM),
    PATTERN(fold_fixed_ids, OP_OTHER),
    {0},
};
