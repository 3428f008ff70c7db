// The custom forms of affine and memref.
#include "affine/syntax.h"
#include "ir/mlir/reader.h"
#include "ir/mlir/writer.h"

// ---- Maps with their operands ----

// `(%d0, %d1)[%s0]`
static void read_inputs(Reader *r, const AffineMap *map) {
  size_t position = r->at;
  const Type *index = ir_index_type(r->ir);
  uint32_t dimensions = mlir_read_operand_list(r, "()", index);
  uint32_t symbols = mlir_peek(r) == '[' ? mlir_read_operand_list(r, "[]", index) : 0;
  if (dimensions != map->dimensions || symbols != map->symbols)
    mlir_refuse(r, position, "expected operands for %u dimensions and %u symbols, found %u and %u",
                map->dimensions, map->symbols, dimensions, symbols);
}

static void write_inputs(Writer *w, Values inputs, uint32_t dimensions) {
  mlir_emit(w, inputs.count > dimensions ? "($V)[$V]" : "($V)",
            values_between(inputs, 0, dimensions),
            values_between(inputs, dimensions, inputs.count));
}

static AffineMap read_applied_map(Reader *r) {
  AffineMap map = mlir_read_map(r);
  read_inputs(r, &map);
  return map;
}

static void write_applied_map(Writer *w, const AffineMap *map, Values inputs) {
  affine_write_map(w->out, w->ir->pool, map);
  write_inputs(w, inputs, map->dimensions);
}

// Takes the text up to `end`, which `list` was read from.
static AffineMap take_inline(Reader *r, const InlineMap *list, size_t end) {
  mlir_take(r, end);
  vec_each (name, &list->names)
    mlir_add_operand(r, *name, ir_index_type(r->ir));
  return list->map;
}

typedef struct {
  Writer *writer;
  Value *const *inputs;
} Inputs;

static void write_input(void *context, Text *out, uint32_t input) {
  (void)out;
  const Inputs *inputs = context;
  mlir_emit(inputs->writer, "$v", inputs->inputs[input]);
}

static void write_inline(Writer *w, const AffineMap *map, uint32_t first, uint32_t count,
                         Value *const *inputs) {
  affine_write_inline(w->out, w->ir->pool, map, first, count, write_input, &(Inputs){w, inputs});
}

bool mlir_has_inline_map(const Op *op) {
  return op->code == OP_AFFINE_LOAD || op->code == OP_AFFINE_STORE ||
         op->code == OP_AFFINE_PARALLEL ||
         (op->code == OP_OTHER && str_starts_with(mlir_op_name(op), "affine."));
}

// In place, one value cannot be both a dimension and a symbol.
static bool has_distinct_kinds(const AffineMap *map, Value *const *inputs) {
  enum { MOST_PAIRS = 1 << 12 };
  if ((uint64_t)map->dimensions * map->symbols > MOST_PAIRS)
    return false;
  for (uint32_t i = 0; i < map->dimensions; i++)
    for (uint32_t j = map->dimensions; j < affine_map_inputs(map); j++)
      if (inputs[i] == inputs[j])
        return false;
  return true;
}

bool mlir_can_inline_maps(const Op *op) {
  if (!mlir_has_inline_map(op))
    return true;
  const AffineData *data = op->data.affine;
  uint32_t upper = op->operand_count - affine_map_inputs(&data->upper);
  return has_distinct_kinds(&data->map, op->operands + upper - affine_map_inputs(&data->map)) &&
         has_distinct_kinds(&data->upper, op->operands + upper);
}

// ---- Operations ----

// affine.apply #map(%d0)[%s0]
static void read_apply(Reader *r, Op *op) {
  op->data.affine->map = read_applied_map(r);
  mlir_read_attributes(r);
  op_add_result(r->ir, op, ir_index_type(r->ir));
}

static void write_apply(Writer *w, const Op *op) {
  text_char(w->out, ' ');
  write_applied_map(w, &op->data.affine->map, operands_from(op, 0));
  mlir_emit(w, "$A", op);
}

const CustomForm mlir_apply_form = {read_apply, write_apply, NULL};

// affine.for %i = max #map(%d0) to %n step 2 iter_args(%x = %y) -> (f32) {...}
static AffineMap read_bound(Reader *r, const char *keyword) {
  size_t position = r->at;
  bool has_keyword = mlir_accept(r, keyword);
  AffineMap map = {0};
  if (mlir_peek(r) == '%') {
    mlir_read_operand(r, ir_index_type(r->ir));
    map.symbols = 1;
    affine_map_add(r->ir->pool, &map, form_input(r->ir->pool, 0));
  } else if (mlir_peek(r) == '-' || mlir_is_digit(mlir_peek(r))) {
    affine_map_add(r->ir->pool, &map, form_constant(r->ir->pool, mlir_read_int64(r)));
  } else {
    map = read_applied_map(r);
  }
  if (map.results.count > 1 && !has_keyword)
    mlir_refuse(r, position, "a bound with several results needs '%s' before it", keyword);
  return map;
}

