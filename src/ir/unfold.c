// Affine arithmetic is poison where it overflows, so every step of it is marked as not wrapping.
#include "ir/unfold.h"

#include "expr/rewrite.h"
#include "ir/values.h"

static const Value *first_index(Value *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (values[i]->type->kind == TYPE_INDEX)
      return values[i];
  return NULL;
}

uint32_t index_width_within(const Op *root) {
  op_each_nested(op, root) {
    const Value *index = first_index(op->operands, op->operand_count);
    index = index ? index : first_index(op->results, op->result_count);
    if (!index && op_is_counted_loop(op))
      index = first_index(op_body(op, 0)->parameters.at, op_body(op, 0)->parameters.count);
    if (index)
      return index->width;
  }
  return 64;
}

static Expr keep_leaves(Rewriter *rewriter, Expr e) {
  (void)rewriter;
  (void)e;
  return NULL;
}

// The map may be of another `Ir`, whose pool is then left as it is.
static Form form_at(Ir *ir, const AffineMap *map, uint32_t result) {
  if (result < map->forms.count && map->forms.at[result]->meaning == map->results.at[result])
    return map->forms.at[result];
  if (!ir->pool)
    ir->pool = expr_pool_new(ir->arena);
  Rewriter copier = {.pool = ir->pool, .rule = keep_leaves, .copies = true};
  Expr meaning = rewrite(&copier, map->results.at[result]);
  AffineMap own = {.dimensions = map->dimensions, .results = {&meaning, 1, 1}};
  return affine_map_form(ir->pool, &own, 0);
}

static Value *unfold_form(Builder *b, Form form, Value *const *inputs) {
  static const OpCode codes[] = {[FORM_ADD] = OP_ADD,           [FORM_SUB] = OP_SUB,
                                 [FORM_MUL] = OP_MUL,           [FORM_FLOORDIV] = OP_FLOOR_SDIV,
                                 [FORM_CEILDIV] = OP_CEIL_SDIV, [FORM_MOD] = OP_FLOOR_SMOD};
  if (form->kind == FORM_CONSTANT)
    return build_index(b, form->number);
  if (form->kind == FORM_INPUT)
    return inputs[form->number];
  Value *left = unfold_form(b, form->left, inputs);
  if (form->kind == FORM_NEG)
    return build_binary(b, OP_SUB, build_index(b, 0), left, FLAG_NSW);
  Value *right = unfold_form(b, form->right, inputs);
  return build_binary(b, codes[form->kind], left, right, form->kind <= FORM_MUL ? FLAG_NSW : 0);
}

Value **unfold_map(Builder *b, const AffineMap *map, Value *const *inputs) {
  Value **values = arena_array(b->ir->arena, Value *, map->results.count);
  for (uint32_t i = 0; i < map->results.count; i++)
    values[i] = unfold_form(b, form_at(b->ir, map, i), inputs);
  return values;
}

static Value *unfold_constraint(Builder *b, Form constraint, Value *const *inputs) {
  Form side = constraint->left;
  bool is_difference = side->kind == FORM_SUB;
  Value *left = unfold_form(b, is_difference ? side->left : side, inputs);
  Value *right = is_difference ? unfold_form(b, side->right, inputs) : build_index(b, 0);
  return build_compare(b, constraint->kind == FORM_ZERO ? CMP_EQ : CMP_SGE, left, right);
}

Value *unfold_set(Builder *b, const AffineMap *set, Value *const *inputs) {
  Value *all = NULL;
  for (uint32_t i = 0; i < set->results.count; i++) {
    Value *holds = unfold_constraint(b, form_at(b->ir, set, i), inputs);
    all = all ? build_binary(b, OP_AND, all, holds, 0) : holds;
  }
  return all ? all : build_bool(b, true);
}

static Value *extremum(Builder *b, OpCode code, Value *const *values, int64_t count) {
  Value *result = values[0];
  for (int64_t i = 1; i < count; i++)
    result = build_binary(b, code, result, values[i], 0);
  return result;
}

// The entries of `mixed` as values; `*dynamic` moves past those that it supplies.
static Value **unfold_mixed(Builder *b, MixedVec mixed, Value *const **dynamic) {
  Value **values = arena_array(b->ir->arena, Value *, mixed.count);
  for (uint32_t i = 0; i < mixed.count; i++)
    values[i] = mixed.at[i] == DYNAMIC ? *(*dynamic)++ : build_index(b, mixed.at[i]);
  return values;
}

// The radix of each digit but the first, for which the basis may or may not have one.
static Value **inner_radices(Builder *b, MixedVec basis, uint32_t digits, Value *const *dynamic) {
  if (basis.count == digits) {
    dynamic += basis.at[0] == DYNAMIC;
    basis = (MixedVec){.at = basis.at + 1, .count = digits - 1};
  }
  return unfold_mixed(b, basis, &dynamic);
}

