// Gives a lane that is extracted from a vector of integers scalar operations and parameters of its
// own, if all that flows into it is known lane by lane. The fields of a structure count as lanes.
#include "base/limits.h"
#include "prepare/preparation.h"

// `value` itself if it is a scalar, and otherwise one lane of it.
typedef struct {
  Value *value;
  uint32_t index;
} Lane;

typedef struct {
  Preparation *preparation;
  const Type *field_type; // of the extraction at hand
  Map scalars;            // by `key_of`
  Lane wanted[MAX_LANE_VALUES];
  uint32_t wanted_count;
} Splitter;

static bool has_lanes(const Value *value) {
  return value->type->kind == TYPE_SHAPED || value->type->kind == TYPE_OTHER;
}

static uint64_t key_of(Lane lane) {
  return (uint64_t)lane.value->id << 32 | lane.index;
}

static bool index_below(Value **use, uint32_t limit, uint32_t *index) {
  const Int *constant = value_constant(use_update(use));
  if (!constant || !int_less(*constant, int_of(limit)))
    return false;
  *index = (uint32_t)int_to_int64(*constant);
  return true;
}

// Where an operation that only moves lanes took this one from. False if it is no such operation.
static bool step_back(Lane *lane) {
  Op *op = lane->value->def;
  uint32_t index;
  if (!op || !has_lanes(lane->value))
    return false;
  if (op->code == OP_INSERT_FIELD ||
      (op->code == OP_COPY && op->operands[0]->type == lane->value->type)) {
    lane->value =
        use_update(&op->operands[op->code == OP_INSERT_FIELD && op->data.field == lane->index]);
    return true;
  }
  if (op->code == OP_VECTOR) {
    lane->value = use_update(&op->operands[lane->index]);
    return true;
  }
  if (op->code == OP_INSERT_LANE &&
      index_below(&op->operands[2], lane->value->type->lanes, &index)) {
    lane->value = use_update(&op->operands[index == lane->index]);
    return true;
  }
  if (op->code != OP_SHUFFLE)
    return false;
  uint32_t lanes = op->operands[0]->type->lanes;
  Op *mask = value_def_if(op->operands[2], OP_VECTOR);
  if (!index_below(mask ? &mask->operands[lane->index] : &op->operands[2], 2 * lanes, &index))
    return false;
  *lane = (Lane){use_update(&op->operands[index / lanes]), index % lanes};
  return true;
}

static Lane source_of(Value **use, uint32_t index) {
  Lane lane = {use_update(use), index};
  for (int moves = 0; moves < MAX_LANE_MOVES && step_back(&lane);)
    moves++;
  return lane;
}

static bool is_elementwise(const Op *op) {
  bool is_integer_op = op->code >= OP_ADD && op->code <= OP_SEXT && op->result_count == 1;
  return is_integer_op || op->code == OP_UNDEF || op->code == OP_POISON ||
         value_constant(op_result(op));
}

// The uses that a vector is computed from: operands, or the arguments for a parameter.
static uint32_t input_count(const Cfg *cfg, const Value *value) {
  return value->def ? value->def->operand_count : cfg_info(cfg, value->owner)->predecessors.count;
}

static Value **input_of(const Cfg *cfg, const Value *value, uint32_t i) {
  if (value->def)
    return &value->def->operands[i];
  return &cfg_info(cfg, value->owner)->predecessors.at[i]->arguments.at[value->index];
}

static Value *scalar_of(const Splitter *splitter, Lane lane) {
  return has_lanes(lane.value) ? map_get(&splitter->scalars, key_of(lane)) : lane.value;
}

static bool want(Splitter *splitter, Lane lane) {
  if (scalar_of(splitter, lane))
    return true;
  for (uint32_t i = 0; i < splitter->wanted_count; i++)
    if (key_of(splitter->wanted[i]) == key_of(lane))
      return true;
  const Value *value = lane.value;
  if (splitter->wanted_count == MAX_LANE_VALUES ||
      (value->type->kind == TYPE_SHAPED && value->type->element->kind != TYPE_INTEGER) ||
      !(value->def ? is_elementwise(value->def) : value->owner->previous != NULL))
    return false;
  splitter->wanted[splitter->wanted_count++] = lane;
  return true;
}

static bool want_with_inputs(Splitter *splitter, Lane root) {
  const Cfg *cfg = splitter->preparation->cfg;
  splitter->wanted_count = 0;
  if (!want(splitter, root))
    return false;
  for (const Lane *lane = splitter->wanted; lane < splitter->wanted + splitter->wanted_count;
       lane++)
    for (uint32_t i = 0; i < input_count(cfg, lane->value); i++)
      if (!want(splitter, source_of(input_of(cfg, lane->value, i), lane->index)))
        return false;
  return true;
}

// Its inputs are filled in later.
static Value *new_scalar(const Splitter *splitter, const Value *vector) {
  Preparation *preparation = splitter->preparation;
  const Type *type =
      vector->type->kind == TYPE_SHAPED ? vector->type->element : splitter->field_type;
  Op *model = vector->def;
  if (!model)
    return parameters_add(preparation, vector->owner, type, vector->name);
  Op *op = op_new(preparation->ir, model->code, model->operands, model->operand_count);
  op->flags = model->flags;
  op->data = model->data;
  op->position = model->position;
  if (model->block)
    op_insert(op, model->block, model);
  return op_add_result(preparation->ir, op, type);
}

static void split(Splitter *splitter, Op *extraction) {
  Preparation *preparation = splitter->preparation;
  uint32_t index = extraction->data.field;
  if (extraction->code == OP_EXTRACT_LANE &&
      !index_below(&extraction->operands[1], extraction->operands[0]->type->lanes, &index))
    return;
  splitter->field_type = op_result(extraction)->type;
  Lane root = source_of(&extraction->operands[0], index);
  if (!want_with_inputs(splitter, root))
    return;
  const Lane *end = splitter->wanted + splitter->wanted_count;
  for (const Lane *lane = splitter->wanted; lane < end; lane++)
    *map_slot(preparation->arena, &splitter->scalars, key_of(*lane)) =
        new_scalar(splitter, lane->value);
  for (const Lane *lane = splitter->wanted; lane < end; lane++)
    for (uint32_t i = 0; i < input_count(preparation->cfg, lane->value); i++)
      *input_of(preparation->cfg, scalar_of(splitter, *lane), i) =
          scalar_of(splitter, source_of(input_of(preparation->cfg, lane->value, i), lane->index));
  extraction->code = OP_COPY;
  extraction->operands[0] = scalar_of(splitter, root);
  extraction->operand_count = 1;
}

void lanes_make_scalar(Preparation *preparation) {
  Splitter splitter = {.preparation = preparation};
  vec_each (block, &preparation->cfg->preorder)
    block_each_op (op, *block)
      if ((op->code == OP_EXTRACT_LANE || op->code == OP_EXTRACT_FIELD) && op_result(op)->width)
        split(&splitter, op);
  if (splitter.scalars.count)
    parameters_drop_trivial(preparation);
}