static void write_bound(Writer *w, const AffineMap *map, Values inputs, const char *keyword) {
  Form only = map->results.count == 1 ? affine_map_form(w->ir->pool, map, 0) : NULL;
  if (only && only->kind == FORM_CONSTANT && !inputs.count) {
    mlir_emit(w, "$d", only->number);
  } else if (only && only->kind == FORM_INPUT && inputs.count == 1 && map->symbols) {
    mlir_emit(w, "$v", inputs.at[0]);
  } else {
    mlir_emit(w, only ? "" : "$z ", keyword);
    write_applied_map(w, map, inputs);
  }
}

static void read_for(Reader *r, Op *op) {
  AffineData *data = op->data.affine;
  ParameterVec parameters = {0};
  mlir_read_parameter(r, &parameters, ir_index_type(r->ir));
  mlir_expect(r, "=");
  data->map = read_bound(r, "max");
  mlir_expect(r, "to");
  data->upper = read_bound(r, "min");
  data->step = mlir_accept(r, "step") ? mlir_read_int64(r) : 1;
  mlir_read_carried_values(r, op, "iter_args", &parameters);
  mlir_read_body(r, op, &parameters, OP_AFFINE_YIELD);
  mlir_read_attributes(r);
}

static void write_for(Writer *w, const Op *op) {
  const AffineData *data = op->data.affine;
  uint32_t middle = affine_map_inputs(&data->map), end = middle + affine_map_inputs(&data->upper);
  mlir_emit(w, " $v = ", parameters_from(op, 0).at[0]);
  write_bound(w, &data->map, operands_between(op, 0, middle), "max");
  text_put(w->out, " to ");
  write_bound(w, &data->upper, operands_between(op, middle, end), "min");
  if (data->step != 1)
    mlir_emit(w, " step $d", data->step);
  mlir_write_loop_end(w, op, "iter_args");
}

const CustomForm mlir_affine_for_form = {read_for, write_for, NULL};

// affine.if #set(%d0)[%s0] -> (f32) {...} else {...}
static void read_if(Reader *r, Op *op) {
  op->data.affine->map = mlir_read_set(r);
  read_inputs(r, &op->data.affine->map);
  mlir_read_arms(r, op, OP_AFFINE_YIELD);
}

static void write_if(Writer *w, const Op *op) {
  text_char(w->out, ' ');
  affine_write_set(w->out, w->ir->pool, &op->data.affine->map);
  write_inputs(w, operands_from(op, 0), op->data.affine->map.dimensions);
  mlir_write_arms(w, op);
}

const CustomForm mlir_affine_if_form = {read_if, write_if, NULL};

// affine.parallel (%i) = (max(0, %a)) to (%n) step (2) reduce ("addi") -> (i32) {...}
static const char *const reduction_kinds[] = {
    "addf",    "addi", "andi", "assign", "maximumf", "maxnumf", "maxs", "maxu", "minimumf",
    "minnumf", "mins", "minu", "mulf",   "muli",     "ori",     "xori", NULL};

static int64_t read_reduction_kind(Reader *r) {
  // Up to MLIR 17, "maximumf" and "minimumf" had shorter names.
  return mlir_accept(r, "\"maxf\"")   ? 4
         : mlir_accept(r, "\"minf\"") ? 8
                                      : mlir_read_choice(r, reduction_kinds, "a kind of reduction");
}

static AffineMap read_bounds(Reader *r, const char *keyword, MixedVec *groups) {
  size_t end = r->at;
  InlineMap list = affine_read_bounds(r->ir->pool, r->text, &end, keyword);
  *groups = (MixedVec){list.groups.at, list.groups.count, list.groups.capacity};
  return take_inline(r, &list, end);
}

static void write_bounds(Writer *w, const AffineMap *map, const MixedVec *groups,
                         Value *const *inputs, const char *keyword) {
  text_char(w->out, '(');
  for (uint32_t i = 0, first = 0; i < groups->count; first += (uint32_t)groups->at[i++]) {
    mlir_write_separator(w, i);
    mlir_emit(w, groups->at[i] > 1 ? "$z(" : "", keyword);
    write_inline(w, map, first, (uint32_t)groups->at[i], inputs);
    text_put(w->out, groups->at[i] > 1 ? ")" : "");
  }
  text_char(w->out, ')');
}

