#include "ir/mlir/shapes.h"

#include "ir/mlir/syntax.h"

// How many operations that keep a shape are looked through, which keeps the time linear.
enum { MAX_SHAPE_STEPS = 64 };

// A slice has offsets, sizes and strides, and only the sizes in the second brackets are wanted.
static Values slice_sizes(const Op *op) {
  const char *offsets_end = mlir_find_in_text(op, NULL, "]");
  const char *sizes_end = offsets_end ? mlir_find_in_text(op, offsets_end + 1, "]") : NULL;
  if (sizes_end)
    return operands_between(op, mlir_count_holes(op, HOLE_OPERAND, offsets_end),
                            mlir_count_holes(op, HOLE_OPERAND, sizes_end));
  int64_t offsets = mlir_attribute_number(op, "operandSegmentSizes", 1);
  int64_t sizes = mlir_attribute_number(op, "operandSegmentSizes", 2);
  if (offsets < 0 || sizes < 0 || sizes >= op->operand_count - offsets)
    return (Values){0};
  return operands_between(op, (uint32_t)(1 + offsets), (uint32_t)(1 + offsets + sizes));
}

// The operands that give the `count` dynamic sizes of the result of `op`, in order; or none.
static Values dynamic_sizes(const Op *op, uint32_t count) {
  Str name = mlir_op_name(op);
  Values sizes = {0};
  if (op->code == OP_MEMREF_ALLOC || op->code == OP_MEMREF_ALLOCA)
    sizes = operands_between(op, 0, count);
  else if (mlir_is_among(name, "tensor.empty tensor.generate"))
    sizes = operands_from(op, 0);
  else if (mlir_is_among(name, "tensor.splat memref.view"))
    sizes = operands_from(op, str_is(name, "tensor.splat") ? 1 : 2);
  else if (mlir_is_among(name, "memref.subview memref.reinterpret_cast tensor.extract_slice"))
    sizes = slice_sizes(op);
  return sizes.count == count ? sizes : (Values){0};
}

// The operand that `value` is an updated copy of, and so has the type of; or NULL.
static Value *destination_of(const Value *value) {
  const Op *op = value->def;
  Str name = mlir_op_name(op);
  if (mlir_is_among(name, "tensor.insert tensor.insert_slice"))
    return op->operand_count > 1 ? op->operands[1] : NULL;
  if (mlir_is_among(name, "linalg.pack linalg.unpack") && op->operand_count > 1)
    return op->operands[mlir_own_syntax(op)->is_verbatim ? op->operand_count - 1 : 1];
  bool ends_in_outs = mlir_own_syntax(op)->is_verbatim
                          ? mlir_find_in_text(op, NULL, " outs") != NULL
                          : op->region_count == 1;
  if (!str_starts_with(name, "linalg.") || !ends_in_outs || op->operand_count < op->result_count)
    return NULL;
  return op->operands[op->operand_count - op->result_count + value->index];
}

// Whether `type` is of the same kind as `like`, and may have dimension `index`.
static bool may_have_dimension(const Type *type, const Type *like, int64_t index) {
  return type->shape && type->shape->kind == like->shape->kind && type->shape->has_rank &&
         index < type->shape->sizes.count;
}

// Moves on to an operand of the same sizes, if there is one.
static bool step_back(DimSize *size, int64_t index) {
  const Op *op = size->source->def;
  bool is_cast = op->operand_count && mlir_is_among(mlir_op_name(op), "memref.cast tensor.cast");
  Value *source = is_cast ? op->operands[0] : destination_of(size->source);
  if (!source)
    return false;
  const Type *type = is_cast || source->type->text.length ? source->type : size->source_type;
  if (!may_have_dimension(type, size->source_type, index))
    return false;
  size->source = source;
  size->source_type = type;
  return true;
}

DimSize mlir_dim_size(const Op *dim) {
  DimSize size = {DYNAMIC, NULL, dim->operands[0], dim->operands[0]->type};
  int64_t index;
  if (!value_as_int64(dim->operands[1], &index) || index < 0)
    return size;
  for (int step = 0; step < MAX_SHAPE_STEPS; step++) {
    MixedVec sizes = size.source_type->shape->sizes;
    if (index < sizes.count) {
      size.literal = sizes.at[index];
      Values operands =
          size.source->def ? dynamic_sizes(size.source->def, count_dynamic(sizes)) : (Values){0};
      sizes.count = (uint32_t)index;
      if (size.literal == DYNAMIC && operands.count)
        size.value = operands.at[count_dynamic(sizes)];
    }
    if (size.literal != DYNAMIC || size.value || !size.source->def || !step_back(&size, index))
      break;
  }
  return size;
}
