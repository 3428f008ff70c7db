// The ranges that MLIR guarantees: a dimension's size is not negative, and a GPU thread's ids lie
// below the sizes of its launch. The analysis and the passes find them in `Value.attributes`.
#include "ir/edit.h"
#include "ir/mlir/reader.h"

enum { AXES = 3 };
typedef enum { GRID, BLOCK, LEVELS } Level;

// The sizes of a launch; -1 where one is not known.
typedef struct {
  int64_t sizes[LEVELS][AXES];
} Launch;

// Narrows the range of an index. One that is empty, or does not fit the type, is ignored.
static void narrow(Reader *r, Value *value, int64_t first, int64_t last) {
  if (!value->type->text.length)
    mlir_retype(value, ir_index_type(r->ir));
  ValueAttributes range = {.first = int_of(first), .last = int_of(last), .has_range = true};
  if (value->attributes) {
    range.first = int_max(range.first, value->attributes->first);
    range.last = int_min(range.last, value->attributes->last);
  }
  if (value->type->kind == TYPE_INDEX && !int_less(range.last, range.first) &&
      int_bit_length(range.last) < value->width)
    value->attributes = arena_copy(r->arena, &range, sizeof range);
}

static void narrow_by_size(Reader *r, Value *value, bool is_id, int64_t size) {
  if (size > 0)
    narrow(r, value, is_id ? 0 : size, size - is_id);
}

// The name without `gpu.`; empty for an operation of another dialect.
static Str gpu_name(const Op *op) {
  Str name = op->code == OP_OTHER ? op->syntax->name : (Str){0};
  size_t skip = strlen("gpu.");
  return str_starts_with(name, "gpu.") ? (Str){name.at + skip, name.length - skip} : (Str){0};
}

// 0 for x; AXES if it is not plain to see.
static uint32_t axis_of(const Op *op) {
  static const char *const spellings[AXES][2] = {
      {" x", "#gpu<dim x>"}, {" y", "#gpu<dim y>"}, {" z", "#gpu<dim z>"}};
  for (uint32_t axis = 0; axis < AXES; axis++) {
    if (str_starts_with(op->syntax->text, spellings[axis][0]))
      return axis;
    vec_each (property, &op->syntax->properties)
      if (str_is(property->name, "dimension") && str_is(property->value, spellings[axis][1]))
        return axis;
  }
  return AXES;
}

// A launch or a function within `root` has sizes of its own.
static void narrow_ids_within(Reader *r, const Op *root, const Launch *launch) {
  for (Op *op = op_walk_next(root, root); op;) {
    Str name = gpu_name(op);
    bool is_id = mlir_is_among(name, "block_id thread_id");
    if (op->result_count == 1 && (is_id || mlir_is_among(name, "grid_dim block_dim")) &&
        axis_of(op) < AXES) {
      Level level = mlir_is_among(name, "block_id grid_dim") ? GRID : BLOCK;
      narrow_by_size(r, op_result(op), is_id, launch->sizes[level][axis_of(op)]);
    }
    bool is_apart = op->code == OP_FUNC || mlir_is_among(name, "launch func");
    op = is_apart ? op_walk_past(op, root) : op_walk_next(op, root);
  }
}

static void note_function(Reader *r, const Op *function) {
  static const char *const names[LEVELS] = {"gpu.known_grid_size", "gpu.known_block_size"};
  size_t skip = function->code == OP_FUNC ? 0 : strlen("gpu.");
  Launch launch;
  for (Level level = GRID; level < LEVELS; level++)
    for (uint32_t axis = 0; axis < AXES; axis++)
      launch.sizes[level][axis] = mlir_attribute_number(function, names[level] + skip, axis);
  if (launch.sizes[GRID][0] > 0 || launch.sizes[BLOCK][0] > 0)
    narrow_ids_within(r, function, &launch);
}

// The operands are the sizes of the grid and then of a block. The custom form names the ids and
// sizes of the grid and then those of a block; the generic form has all the ids first.
static void note_launch(Reader *r, const Op *op) {
  const char *start = mlir_find_in_text(op, NULL, "blocks");
  int64_t first_size = start ? (int64_t)mlir_count_holes(op, HOLE_OPERAND, start)
                             : mlir_attribute_number(op, "operandSegmentSizes", 0);
  uint32_t first_id = start ? mlir_count_holes(op, HOLE_PARAMETER, start) : 0;
  const Block *body = op->region_count ? op_body(op, 0) : NULL;
  if (!body || body->parameters.count < first_id + 2 * LEVELS * AXES || first_size < 0 ||
      first_size > (int64_t)op->operand_count - (int64_t)LEVELS * AXES)
    return;
  Launch launch;
  for (uint32_t i = 0; i < LEVELS * AXES; i++) {
    uint32_t level = i / AXES, axis = i % AXES;
    Value **id = &body->parameters.at[first_id + (start ? i + level * AXES : i)];
    Value *size = id[start ? AXES : LEVELS * AXES];
    int64_t *known = &launch.sizes[level][axis];
    if (!value_as_int64(op->operands[first_size + i], known))
      *known = -1;
    narrow(r, *id, 0, UINT32_MAX - 1);
    narrow(r, size, 1, UINT32_MAX);
    narrow_by_size(r, *id, true, *known);
    narrow_by_size(r, size, false, *known);
  }
  narrow_ids_within(r, op, &launch);
}

// Without an `upper_bound`, MLIR takes each size to fit in 32 bits.
static void note_id_or_size(Reader *r, const Op *op, bool is_id) {
  int64_t bound = mlir_attribute_number(op, "upper_bound", 0);
  if (bound <= 0)
    bound = str_is(gpu_name(op), "global_id") ? INT64_MAX : UINT32_MAX;
  narrow(r, op_result(op), !is_id, bound - is_id);
}

void mlir_note_ranges(Reader *r, Op *op) {
  Str name = gpu_name(op);
  if (op->code == OP_FUNC || str_is(name, "func"))
    note_function(r, op);
  else if (str_is(name, "launch"))
    note_launch(r, op);
  else if (op->result_count != 1)
    return;
  else if (op->code == OP_MEMREF_DIM || op->code == OP_TENSOR_DIM)
    narrow(r, op_result(op), 0, INT64_MAX);
  else if (mlir_is_among(name, GPU_IDS " " GPU_SIZES))
    note_id_or_size(r, op, mlir_is_among(name, GPU_IDS));
}