static void read_parallel(Reader *r, Op *op) {
  AffineParallel *parallel = op->data.affine->parallel;
  ParameterVec parameters = mlir_read_indices(r);
  mlir_expect(r, "=");
  op->data.affine->map = read_bounds(r, "max", &parallel->lower_groups);
  mlir_expect(r, "to");
  op->data.affine->upper = read_bounds(r, "min", &parallel->upper_groups);
  if (mlir_accept(r, "step"))
    parallel->steps = mlir_read_numbers(r, "()");
  else
    while (parallel->steps.count < parameters.count)
      vec_push(r->arena, &parallel->steps, 1);
  if (mlir_accept(r, "reduce"))
    mlir_each_item (r, "()")
      vec_push(r->arena, &parallel->reductions, read_reduction_kind(r));
  mlir_add_results(r, op, mlir_read_arrow_types(r));
  mlir_read_body(r, op, &parameters, OP_AFFINE_YIELD);
  mlir_read_attributes(r);
}

static void write_parallel(Writer *w, const Op *op) {
  const AffineData *data = op->data.affine;
  const AffineParallel *parallel = data->parallel;
  mlir_emit(w, " ($V) = ", parameters_from(op, 0));
  write_bounds(w, &data->map, &parallel->lower_groups, op->operands, "max");
  text_put(w->out, " to ");
  write_bounds(w, &data->upper, &parallel->upper_groups,
               op->operands + affine_map_inputs(&data->map), "min");
  bool has_steps = false;
  vec_each (step, &parallel->steps)
    has_steps |= *step != 1;
  if (has_steps)
    mlir_emit(w, " step ($N)", parallel->steps);
  for (uint32_t i = 0; i < op->result_count; i++)
    mlir_emit(w, i ? ", \"$z\"" : " reduce (\"$z\"", reduction_kinds[parallel->reductions.at[i]]);
  if (op->result_count)
    mlir_emit(w, ") -> ($T)", results_of(op));
  mlir_write_region(w, op->regions[0], REGION_BOUND | REGION_IMPLICIT);
  mlir_emit(w, "$A", op);
}

// Only "addf" and "addi" have kept their numbers since the generic form had no properties.
static void check_reduction_kinds(Reader *r, Op *op) {
  vec_each (kind, &op->data.affine->parallel->reductions)
    if (*kind > 1 && r->state->has_old_properties)
      mlir_refuse(r, op->position,
                  "versions of MLIR number the kinds of reduction differently; give this operation "
                  "in custom form");
}

const CustomForm mlir_affine_parallel_form = {read_parallel, write_parallel, check_reduction_kinds};

// affine.linearize_index disjoint [%i, %j] by (%n, 4) : index
static void read_basis(Reader *r, Op *op, const char *keyword) {
  mlir_expect(r, keyword);
  op->data.mixed = mlir_read_mixed(r);
  mlir_read_attributes(r);
  mlir_expect(r, ":");
  mlir_add_results(r, op, mlir_read_types(r));
}

static void write_basis(Writer *w, const Op *op, uint32_t first) {
  Value *const *operand = op->operands + first;
  mlir_write_mixed(w, op->data.mixed.at, op->data.mixed.count, &operand);
  mlir_emit(w, "$A : $T", op, results_of(op));
}

static void read_linearize(Reader *r, Op *op) {
  if (mlir_accept(r, "disjoint"))
    op->flags |= FLAG_DISJOINT;
  mlir_read_operand_list(r, "[]", ir_index_type(r->ir));
  read_basis(r, op, "by");
}

static void write_linearize(Writer *w, const Op *op) {
  uint32_t indices = op->operand_count - count_dynamic(op->data.mixed);
  mlir_emit(w, "$z [$V] by ", op->flags & FLAG_DISJOINT ? " disjoint" : "",
            operands_between(op, 0, indices));
  write_basis(w, op, indices);
}

const CustomForm mlir_linearize_form = {read_linearize, write_linearize, NULL};

// affine.delinearize_index %i into (%n, 4) : index, index
static void read_delinearize(Reader *r, Op *op) {
  mlir_read_operand(r, ir_index_type(r->ir));
  read_basis(r, op, "into");
}

static void write_delinearize(Writer *w, const Op *op) {
  mlir_emit(w, " $v into ", op->operands[0]);
  write_basis(w, op, 1);
}