// Only digits that are within their radices rule out an overflow on the way.
static Value *linearize(Builder *b, const Op *op, Value *const *operands) {
  uint32_t digits = op->operand_count - count_dynamic(op->data.mixed);
  uint32_t flags = op->flags & FLAG_DISJOINT ? FLAG_NSW : 0;
  Value **radices = inner_radices(b, op->data.mixed, digits, operands + digits);
  Value *sum = operands[0];
  for (uint32_t i = 1; i < digits; i++) {
    Value *shifted = build_binary(b, OP_MUL, sum, radices[i - 1], flags);
    sum = build_binary(b, OP_ADD, shifted, operands[i], flags);
  }
  return sum;
}

static void delinearize(Builder *b, const Op *op, Value *const *operands, Value **digits) {
  Value **radices = inner_radices(b, op->data.mixed, op->result_count, operands + 1);
  digits[0] = operands[0];
  for (uint32_t i = op->result_count - 1; i; i--) {
    digits[i] = build_binary(b, OP_FLOOR_SMOD, digits[0], radices[i - 1], 0);
    digits[0] = build_binary(b, OP_FLOOR_SDIV, digits[0], radices[i - 1], 0);
  }
}

Value **unfold_results(Builder *b, const Op *op, Value *const *operands) {
  bool has_map = op_is(op, TRAIT_HAS_MAP | TRAIT_PURE);
  if (!has_map && op->code != OP_AFFINE_LINEARIZE && op->code != OP_AFFINE_DELINEARIZE)
    return NULL;
  Value **results = arena_array(b->ir->arena, Value *, op->result_count);
  if (has_map) {
    const AffineMap *map = &op->data.affine->map;
    results[0] = extremum(b, op->code == OP_AFFINE_MIN ? OP_SMIN : OP_SMAX,
                          unfold_map(b, map, operands), map->results.count);
  } else if (op->code == OP_AFFINE_LINEARIZE) {
    results[0] = linearize(b, op, operands);
  } else {
    delinearize(b, op, operands, results);
  }
  return results;
}

// Returns how many operands the two maps take.
static uint32_t affine_dimensions(Builder *b, const Op *op, Value *const *operands,
                                  Bounds *bounds) {
  const AffineData *data = op->data.affine;
  const AffineParallel *parallel = op->code == OP_AFFINE_PARALLEL ? data->parallel : NULL;
  Value **lower = unfold_map(b, &data->map, operands);
  Value **upper = unfold_map(b, &data->upper, operands + affine_map_inputs(&data->map));
  for (uint32_t i = 0; i < loop_dimensions(op); i++) {
    int64_t lower_count = parallel ? parallel->lower_groups.at[i] : data->map.results.count;
    int64_t upper_count = parallel ? parallel->upper_groups.at[i] : data->upper.results.count;
    Dimension dimension = {.lower = extremum(b, OP_SMAX, lower, lower_count)};
    dimension.upper = extremum(b, OP_SMIN, upper, upper_count);
    dimension.step = build_index(b, parallel ? parallel->steps.at[i] : data->step);
    vec_push(b->ir->arena, &bounds->dimensions, dimension);
    lower += lower_count;
    upper += upper_count;
  }
  return affine_map_inputs(&data->map) + affine_map_inputs(&data->upper);
}

// Returns how many operands come before the initial values.
static uint32_t listed_dimensions(Builder *b, const Op *op, Value *const *operands,
                                  Bounds *bounds) {
  uint32_t rank = loop_dimensions(op);
  Value *const *dynamic = operands;
  Value *const *list = op->code == OP_FORALL ? unfold_mixed(b, op->data.mixed, &dynamic) : operands;
  for (uint32_t i = 0; i < rank; i++)
    vec_push(b->ir->arena, &bounds->dimensions,
             (Dimension){list[i], list[rank + i], list[2 * rank + i]});
  if (op->code == OP_FORALL)
    return (uint32_t)(dynamic - operands);
  return 3 * rank + (op->code == OP_FIR_DO_LOOP ? op->data.reductions : 0);
}

Bounds unfold_bounds(Builder *b, const Op *op, Value *const *operands) {
  Bounds bounds = {0};
  bool is_affine = op->code == OP_AFFINE_FOR || op->code == OP_AFFINE_PARALLEL;
  uint32_t taken = (is_affine ? affine_dimensions : listed_dimensions)(b, op, operands, &bounds);
  for (uint32_t i = taken; i < op->operand_count; i++)
    vec_push(b->ir->arena, &bounds.rest, operands[i]);
  return bounds;
}