// Up to MLIR 19, the generic form has all of the basis as operands.
static void complete_basis(Reader *r, Op *op) {
  if (r->state->has_old_properties && !(r->state->seen & HAS(BASIS)))
    for (uint32_t i = 1; i < op->operand_count; i++)
      vec_push(r->arena, &op->data.mixed, DYNAMIC);
}

const CustomForm mlir_delinearize_form = {read_delinearize, write_delinearize, complete_basis};

// affine.load %m[%i + 1] : memref<4xf32>, affine.store %x, %m[...], and the same of memref
static bool is_store(const Op *op) {
  return op->code == OP_AFFINE_STORE || op->code == OP_MEMREF_STORE;
}

static bool is_affine(const Op *op) {
  return op->code == OP_AFFINE_STORE || op->code == OP_AFFINE_LOAD;
}

static void read_access(Reader *r, Op *op) {
  if (is_store(op)) {
    mlir_read_operand(r, NULL);
    mlir_expect(r, ",");
  }
  mlir_read_operand(r, NULL);
  if (is_affine(op)) {
    size_t end = r->at;
    InlineMap list = affine_read_subscripts(r->ir->pool, r->text, &end);
    op->data.affine->map = take_inline(r, &list, end);
  } else {
    mlir_read_operand_list(r, "[]", ir_index_type(r->ir));
  }
  mlir_read_accessed_type(r, op, is_store(op));
}

void mlir_read_accessed_type(Reader *r, Op *op, bool is_store) {
  mlir_read_attributes(r);
  mlir_expect(r, ":");
  size_t position = r->at;
  const Type *memory = mlir_read_type(r);
  if (!memory->element)
    mlir_refuse(r, position, "'%s' cannot access '%.*s'", op_code_name(op->code),
                STR_ARG(memory->text));
  mlir_type_operand(r, is_store, memory);
  if (is_store)
    mlir_type_operand(r, 0, memory->element);
  else
    op_add_result(r->ir, op, memory->element);
}

static void write_access(Writer *w, const Op *op) {
  uint32_t first = is_store(op) + 1;
  mlir_emit(w, " $V[", operands_between(op, 0, first));
  if (is_affine(op))
    write_inline(w, &op->data.affine->map, 0, op->data.affine->map.results.count,
                 op->operands + first);
  else
    mlir_emit(w, "$V", operands_from(op, first));
  mlir_emit(w, "]$A : $t", op, op->operands[first - 1]->type);
}

const CustomForm mlir_access_form = {read_access, write_access, NULL};

// memref.alloc(%size)[%symbol] : memref<?xf32>
static void read_alloc(Reader *r, Op *op) {
  const Type *index = ir_index_type(r->ir);
  MixedVec *groups = &mlir_lists(r)->segments;
  vec_push(r->arena, groups, mlir_read_operand_list(r, "()", index));
  vec_push(r->arena, groups, mlir_peek(r) == '[' ? mlir_read_operand_list(r, "[]", index) : 0);
  mlir_read_attributes(r);
  op_add_result(r->ir, op, mlir_read_colon_type(r));
}

static void write_alloc(Writer *w, const Op *op) {
  write_inputs(w, operands_from(op, 0), count_dynamic(op_result(op)->type->shape->sizes));
  mlir_emit(w, "$A : $t", op, op_result(op)->type);
}

const CustomForm mlir_alloc_form = {read_alloc, write_alloc, NULL};

// memref.dealloc %m : memref<?xf32>, and scf.reduce.return
static void read_one_operand(Reader *r, Op *op) {
  (void)op;
  mlir_read_operand(r, NULL);
  mlir_read_attributes(r);
  mlir_type_operand(r, 0, mlir_read_colon_type(r));
}

static void write_one_operand(Writer *w, const Op *op) {
  mlir_emit(w, " $v$A : $t", op->operands[0], op, op->operands[0]->type);
}

const CustomForm mlir_one_operand_form = {read_one_operand, write_one_operand, NULL};

// memref.dim %m, %i : memref<?xf32>, and tensor.dim
static void read_dim(Reader *r, Op *op) {
  mlir_read_attributes(r);
  mlir_read_operand(r, NULL);
  mlir_expect(r, ",");
  mlir_read_operand(r, ir_index_type(r->ir));
  mlir_type_operand(r, 0, mlir_read_colon_type(r));
  op_add_result(r->ir, op, ir_index_type(r->ir));
}

static void write_dim(Writer *w, const Op *op) {
  mlir_emit(w, "$A $V : $t", op, operands_from(op, 0), op->operands[0]->type);
}

const CustomForm mlir_dim_form = {read_dim, write_dim, mlir_note_ranges};
